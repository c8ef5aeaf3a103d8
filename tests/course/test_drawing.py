"""The pictures show what they are handed."""

import re
import sys

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib import pyplot
from numpy.testing import assert_allclose

from environments import centre_grid, from_text, rover
from environments.drawing import (
    draw_convergence,
    draw_errors,
    draw_residuals,
    draw_sweeps,
    draw_values,
)

pytestmark = pytest.mark.filterwarnings("error:.*log-scaled", "error::RuntimeWarning")


def labels(axes):
    return [text.get_text() for text in axes.texts]


def curves(figure):
    return {line.get_label(): line.get_ydata() for line in figure.axes[0].lines}


@pytest.mark.parametrize(
    ("draw", "arguments"),
    [
        (draw_sweeps, (centre_grid(), np.zeros((2, 9)))),
        (draw_values, (centre_grid(), np.arange(9), np.ones((9, 4), bool))),
        (draw_residuals, ([0], 0)),
        (draw_errors, ([1, 0], [2, 0])),
        (draw_convergence, ([4, 2, 1], [3, 0])),
    ],
)
def test_a_notebook_shows_each_picture_once(draw, arguments):
    open_before = pyplot.get_fignums()
    shown, _ = DisplayFormatter().format(draw(*arguments))
    assert "image/png" in shown
    assert pyplot.get_fignums() == open_before  # The notebook would show an open figure again.


def test_a_picture_can_be_saved(tmp_path):
    draw_values(rover(), np.arange(7)).savefig(tmp_path / "rover.svg")
    assert "<svg" in (tmp_path / "rover.svg").read_text(encoding="utf-8")


def test_sweeps_are_numbered_and_share_a_colour_scale():
    first, last = draw_sweeps(from_text("..G"), [[0, 1, 0], [-0.5, 2, 0]], sweeps=[1, 5]).axes
    assert (first.get_title(), last.get_title()) == ("Sweep 1", "Sweep 5")
    assert labels(last) == ["−0.5", "2", "G"]
    assert first.collections[0].get_array().max() == last.collections[0].get_array().max() / 2


def test_every_tied_action_has_an_arrow_except_in_walls_and_exits():
    best = np.ones((4, 4), bool)
    best[0], best[2] = [False, True, True, False], [True, False, False, False]
    (axes,) = draw_values(from_text(".#\n.G"), np.zeros(4), best).axes
    centres = [np.unique(arrow.get_xy(), axis=0).mean(axis=0) for arrow in axes.patches]
    assert_allclose(centres, [(0.35, 0), (0, 0.35), (0, 0.65)], atol=0.05)
    assert axes.yaxis_inverted()
    assert labels(axes) == ["0", "0", "G"]


def test_a_wrong_value_at_an_exit_is_not_hidden():
    assert labels(draw_values(from_text(".G"), [1234.5678, 3]).axes[0]) == ["1235", "3"]


def test_residuals_are_drawn_against_powers_of_gamma():
    figure = draw_residuals([8, 2, 0], 0.5)
    assert figure.axes[0].get_yscale() == "log"
    residuals, zero, bound = curves(figure).items()
    assert_allclose(residuals[1], [8, 2, np.nan])
    assert zero[0] == "reaches 0 at 3"
    assert_allclose(bound[1], [8, 4, 2])


def test_errors_are_compared_with_residuals():
    figure = draw_errors([2, 1], [18, 9])
    assert "the error is 9 × the residual" in figure.axes[0].get_title()
    assert list(curves(figure)["true error"]) == [18, 9]


def test_policy_iteration_is_drawn_beside_value_iteration():
    drawn = curves(draw_convergence([4, 2, 1], [3, 1e-15]))
    assert list(drawn["value iteration (sweeps)"]) == [4, 2, 1]
    assert "reaches 0 at 2" in drawn


@pytest.mark.parametrize(
    ("draw", "arguments", "message"),
    [
        (draw_values, (rover(), [1, 2]), "V must cover 7 states"),
        (draw_values, (rover().R, np.zeros(7)), "world must be a whole MDP"),
        (draw_values, (rover(), np.zeros(7), np.ones((7, 2), bool)), "arrows need a grid"),
        (draw_values, (centre_grid(), np.zeros(9), np.zeros(9, int)), "a boolean mask of shape"),
        (draw_sweeps, (rover(), np.zeros((2, 7)), [1]), "must number all 2 panels"),
        (draw_residuals, ([], 0.5), "residuals must have a non-empty shape"),
        (draw_residuals, ([1, -1], 0.5), "residual must not be negative"),
        (draw_errors, ([1, 2], [1]), "one entry a sweep"),
    ],
)
def test_bad_input_is_explained(draw, arguments, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        draw(*arguments)


def test_missing_matplotlib_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(ImportError, match="pip install matplotlib"):
        draw_residuals([1], 0.5)
