"""Code that is right in plain Python, or in a kernel, is right here. Other code is told why."""

import json
import sys
import tracemalloc

import pytest

from autograder.errors import NeedsHuman
from autograder.judge.submission import newer_python
from autograder.judge.submission.read import read_program
from tests.engine import habits
from tests.student_fixtures import ROOT
from tests.support import causes, edited, lost, notebook_of, score

HANG = "while True: pass"


def needing(right, name):
    """A right solution whose value_iteration needs `name` to be 1."""
    return edited(right, "    residuals = []\n", f"    residuals = []\n    gamma *= {name}\n")


def test_what_is_right_in_python_or_ipython_scores_100(grade, run, tmp_path, monkeypatch):
    submissions = {f"{seed:03}": habits.submission(seed) for seed in range(220)}
    for name, files in submissions.items():
        for path, text in files.items():
            (file := tmp_path / "class" / name / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    output = run("-m", "tests.engine.habits", tmp_path / "class", cwd=ROOT)
    right_there = submissions.keys() & output.split()
    assert len(right_there) >= 200
    graded = {name: grade(submissions[name]) for name in sorted(right_there)}
    assert {name: g.reason or g.notes for name, g in graded.items() if g.notes or lost(g)} == {}


def test_experiments_never_run_and_settings_always_do(grade, right):
    experiments = f"def mine():\n    {HANG}\n" + "V = mine()\n" * 30
    graded = grade(f"{experiments}ONE = int('1')\n{needing(right, 'ONE')}{experiments}")
    assert (score(graded), graded.notes) == (100, [])


def test_a_needed_statement_that_runs_out_of_time_goes_to_a_human(grade, right):
    source = f"def slow():\n    {HANG}\nONE = slow()\n{needing(right, 'ONE')}"
    graded = grade(source, seconds=0.3)
    assert graded.status == "needs_human"
    assert "line 3 (ONE = slow()): it ran out of time" in graded.reason
    assert "value_iteration needs it" in graded.reason


def test_a_wrong_function_among_endless_experiments_costs_only_itself(grade, right):
    source = edited(right, "np.array_equal(improved, policy)", "improved is policy")
    source += "from environments import rover\n" + "print(policy_iteration(*rover(), 0.5))\n" * 2
    graded = grade(source, seconds=0.3)
    assert (score(graded), graded.notes) == (70, [])
    assert ":  while True:" in lost(graded)[0].message  # Not a line of the right helper.


def test_only_the_import_that_cost_marks_is_named(grade, right):
    plots = ["import matplotlib.pyplot as plt", *["plt.show()"] * 12]
    cells = [*plots, "from tqdm import trange", "ONE = len(trange(1))", needing(right, "ONE")]
    graded = grade({"planning.ipynb": notebook_of(*cells)})
    assert (score(graded), graded.refused_imports) == (65, ["tqdm"])
    assert ["cell 15" in graded.notes[0], "cell 16" in graded.notes[1]] == [True, True]
    assert len(graded.notes) == 2
    typo = grade("import gym\n" + needing(right, "true"))
    assert (typo.notes, typo.refused_imports) == ([], [])


def test_a_refused_import_inside_try_is_named_and_costs_the_others_nothing(grade, right):
    opening = "try:\n    import scipy\n    import math\nexcept ImportError:\n    pass\n"
    assert score(grade(opening + needing(right, "math.cos(0)"))) == 100
    graded = grade(opening + needing(right, "scipy.cos(0)"))
    assert graded.refused_imports == ["scipy"]
    assert "can't import scipy" in graded.notes[0]


def test_an_installed_package_that_is_not_allowed_has_no_spec(grade, right):
    opening = "import importlib.util\nONE = importlib.util.find_spec('scipy') is None\n"
    assert score(grade(opening + needing(right, "ONE"))) == 100


THRESHOLD = "def stopping_threshold(epsilon, gamma):\n    return 1"


@pytest.mark.parametrize(
    ("cell", "note"),
    [
        ({"cell_type": "markdown", "source": THRESHOLD}, "is in a Markdown cell"),
        ({"cell_type": "raw", "source": THRESHOLD}, "is in a raw cell"),
        ({"source": f"%%timeit\n{THRESHOLD}"}, "is in a %%timeit cell"),
        ({"source": "def outer():\n    def stopping_threshold(): 1"}, "indented under line 1"),
        ({"source": f"{THRESHOLD}\nstopping_threshold = 3"}, "= 3) replaces your function"),
        ({"source": f"{THRESHOLD}\ndel stopping_threshold"}, "replaces your function"),
    ],
)
def test_a_missing_function_is_told_why(grade, right, cell, note):
    cells = [{"source": right.replace("def stopping_threshold", "def other")}, cell]
    notebook = json.dumps({"cells": [{"cell_type": "code"} | each for each in cells]})
    graded = grade({"planning.ipynb": notebook})
    assert score(graded) == 90
    assert [note in each for each in graded.notes] == [True]


def test_a_name_that_only_the_main_block_defines_is_told_so(grade, right):
    graded = grade(needing(right, "ONE") + "if __name__ == '__main__':\n    ONE = 1\n")
    assert causes(graded) == {"undefined_name"}
    assert "defines ONE, but it is in the `__main__` block" in graded.notes[0]


@pytest.mark.parametrize("name", ["statistics", "random", "copy"])
def test_a_helper_named_like_a_standard_module(grade, right, run, student_folder, name):
    source = edited(right, habits.HELPER, f"from {name} import look_ahead\nimport numpy.testing\n")
    files = {"planning.py": source, f"{name}.py": habits.HELPER}
    assert score(grade(files)) == 100
    for path, text in files.items():
        (student_folder / path).write_text(text)
    run("check.py", cwd=student_folder)


@pytest.mark.parametrize(
    ("line", "version"),
    [
        ('print(f"{dict(a=1)["a"]}")', (3, 12)),
        ("print(f'{'\\n'.join([])}')", (3, 12)),
        ("def same[T](x: T): return x", (3, 12)),
        ("from itertools import batched", (3, 12)),
        ("import math; math.fma(1, 1, 1)", (3, 13)),
        ("t'{gamma}'", (3, 14)),
    ],
)
def test_code_for_a_newer_python_is_right_or_goes_to_a_human(grade, right, line, version):
    graded = grade(edited(right, "    residuals = []\n", f"    residuals = []\n    {line}\n"))
    if sys.version_info >= version:
        assert score(graded) == 100
    else:
        assert graded.status == "needs_human"
        assert "need Python {}.{}".format(*version) in graded.reason


@pytest.mark.parametrize("line", ["if gamma = 0:", 'print(f"{gamma} {tol}"', "x = (1 +"])
def test_an_ordinary_syntax_error_needs_no_newer_python(line):
    assert newer_python.needed_for_line(line) is None


def test_without_ipython_plain_cells_are_read_and_a_magic_asks_for_it(suite, right, monkeypatch):
    monkeypatch.setitem(sys.modules, "IPython.core.inputtransformer2", None)
    assert read_program({"planning.ipynb": notebook_of(right).encode()}, suite).notebook
    with pytest.raises(NeedsHuman, match="pip install ipython"):
        read_program({"planning.ipynb": notebook_of("%pwd", right).encode()}, suite)


def test_outputs_are_not_code_and_are_never_held_in_memory(grade, suite, right):
    notebook = json.loads(notebook_of(right))
    notebook["cells"][1]["outputs"] = [{"text": ['["import" \\ {\n'] * 1_300_000}]
    files = {"planning.ipynb": json.dumps(notebook).encode()}
    assert len(files["planning.ipynb"]) > 28e6
    tracemalloc.start()
    read_program(files, suite)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3e6
    assert score(grade(files)) == 100


def test_a_comment_never_changes_the_mark(grade, right):
    capped = edited(
        right, "residuals[-1] <= tol", "residuals[-1] <= tol or len(residuals) > 99 * 99"
    )
    assert score(grade(capped)) == score(grade(f"# CS 7641\n{capped}")) == 100
