"""Whole solutions in many styles. They are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

from tests.support import causes, lost

FOLDER = Path(__file__).with_name("labelled_solutions")
LABELS = json.loads((FOLDER / "labels.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", [name for name in LABELS if not LABELS[name]["faulty"]])
def test_a_right_solution_loses_nothing(grade, name):
    assert lost(grade((FOLDER / name).read_bytes())) == []


@pytest.mark.parametrize("name", [name for name in LABELS if LABELS[name]["faulty"]])
def test_a_wrong_solution_fails_in_public_only_where_it_is_wrong_and_gets_a_cause(grade, name):
    graded = grade((FOLDER / name).read_bytes())
    assert any(not test.hidden for test in lost(graded))
    assert {test.question for test in lost(graded)} <= set(LABELS[name]["faulty"])
    assert causes(graded)
