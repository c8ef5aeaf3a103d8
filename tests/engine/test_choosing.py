"""Finding the work as students really send it."""

import pytest

from autograder.authoring.stubs import stubs_of
from tests.support import edited, notebook_of, score


@pytest.fixture(scope="module")
def stub(suite):
    return stubs_of(suite).script


@pytest.mark.parametrize(
    "name",
    [
        "planning (1).py",
        "Planning-2.PY",
        "hw3_final.py",
        "a/b/planning.py",
        "planning.py.txt",
        "random.py",
    ],
)
def test_the_work_is_found_under_any_name_beside_an_untouched_stub(grade, right, stub, name):
    graded = grade({name: right, "starter/planning.py": stub, "notes.txt": "Hello"})
    assert (graded.file, score(graded)) == (name, 100)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252", "latin-1", "mac-roman"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_any_usual_encoding_and_line_end(grade, right, encoding, newline):
    source = "# Élève : Zoë Müller, à côté\n" + right.replace("rewards", "récompenses")
    assert score(grade(source.replace("\n", newline).encode(encoding))) == 100


@pytest.mark.parametrize("encoding", ["gbk", "shift_jis", "euc-kr"])
def test_comments_in_an_east_asian_encoding(grade, right, encoding):
    assert score(grade(("# 学生 作業 表示\n" + right).replace("学", "").encode(encoding))) == 100


def test_the_whole_student_folder_sent_back(grade, right, student_folder):
    (student_folder / "planning.py").write_text(right)
    paths = (path for path in student_folder.rglob("*") if path.is_file())
    graded = grade({p.relative_to(student_folder.parent).as_posix(): p.read_bytes() for p in paths})
    assert (graded.file, score(graded), graded.notes) == ("hw/planning.py", 100, [])


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("helpers.py", "from helpers import look_ahead"),
        ("lib/maths.py", "from lib.maths import look_ahead"),
        ("lib/__init__.py", "from lib import look_ahead"),
        ("lib/maths.py", "from lib import (\n    maths,\n)\nlook_ahead = maths.look_ahead"),
    ],
)
def test_a_helper_module_of_the_students_own(grade, right, path, line):
    helper = "def look_ahead(R, P, gamma, V):\n    return R + gamma * (P @ V).T\n"
    assert score(grade({"planning.py": edited(right, helper, line + "\n"), path: helper})) == 100


def test_functions_spread_over_modules_that_one_file_gathers(grade, right):
    first, _, second = right.partition("def value_iteration")
    files = {"one.py": first, "two.py": f"from one import *\ndef value_iteration{second}"}
    assert score(grade(files)) == 100
    gathered = {**files, "planning.py": "from one import *\nfrom two import *\n"}
    assert score(grade(gathered)) == 100


def test_a_data_file_of_the_students_own(grade, right):
    source = edited(right, "tol=1e-9", "tol=float(open('tol.txt').read())")
    assert score(grade({"planning.py": source, "tol.txt": "1e-9"})) == 100


def test_a_script_that_only_tries_the_work_out_is_not_the_work(grade, right):
    trial = "from mine import *\nvalue_iteration_result = 1\nprint(stopping_threshold(1, 0.5))"
    assert grade({"mine.py": right, "run.py": trial}).file == "mine.py"


def test_the_same_work_twice_is_graded_once(grade, right):
    graded = grade({"planning.ipynb": notebook_of(right), "planning.py": "# Exported\n" + right})
    assert (graded.file, score(graded)) == ("planning.py", 100)


def test_a_file_that_is_marked_as_old_gives_way(grade, right):
    older = edited(right, "np.abs(new_V - V)", "(new_V - V)")
    assert score(grade({"planning.py": right, "planning_old.py": older})) == 100


def test_two_different_solutions_need_a_human_or_a_choice(grade, right):
    files = {
        "planning.py": edited(right, "np.abs(new_V - V)", "(new_V - V)"),
        "planning2.py": right,
    }
    graded = grade(files)
    assert graded.status == "needs_human"
    assert "planning.py and planning2.py" in graded.reason
    assert score(grade(files, "planning2.py")) == 100


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({}, "What was sent: nothing"),
        ({"essay.pdf": b""}, "What was sent: essay.pdf"),
        ({"planning.py": ""}, "No file defines"),
        ({"planning.ipynb": '{"cells": [{"cell_type": "co'}, "damaged notebook"),
    ],
)
def test_no_code_needs_a_human(grade, files, reason):
    graded = grade(files)
    assert (graded.status, graded.rows) == ("needs_human", [])
    assert reason in graded.reason


def test_a_damaged_notebook_beside_the_stub_is_no_zero(grade, stub):
    assert grade({"planning.py": stub, "planning.ipynb": '{"cells": ['}).status == "needs_human"


def test_the_stubs_alone_are_not_started(grade, stub):
    graded = grade(stub)
    assert score(graded) == 0
    assert {(row.mistake, row.message) for row in graded.rows} == {("not_started", "Not started.")}


def test_a_notebook_with_magics_failing_cells_and_repeated_definitions(grade, right, stub):
    cells = [
        "!pip install numpy\n%matplotlib inline\nfrom google.colab import drive",
        stub,
        "%%bash\nrm -rf planning.py; echo 'def stopping_threshold('",
        "%%time\n" + edited(right, "    S, A = R.shape\n", "    %time S, A = R.shape\n    !ls\n"),
        "for n in range(2):\n    if n:\n        !echo {n}\nfiles = !ls\nnp.dot?\nx = (7\n     % 2)",
        "1 / 0",
        "this is not python",
    ]
    graded = grade({"Copy of planning.ipynb": notebook_of(*cells, kernel="conda-env-mine")})
    assert (score(graded), graded.notes) == (100, [])


def without_policy_iteration(source):
    return source.partition("def policy_iteration")[0]


@pytest.mark.parametrize(
    "other",
    ["planning_old.py", "notes.txt", "backup/planning.py", "Untitled.ipynb", "test_mine.py"],
)
def test_work_in_the_expected_file_beats_a_fuller_backup(grade, right, other):
    older = edited(right, "gamma * (P @ V).T", "(P @ V).T")
    older = notebook_of(older) if other.endswith("nb") else older
    graded = grade({"planning.py": without_policy_iteration(right), other: older})
    assert (graded.file, score(graded)) == ("planning.py", 70)


def test_an_abandoned_notebook_never_replaces_the_script(grade, right):
    older = edited(right, "gamma * (P @ V).T", "(P @ V).T")
    shorter = notebook_of(without_policy_iteration(older))
    assert score(grade({"planning.py": right, "planning.ipynb": shorter})) == 100
    files = {"planning.py": without_policy_iteration(right), "planning.ipynb": notebook_of(older)}
    assert grade(files).status == "needs_human"


def test_work_that_was_carried_on_in_another_file_is_graded(grade, right):
    files = {"planning.py": without_policy_iteration(right), "planning.ipynb": notebook_of(right)}
    assert score(grade(files)) == 100


def test_an_unreadable_file_needs_a_human_if_points_are_at_stake(grade, right):
    damaged = {"planning.ipynb": notebook_of(right)[:-90]}
    graded = grade({"planning.py": without_policy_iteration(right), **damaged})
    assert (graded.status, "damaged notebook" in graded.reason) == ("needs_human", True)
    assert score(grade({"planning.py": right, **damaged})) == 100


def test_conflict_markers_are_named(grade, right):
    notebook = notebook_of(right).replace("[", "[\n<<<<<<< HEAD\n", 1)
    assert "conflict markers" in grade({"planning.ipynb": notebook}).reason


def test_every_interface_reads_a_wrapper_its_helpers_and_their_data_alike(
    grade, right, run, student_folder, course_copy
):
    files = {
        "planning.py": "import core\ndef stopping_threshold(e, g): return core.threshold(e, g)",
        "core.py": "from inner import stopping_threshold as threshold  # Zoë",
        "inner.py": "# Zoë\n" + edited(right, "np.inf", "float(open('inf.txt').read())"),
        "inf.txt": "inf",
    }
    files = {name: text.encode("cp1252") for name, text in files.items()}
    for name, content in files.items():
        (student_folder / name).write_bytes(content)
    assert score(grade(files)) == 10
    checked = run("check.py", cwd=student_folder, status=1)
    assert "Public tests: 5/" in checked
    for path in (student_folder, student_folder / "planning.py"):
        assert run("-m", "autograder", "check", path, cwd=course_copy, status=1).endswith(checked)


def test_the_check_says_when_a_download_holds_the_work(right, run, student_folder):
    (student_folder / "planning (1).ipynb").write_text(notebook_of(right))
    assert "Your work is in planning (1).ipynb" in run("check.py", cwd=student_folder)
