"""A run neither loses what earlier ones came to, nor applies an old ruling to new work."""

from dataclasses import replace

import pytest

from autograder.classroom.grade_class import grade_class
from autograder.classroom.output.summary import describe
from autograder.errors import InputError
from tests.classroom.downloads import RIGHT, STUB, grades, late_policy, save, scores, student

BOOK = "Student,ID,SIS Login ID,Planning (1)\nPoints Possible,,,10\nAda,501,ada,\nBo,502,bo,\n"
HEADINGS = "id,score,submitted,note,extension,same_as\n"
WORKSHEET = (
    "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)\n"
    'Participant 31,Ada,{status},,10,"{time}"\nParticipant 32,Bo,No submission,,10,-\n'
)
MOODLE = "Ada_31_assignsubmission_file/planning.py"


@pytest.fixture
def run(tmp_path, small):
    def run(files, rows="", book=BOOK, suite=small):
        return grade_class(
            save(tmp_path / "download.zip", files),
            tmp_path / "out",
            suite,
            late=late_policy(),
            gradebook=book and save(tmp_path / "book.csv", book),
            adjustments=[save(tmp_path / "adjustments.csv", HEADINGS + rows)],
        )

    return run


BEFORE, AFTER = {"ada.py": STUB, "bo.py": STUB}, {"ada.py": RIGHT, "bo.py": STUB}
NOT_YET = {"bo.py": STUB, "cy.py": STUB}


@pytest.mark.parametrize(
    "runs",
    [
        pytest.param([(BEFORE, "ada,2"), (AFTER, "ada,2"), (AFTER, "ada,2")], id="and stays so"),
        pytest.param([(BEFORE, "ada,2"), (AFTER, "ada,2,,,3 days")], id="another cell changed"),
        pytest.param([(BEFORE, ""), (AFTER, "ada,2")], id="given between two downloads"),
        pytest.param([(BEFORE, "ada,2"), (AFTER, ""), (AFTER, "ada,2")], id="left out once"),
        pytest.param([(NOT_YET, "501,0"), (AFTER, "ada,0")], id="under another id"),
        pytest.param([(NOT_YET, "ada,0"), (NOT_YET | {"ada.rar": b"Rar!"}, "ada,0")], id="unread"),
        pytest.param(
            [(BEFORE, "ada,,2031-03-04 09:00:42"), *[(AFTER, "ada,,2031-03-04 09:00")] * 2],
            id="a time, saved without its seconds",
        ),
    ],
)
def test_new_work_under_an_old_ruling_needs_a_human_until_the_note_changes(run, runs):
    for files, rows in runs:
        summary = run(files, rows)
    ada = student(summary, "ada")
    assert (ada.status, ada.score) == ("needs_human", None)
    assert "line 2: the `score` or `submitted` there was given for other work" in ada.reason
    renewed = ",".join([*f"{rows},,".split(",")[:3], "still holds"])
    assert student(run(files, renewed), "ada").status == "graded"


def test_a_ruling_on_the_work_that_was_shown_applies(run):
    run(BEFORE)
    assert scores(run(BEFORE, "ada,2")) == scores(run(BEFORE, "ada,2")) == {"ada": 2, "bo": 0}
    late_work = BEFORE | {"cy.py": RIGHT}
    assert scores(run(late_work, "cy,,2031-03-05 09:00"))["cy"] == 9


@pytest.mark.parametrize(("name", "time"), [("ada_501", "2031-04-01 12:00"), ("ada_LATE_501", "")])
def test_a_waived_penalty_takes_nothing_with_or_without_a_time(run, name, time):
    assert scores(run({f"{name}_900_planning.py": RIGHT}, f"501,,{time},,waive")) == {"501": 10}


def test_a_groups_members_are_held_with_its_sender(run):
    run({"ada.py": STUB, "cy.py": STUB}, "ada,2")
    run(files := {"ada.py": RIGHT, "cy.py": STUB}, "ada,2")
    assert scores(run(files, "ada,2\nbo,,,,,ada")) == {"ada": None, "bo": None, "cy": 0}
    assert scores(run(files, "ada,2,,seen\nbo,,,,,ada")) == {"ada": 2, "bo": 2, "cy": 0}


def test_a_score_is_held_when_the_maximum_changes(run, suite):
    run(BEFORE, "ada,9\nbo,0")
    summary = run(BEFORE, "ada,9\nbo,0", suite=suite)
    assert scores(summary) == {"ada": None, "bo": 0}
    assert "given out of 10, not 100" in student(summary, "ada").reason
    assert scores(run(BEFORE, "ada,90", suite=suite))["ada"] == 90


@pytest.mark.parametrize("rows", ["", "ada,4"])
def test_a_partial_download_loses_no_grade(run, rows):
    run(AFTER, "ada,4")
    summary = run(NOT_YET, rows)
    assert "each run needs the whole class (1):\n  ada" in describe(summary)
    assert summary.unadjusted == ([] if rows else ["ada"])
    (kept,) = (summary.out / "earlier").iterdir()
    assert grades(kept)["ada"]["score"] == "4"
    summary = run(AFTER | NOT_YET, "ada,4")
    assert (summary.reused, scores(summary)["ada"]) == (3, 4)
    assert "last run's grades" not in describe(summary)


def test_another_homework_in_the_same_folder_loses_no_grade(run, small):
    run(AFTER)
    summary = run(BEFORE, suite=replace(small, title="The next"))
    (kept,) = (summary.out / "earlier").iterdir()
    assert grades(kept)["ada"]["score"] == "10"


def test_moodles_lateness_reaches_a_groups_members_and_later_runs(run):
    worksheet = WORKSHEET.format(status="Submitted", time="5 March 2031, 5:06 PM")
    assert scores(run({MOODLE: RIGHT}, "32,,,,,31", worksheet)) == {"31": 9, "32": 9}
    assert scores(run({MOODLE: RIGHT}, "32,,,,,31", None)) == {"31": 9, "32": 9}


def test_a_late_mark_without_a_time_is_remembered(run):
    run({MOODLE: RIGHT}, book=WORKSHEET.format(status="Submitted - 2 days late", time="-"))
    assert scores(run({MOODLE: RIGHT}, book=None)) == {"31": None}


def test_new_work_does_not_take_the_time_in_an_old_worksheet(run):
    old, new = (WORKSHEET.format(status="", time=f"{day} March 2031, 5:06 PM") for day in (4, 5))
    run({MOODLE: STUB}, book=old)
    for book in (old, None):  # Leaving the worksheet out doesn't make its old time right.
        assert "Export that file again" in student(run({MOODLE: RIGHT}, book=book), "31").reason
    assert scores(run({MOODLE: RIGHT}, book=new)) == {"31": 9}


@pytest.mark.parametrize("content", ["", "[]", '{"records": 5}'])
def test_a_damaged_record_is_named(run, content):
    save(run(BEFORE).out / ".homework/students.json", content)
    with pytest.raises(InputError, match=r"students\.json is damaged"):
        run(BEFORE)
