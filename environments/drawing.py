"""Pictures of what the planners do. They are handed values and action masks, and compute none.

Each function returns a Matplotlib figure: end a notebook cell with it, or call its `savefig`.
"""

from __future__ import annotations

from collections.abc import Sequence
from io import BytesIO
from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from .checks import finite_array, require_probability
from .grids import MOVES, OPEN, WALL, Grid
from .mdp import MDP

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

__all__ = ["draw_convergence", "draw_errors", "draw_residuals", "draw_sweeps", "draw_values"]

BLUE, ORANGE = "#1f62a8", "#d9660a"  # Distinct in colour blindness too.


def draw_sweeps(world: MDP, values: ArrayLike, sweeps: Sequence[int] | None = None) -> Figure:
    """One panel for each row of `values`, on one colour scale. `sweeps` numbers them (1, 2, ...).

    A world that isn't a grid is drawn as one row of states.
    """
    values = _values_of(world, "values", values, "KS")
    sweeps = range(1, len(values) + 1) if sweeps is None else sweeps
    if len(sweeps) != len(values):
        raise ValueError(f"sweeps must number all {len(values)} panels, but has {len(sweeps)}")
    height, width = _shape_of(world)
    cell = min(0.5, 11 / width)
    down = ceil(len(values) / max(1, int(11 / (width * cell + 0.2)) if height > 1 else 1))
    across = ceil(len(values) / down)
    figure = _figure(across * (width * cell + 0.2), down * (height * cell + 0.4))
    for panel, (sweep, V) in enumerate(zip(sweeps, values, strict=True), start=1):
        axes = figure.add_subplot(down, across, panel)
        _draw_cells(axes, world, V, scale=np.abs(values).max(), font_size=18 * cell)
        axes.set_title(f"Sweep {sweep}", fontsize=10)
    return figure


def draw_values(world: MDP, V: ArrayLike, best: ArrayLike | None = None) -> Figure:
    """The values `V`, and on a grid an arrow for each true entry of the (S, A) mask `best`."""
    V = _values_of(world, "V", V, "S")
    height, width = _shape_of(world)
    cell = min(0.95, 11 / width)
    figure = _figure(width * cell + 0.2, height * cell + 0.2)
    axes = figure.add_subplot()
    scale = np.abs(V).max()
    _draw_cells(axes, world, V, scale, font_size=10 * cell)
    if best is not None:
        _draw_arrows(axes, world, np.asarray(best), [_ink(value, scale) for value in V])
    return figure


def draw_residuals(residuals: ArrayLike, gamma: float) -> Figure:
    """Residuals on a log scale, against the first one shrunk by `gamma` each sweep."""
    residuals = finite_array("residuals", residuals, "K")
    require_probability("gamma", gamma)
    title = f"Each sweep scales the residual by at most γ = {gamma:g}"
    figure, axes = _log_chart(title, "residual")
    _draw_series(axes, residuals, "residual", BLUE)
    k = np.arange(1, len(residuals) + 1)
    bound = residuals[0] * gamma ** (k - 1)
    label = r"first residual × $\gamma^{k-1}$"
    axes.plot(k, np.where(bound > 0, bound, np.nan), "--", color=ORANGE, label=label)
    axes.legend(frameon=False)
    return figure


def draw_errors(residuals: ArrayLike, errors: ArrayLike) -> Figure:
    """Each sweep's true error beside its residual. The title gives their last ratio."""
    residuals = finite_array("residuals", residuals, "K")
    errors = finite_array("errors", errors, "K")
    if len(errors) != len(residuals):
        raise ValueError(
            f"residuals and errors must each have one entry a sweep, "
            f"but have {len(residuals)} and {len(errors)}"
        )
    title = "True error beside the residual"
    if residuals[-1] > 0:
        title = f"At the last sweep, the error is {errors[-1] / residuals[-1]:.3g} × the residual"
    figure, axes = _log_chart(title, "largest over states")
    _draw_series(axes, errors, "true error", ORANGE)
    _draw_series(axes, residuals, "residual", BLUE)
    axes.legend(frameon=False)
    return figure


def draw_convergence(value_errors: ArrayLike, policy_errors: ArrayLike) -> Figure:
    """The true error after each sweep of value iteration, and of each policy evaluated."""
    value_errors = finite_array("value_errors", value_errors, "K")
    policy_errors = finite_array("policy_errors", policy_errors, "K")
    figure, axes = _log_chart("Policy iteration beside value iteration", "true error")
    axes.set_xlabel("iteration")
    _draw_series(axes, value_errors, "value iteration (sweeps)", BLUE)
    _draw_series(axes, policy_errors, "policy iteration (policies evaluated)", ORANGE)
    axes.legend(frameon=False)
    return figure


def _figure(width: float, height: float) -> Figure:
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise ImportError("drawing needs Matplotlib: pip install matplotlib") from error

    class Picture(Figure):
        """A notebook shows a pyplot figure twice, and a bare one as text. This shows once."""

        def _repr_png_(self) -> bytes:
            png = BytesIO()
            self.savefig(png, format="png")
            return png.getvalue()

    return Picture(figsize=(width, height), layout="constrained")


def _values_of(world: MDP, name: str, values: ArrayLike, axes: str) -> np.ndarray:
    if not isinstance(world, MDP):
        raise ValueError("world must be a whole MDP, such as centre_grid(), and not R or P")
    array = finite_array(name, values, axes)
    if array.shape[-1] != len(world.R):
        raise ValueError(f"{name} must cover {len(world.R)} states, but has shape {array.shape}")
    return array


def _shape_of(world: MDP) -> tuple[int, int]:
    return world.shape if isinstance(world, Grid) else (1, len(world.R))


def _draw_cells(axes: Axes, world: MDP, V: np.ndarray, scale: float, font_size: float) -> None:
    """Shade each state, blue above zero and red below, and write its value or its exit's symbol."""
    height, width = _shape_of(world)
    symbols = "".join(world.rows) if isinstance(world, Grid) else ""
    walls = np.array([symbols[s : s + 1] == WALL for s in range(len(V))])
    edges = np.arange(width + 1) - 0.5, np.arange(height + 1) - 0.5
    shades = np.ma.masked_array(V / (scale or 1), walls).reshape(height, width)
    axes.pcolormesh(*edges, shades, cmap="RdBu", vmin=-1.2, vmax=1.2, ec="#bbbbbb", lw=0.6)
    # Walls are masked, so the background shows through them.
    axes.set(aspect="equal", xticks=[], yticks=[], ylim=(height - 0.5, -0.5), facecolor="#444444")
    for s in np.flatnonzero(~walls).tolist():
        # A value that isn't 0 at an exit is a bug, which the picture must not hide.
        is_exit = symbols[s : s + 1] not in ("", OPEN) and abs(V[s]) < 1e-6
        axes.text(
            s % width,
            s // width,
            symbols[s] if is_exit else _short(V[s]),
            color=_ink(V[s], scale),
            fontsize=font_size * (1.4 if is_exit else 1),
            fontweight="bold" if is_exit else "normal",
            ha="center",
            va="center_baseline",
        )


def _draw_arrows(axes: Axes, world: MDP, best: np.ndarray, inks: Sequence[str]) -> None:
    if not isinstance(world, Grid):
        raise ValueError("arrows need a grid, such as centre_grid() or one made by from_text")
    if best.dtype != bool or best.shape != world.R.shape:
        raise ValueError(
            f"best must be a boolean mask of shape (S, A) = {world.R.shape}, "
            f"but is {best.dtype} of shape {best.shape}"
        )
    for s, a in np.argwhere(best & ~world.terminal[:, None]):
        (row, column), (down, right) = divmod(s, world.shape[1]), MOVES[a]
        tail = column + 0.27 * right, row + 0.27 * down
        axes.arrow(
            *tail, 0.08 * right, 0.08 * down, width=0.035, head_length=0.1, color=inks[s], lw=0
        )


def _ink(value: float, scale: float) -> str:
    return "white" if abs(value) > 0.68 * scale else "#222222"


def _short(value: float) -> str:
    """About three digits, which is what a cell has room for."""
    rounded = round(float(value), 2) + 0.0
    return (f"{rounded:.3g}" if abs(rounded) < 100 else f"{rounded:.0f}").replace("-", "−")


def _log_chart(title: str, quantity: str) -> tuple[Figure, Axes]:
    figure = _figure(6.4, 4)
    axes = figure.add_subplot(title=title, xlabel="sweep k", ylabel=quantity, yscale="log")
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e8e8e8")
    return figure, axes


def _draw_series(axes: Axes, sizes: np.ndarray, label: str, colour: str) -> None:
    """A log scale has no place for 0, so a triangle on the axis marks where a series reaches it."""
    if (sizes < 0).any():
        raise ValueError(f"{label} must not be negative, but reaches {sizes.min():g}")
    k = np.arange(1, len(sizes) + 1)
    is_zero = sizes <= 1e-13 * sizes.max()  # Mere rounding would stretch the scale to no purpose.
    marker = "o" if len(sizes) <= 50 else ""
    axes.plot(k, np.where(is_zero, np.nan, sizes), marker=marker, ms=4, color=colour, label=label)
    if is_zero.any():
        first = k[is_zero][0]
        axes.update_datalim([(first, 1)], updatey=False)
        on_axis = axes.get_xaxis_transform()
        label = f"reaches 0 at {first}"
        axes.plot(first, 0, "v", ms=9, color=colour, label=label, transform=on_axis, clip_on=False)
        if first > 1:
            dotted = {"arrowstyle": "-", "linestyle": ":", "color": colour}
            before = first - 1, sizes[first - 2]
            axes.annotate("", before, (first, 0), textcoords=on_axis, arrowprops=dotted)
