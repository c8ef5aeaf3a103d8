"""`add`, questions' marks, several adjustments files, and zeros for missing work."""

from dataclasses import replace

import pytest

from autograder.classroom.grade_class import grade_class
from autograder.errors import InputError
from tests.classroom.downloads import (
    RIGHT,
    STUB,
    grades,
    late_policy,
    listed,
    save,
    scores,
    student,
)

WORK = {"ada.py": RIGHT, "bo.py": STUB}
BOOK = "Student,ID,Planning (1)\nPoints Possible,,10\nAda Quill,501,\nBo Ng,502,\n"
CANVAS = {"quillada_501_9001_planning.py": RIGHT}


@pytest.fixture
def run(tmp_path, small):
    def run(sheets=None, work=WORK, suite=small, book=None, **options):
        return grade_class(
            save(tmp_path / "work.zip", work),
            tmp_path / "out",
            suite,
            late=late_policy(),
            gradebook=book and save(tmp_path / "book.csv", book),
            adjustments=[save(tmp_path / name, text) for name, text in (sheets or {}).items()],
            **options,
        )

    return run


@pytest.mark.parametrize(
    ("row", "score"),
    [
        ("ada,+5,,", 15),
        ("ada,5,,", 15),
        ("ada,−2.5,,", 7.5),
        ("ada,'-2,,", 8),
        ("bo,-3,,", 0),
        ("ada,,0,", 0),
        ("bo,2,6,2031-03-05 09:00", 7.2),
    ],
)
def test_add_and_a_questions_mark_come_before_the_late_penalty(run, row, score):
    summary = run({"a.csv": f"id,add,Stopping threshold,submitted\n{row}"})
    assert scores(summary)[row.split(",")[0]] == score


def test_they_show_in_the_outputs(run):
    out = run({"a.csv": "id,add,stopping_threshold,stopping_threshold_comment\nbo,2,6,Nearly"}).out
    bo, page = grades(out)["bo"], (out / "feedback/bo.html").read_text("utf-8")
    assert [bo[c] for c in ("stopping_threshold", "raw_score", "added", "score")] == [*"6028"]
    for words in ("added 2 points", "set this mark. The tests gave 0", "Nearly"):
        assert words in page


@pytest.mark.parametrize("column", ["add", "stopping_threshold"])
def test_they_go_stale_on_a_resubmission(run, column):
    run({"a.csv": f"id,{column}\nbo,4"})
    again = WORK | {"bo.py": STUB + b"\n"}
    assert f"`{column}` there was given for other work" in student(run(work=again), "bo").reason
    assert scores(run({"b.csv": "id,note\nbo,another TA's note"}, again))["bo"] is None
    assert scores(run({"a.csv": f"id,{column},note\nbo,4,seen"}, again))["bo"] == 4


@pytest.mark.parametrize("column", ["score", "stopping_threshold"])
@pytest.mark.parametrize("given_before_the_fix", [True, False])
def test_a_mark_that_a_rubric_fix_overtakes_needs_a_human(run, small, column, given_before_the_fix):
    (task,) = small.tasks
    cases = [replace(task.rows[0].cases[0], arguments=[0.5, 0.123]), *task.rows[0].cases[1:]]
    rows = [replace(task.rows[0], cases=cases), *task.rows[1:]]
    faulty, sheet = (
        replace(small, hash="faulty", tasks=[replace(task, rows=rows)]),
        f"id,{column},note\n",
    )
    first = run({"a.csv": sheet + "ada,9.5," * given_before_the_fix}, suite=faulty)
    assert student(first, "ada").raw_score < 9.5
    assert "and they now give 10" in student(run({"a.csv": sheet + "ada,9.5,"}), "ada").reason
    assert scores(run({"a.csv": sheet + "ada,9.5,meant"}))["ada"] == 9.5


def test_files_add_up_and_a_new_one_drops_nothing(run):
    run({"late.csv": "id,submitted,extension\nada,2031-03-06 09:00,1 day"})
    marks = {"ana.csv": "id,add\nada,-2\nbo,1", "ben.csv": "id,add,comment\nbo,+1,Fine"}
    assert scores(run(marks)) == scores(run()) == {"ada": 7.2, "bo": 1}
    assert scores(run({"ana (1).csv": "id,add\nada,-5"})) == {"ada": 4.5, "bo": 1}
    summary = run({"ben.csv": "id,add\nada,1\nbo,1"}, replace_adjustments=True)
    assert scores(summary) == {"ada": 11, "bo": 1}
    assert listed(summary, "but not now") == ["ada: extension, submitted", "bo: comment"]


def test_two_tas_files_of_one_name_both_apply_even_when_gone(run, tmp_path):
    run({"ana/marks.csv": "id,add\nada,1"})
    run({"ben/marks.csv": "id,add\nbo,2"})
    for name in ("ana", "ben"):
        (tmp_path / name / "marks.csv").unlink()
    assert scores(run({"c.csv": "id,comment\nbo,Hi"})) == scores(run()) == {"ada": 11, "bo": 2}


@pytest.mark.parametrize("column", ["add", "score", "stopping_threshold", "comment"])
def test_two_values_for_one_cell_stop_the_run(run, tmp_path, column):
    with pytest.raises(
        InputError, match=rf"`{column}`: in .*a.csv, line 2, and in .*b.csv, line 2"
    ):
        run({"a.csv": f"id,{column}\nada,1", "b.csv": f"id,{column}\nADA,2"})
    assert not (tmp_path / "out").exists()


def test_a_groups_members_take_its_marks_from_any_file(run):
    sheets = {
        "a.csv": "id,add,stopping_threshold\nbo,1,5\ndi,,7",
        "b.csv": "id,same_as\ncy,bo\ndi,bo",
    }
    assert scores(run(sheets)) == {"ada": 10, "bo": 6, "cy": 6, "di": 8}


def test_moodle_gets_no_grade_above_the_maximum(run):
    book = "Identifier,Full name,Grade,Maximum grade\nParticipant 31,Ada,,50\n"
    work = {"Ada_31_assignsubmission_file/planning.py": RIGHT}
    summary = run({"a.csv": "id,add\n31,2"}, work, book=book)
    assert "Ada,50.00,50" in (summary.out / "gradebook.csv").read_text()
    assert (scores(summary), listed(summary, "Above the max")) == ({"31": 12}, ["Ada (31): 60.00"])


def test_zero_missing_spares_grades_excuses_and_extensions(run):
    book = BOOK + "Cy,503,4\nDi,504,EX\nEd,505,\nFlo,506,\n"
    sheet = {"a.csv": "id,extension,comment\n505,2 days,\n506,,Write to me"}
    summary = run(sheet, CANVAS, book=book, zero_missing=True)
    lines = (summary.out / "gradebook.csv").read_text().splitlines()[2:]
    assert lines == ["Ada Quill,501,10.00", "Bo Ng,502,0.00", "Flo,506,0.00"]
    assert listed(summary, "left alone") == ["Cy (503)", "Di (504)", "Ed (505)"]


@pytest.mark.parametrize(
    ("work", "cause", "answer"),
    [
        (
            CANVAS | {"ngbo_599_9002_planning.py": STUB},
            "no certain row",
            "id,gradebook_id\n599,502",
        ),
        ({"kite_501_9001_planning.py": RIGHT}, "may be groups", "id,same_as\n502,501"),
        ({"nickname_501_9001_planning.py": RIGHT}, "may be groups", "id,same_as\n501,501"),
        (CANVAS | {"bo.py": RIGHT}, "belong to no student: bo.py", None),
    ],
)
def test_zero_missing_refuses_while_work_may_be_someone_elses(run, work, cause, answer):
    with pytest.raises(InputError, match=cause):
        run(work=work, book=BOOK, zero_missing=True)
    if answer:
        summary = run({"a.csv": answer}, work, book=BOOK, zero_missing=True)
        assert len(summary.zeroed) == ("502" not in answer)


def test_the_same_code_is_listed_and_written_for_moss(run):
    spaced = b"# Mine\n" + RIGHT.replace(b"    ", b"  ").replace(b'"""', b'"""My ', 1)
    work = WORK | {"cy.py": spaced, "di.py": STUB, "ed.py": RIGHT + b"x = 1\n"}
    summary = run({"a.csv": "id,same_as\nflo,ed"}, work)
    assert listed(summary, "The same code") == ["ada, cy"]
    assert len(list((summary.out / "code").iterdir())) == 5
    assert spaced in (summary.out / "code/cy.py").read_bytes()
