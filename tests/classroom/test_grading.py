"""The outputs, second runs, and what is never overwritten."""

import json
import os
import sys
from dataclasses import replace

import pytest

from autograder.classroom.grade_class import grade_class
from autograder.classroom.model.result import Graded
from autograder.classroom.output.feedback import page_names
from autograder.classroom.output.summary import describe
from autograder.classroom.run import parallel
from autograder.classroom.run.grade_one import grade_one
from autograder.classroom.run.result_cache import Key, ResultCache
from autograder.errors import InputError
from tests.classroom.downloads import RIGHT, STUB, grades, save, scores, student

BOOK = "Student,ID,Planning (1)\nPoints Possible,,10\nAda,ada,\n"


@pytest.fixture
def work(tmp_path):
    return save(tmp_path / "class", {"ada.py": STUB})


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_outputs_of_a_class_with_odd_files(work, out, suite):
    save(work, {"bo/planning.py": RIGHT, "cy.zip": b"no zip", "=1+1;@x.pdf": b"%PDF"})
    steps = []
    summary = grade_class(work, out, suite, progress=lambda *step: steps.append(step))
    assert scores(summary) == {"=1+1;@x": None, "ada": 0, "bo": 100, "cy": None}
    assert (steps[0], steps[-1]) == ((0, 4), (4, 4))

    table = grades(out)
    assert sum(float(table["bo"][question]) for question in suite.questions) == 100
    assert table["'=1+1;'@x"]["score"] == table["cy"][suite.questions[0]] == ""

    results = json.loads((out / "results.json").read_text())
    assert (results["format"], results["suite_hash"]) == (1, suite.hash)
    _, _, bo, cy = results["students"]
    assert (bo["file"], bo["status"], bo["score"]) == ("planning.py", "graded", 100)
    assert len(bo["submission_hash"]) == 64
    assert {"question", "name", "hidden", "score", "message", "mistake"} <= bo["rows"][0].keys()
    assert (cy["status"], cy["score"]) == ("needs_human", None)
    assert all((out / each["feedback"]).is_file() for each in results["students"])
    assert suite.title in (out / "report.html").read_text("utf-8")


@pytest.mark.skipif(os.name != "posix", reason="needs links and odd file names")
def test_a_link_is_not_graded_and_names_stay_text_in_the_terminal(work, out, suite):
    (work / "bo\x1b[2J\nMean.py").symlink_to(work / "ada.py")
    text = describe(grade_class(work, out, suite))
    assert "\x1b" not in text
    assert "is a link" in text.split("Needs a human (1):\n")[1].splitlines()[0]


def test_page_names_are_safe_and_distinct():
    ids = ["ada", "Ada", "../ada", "a b", "a_b", "con", "x" * 300, "x" * 301, "zoë@example.edu"]
    names = page_names(ids)
    assert len({name.casefold() for name in names.values()}) == len(ids)
    assert all(name.count("/") == 1 and len(name) < 100 for name in names.values())
    assert names["zoë@example.edu"] == "feedback/zoë@example.edu.html"


def test_a_second_run_grades_only_what_changed(work, out, suite):
    save(work, {"bo.py": STUB, "cy.py": STUB})
    assert grade_class(work, out, suite).reused == 0
    first = (out / "results.json").read_bytes()
    assert grade_class(work, out, suite).reused == 3
    assert (out / "results.json").read_bytes() == first

    save(work / "bo.py", RIGHT)
    (work / "cy.py").unlink()
    save(out / "feedback/mine.html", "the TA's")
    summary = grade_class(work, out, suite)
    assert (summary.reused, scores(summary)) == (1, {"ada": 0, "bo": 100})
    assert sorted(os.listdir(out / "feedback")) == ["ada.html", "bo.html", "mine.html"]
    assert grade_class(work, out, replace(suite, hash="another rubric")).reused == 0


def test_resumes_after_an_interruption(work, out, suite):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    save(work, {"bo.py": STUB, "cy.py": RIGHT})
    with pytest.raises(KeyboardInterrupt):
        grade_class(work, out, suite, jobs=1, progress=interrupt)
    assert not (out / "grades.csv").exists()
    journal = out / ".homework/journal.txt"
    journal.write_bytes(journal.read_bytes()[:-9])  # As if the power had failed in bo's line.
    summary = grade_class(work, out, suite)
    assert (summary.reused, scores(summary)) == (1, {"ada": 0, "bo": 0, "cy": 100})
    assert grade_class(work, out, suite).reused == 3


def test_the_graders_own_errors_are_not_reused(tmp_path):
    cache = ResultCache(tmp_path / "cache", "suite")
    for status in ("error", "needs_human"):
        cache.add(Key(status, None), Graded(status))
    reopened = ResultCache(tmp_path / "cache", "suite")
    assert reopened.results == {Key("needs_human", None): Graded("needs_human")}


def test_adjustments_choose_a_file_and_survive_a_regrade(tmp_path, work, out, suite):
    other = b"def value_iteration(R, P, gamma):\n    return 0\n"
    save(work, {"bo/one.py": RIGHT, "bo/two.py": RIGHT + other})
    assert student(grade_class(work, out, suite), "bo").status == "needs_human"

    sheet = save(work / "changes.csv", "id,file,score,comment\nbo,one.py,,\nada,,40,See me\n")
    assert scores(grade_class(work, out, suite, adjustments=[sheet])) == {"ada": 40, "bo": 100}
    assert grades(out)["ada"]["raw_score"] == "0"
    assert "See me" in (out / "feedback/ada.html").read_text("utf-8")

    save(sheet, sheet.read_text().replace("40", "45"))
    assert scores(grade_class(work, out, suite)) == {"ada": 45, "bo": 100}
    sheet.unlink()
    summary = grade_class(work, out, suite)
    assert scores(summary) == {"ada": 45, "bo": 100}
    assert "adjustments of the last run" in describe(summary)
    with pytest.raises(InputError, match="holds the adjustments of"):
        grade_class(work, out, replace(suite, title="The next homework"))
    assert scores(grade_class(work, out, suite, adjustments=[save(sheet, "id\n")]))["ada"] == 0


def test_a_forgotten_helper_file_is_pointed_out(work, out, suite):
    forgetful = b"from helpers import _q_values\n" + RIGHT.replace(b"def _q_values", b"def other")
    save(work, {"bo.py": forgetful, "cy.py": b"import matplotlib\n" + RIGHT})
    assert "whether they forgot a file (1):\n  bo" in describe(grade_class(work, out, suite))


@pytest.mark.skipif(sys.platform != "linux", reason="the workers must be forked")
def test_marks_that_await_a_human_stay_out_of_the_grades(work, out, suite, monkeypatch):
    def held(*arguments):
        return replace(grade_one(*arguments), status="needs_human")

    monkeypatch.setattr(parallel, "grade_one", held)
    assert student(grade_class(work, out, suite), "ada").rows
    assert {grades(out)["ada"][column] for column in (*suite.questions, "score")} == {""}


def test_a_new_output_folder_stays_out_of_git(work, out, suite):
    grade_class(work, out, suite)
    assert (out / ".gitignore").read_text() == "*\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,score\nadaa,5", "line 2: nobody has the id 'adaa'. Did you mean 'ada'?"),
        ("id,score\nada,5\nADA,6", "line 3: 'ADA' has another row"),
        ("id,attempt\nada,2", "only 1 of their attempts"),
        ("id,same_as\nbo,cy", "nobody has the id 'cy'"),
    ],
)
def test_bad_adjustments_stop_the_run_before_it_writes(tmp_path, work, out, suite, text, cause):
    with pytest.raises(InputError, match=cause):
        grade_class(work, out, suite, adjustments=[save(tmp_path / "a.csv", text)])
    assert not out.exists()


@pytest.mark.parametrize("name", ["grades.csv", "feedback/ada.html"])
def test_never_overwrites_the_tas_files(work, out, suite, name):
    theirs = save(out / name, "the TA's")
    with pytest.raises(InputError, match="wasn't written by this command"):
        grade_class(work, out, suite)
    assert [path for path in out.rglob("*") if path.is_file()] == [theirs]

    theirs.unlink()
    grade_class(work, out, suite)
    save(theirs, "edited")
    with pytest.raises(InputError, match="edited since"):
        grade_class(work, out, suite)
    assert theirs.read_text() == "edited"


def test_never_overwrites_an_input_and_removes_a_stale_gradebook(tmp_path, work, out, suite):
    grade_class(work, out, suite, gradebook=save(tmp_path / "book.csv", BOOK))
    with pytest.raises(InputError, match="is an input"):
        grade_class(work, out, suite, gradebook=out / "gradebook.csv")
    assert "Removed the old gradebook.csv" in describe(grade_class(work, out, suite))
    assert not (out / "gradebook.csv").exists()


def test_an_output_folder_among_the_submissions_is_no_student(work, suite):
    for _ in range(2):
        assert scores(grade_class(work, work / "runs/first", suite)) == {"ada": 0}
    for taken in (work, save(work / "bo", {"planning.py": STUB})):
        with pytest.raises(InputError, match="among the submissions"):
            grade_class(work, taken, suite)


def test_an_output_folder_that_is_a_file_is_bad_input(work, out, suite):
    with pytest.raises(InputError, match="Can't write to"):
        grade_class(work, save(out, "a file"), suite)
