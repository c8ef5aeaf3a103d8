"""Gradebooks, adjustments and the late policy, without any grading."""

from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from autograder.classroom.intake.adjustments import read_adjustments
from autograder.classroom.intake.gradebook import read_gradebook
from autograder.classroom.output.filled_gradebook import filled
from autograder.classroom.run.late_penalty import penalty
from autograder.errors import InputError
from tests.classroom.downloads import late_policy, save

CANVAS = 'Student,ID,Section,Planning (88)\n    Points Possible,,,20.00\n"Núñez, Zoë",501,A,{}\n'
SEMICOLONS = "Student;ID;Section;Planning (88)\n    Points Possible;;;20,00\nNúñez, Zoë;501;A;{}\n"
GERMAN_MOODLE = (
    "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),Feedback\n"
    'Teilnehmer/in31,Zoë Núñez,Abgegeben,{},"20,00",-,Gut\n'
)
DUTCH_BLACKBOARD = (
    '"Achternaam"\t"Voornaam"\t"Gebruikersnaam"\t"Student-ID"\t"HW [Totaal: 20 Score] |44"\r\n'
    '"Núñez"\t"Zoë"\t"zn"\t"7"\t"{}"\r\n'
)


def fill(path, column=None):
    book = read_gradebook(path, column, ["MDP planning", "planning"])
    return filled(book, dict.fromkeys(book.export.people, Decimal(f"{0.875 * book.maximum:.2f}")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("text", "grade"),
    [
        (CANVAS, "17.50"),
        (CANVAS.replace("\n", "\r\n"), "17.50"),
        (CANVAS.upper(), "17.50"),
        (SEMICOLONS, "17,50"),
        (GERMAN_MOODLE, '"17,50"'),
        (DUTCH_BLACKBOARD, "17.50"),
    ],
)
def test_a_gradebook_comes_back_in_its_own_dialect(tmp_path, text, grade, encoding):
    path = save(tmp_path / "book.csv", text.format(""), encoding)
    assert fill(path) == text.format(grade).encode(encoding)


def test_title_and_empty_rows_are_left_out(tmp_path):
    path = save(tmp_path / "book.csv", f"Grades; spring\n,,,\n\n{CANVAS.format('')}\n,,,\n")
    assert fill(path).decode() == CANVAS.format("17.50")


TWO_COLUMNS = "Student,ID,Planning quiz (1),Planning (2)\nPoints Possible,,8,16\nAda,5,3,\n"


@pytest.mark.parametrize("column", ["Planning (2)", "planning", "2"])
def test_the_column_by_heading_title_or_id(tmp_path, column):
    written = fill(save(tmp_path / "book.csv", TWO_COLUMNS), column)
    assert written == b"Student,ID,Planning (2)\nPoints Possible,,16\nAda,5,14.00\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TWO_COLUMNS, r"--column with one of: 'Planning quiz \(1\)', 'Planning \(2\)'"),
        ("Student,ID,Quiz (1)\nPoints Possible,,8\nAda,5,3\n", "--column"),
        ("Student,ID,Planning (1)\nAda,5,\n", "missing or zero"),
        ('Username,"Planning [Total Pts: 1,000 Score] |4"\nada,\n', "could be two numbers"),
        ("Username,Planning [Total Pts: 50 Percentage] |4\nada,\n", "shown in points"),
        ("Identifier,Grade,Scale\nParticipant 3,,Pass\n", "shown in points"),
        (CANVAS.format("").replace('ë"', "ë"), "line 3: a quotation mark"),
        (CANVAS.format("1").replace('"', ""), "line 3: this row has more cells"),
        ("name,mark\nAda,3\n", "isn't a gradebook"),
        (CANVAS.format("complete"), "complete or incomplete"),
        ("", "isn't a gradebook"),
        ("PK\3\4", "workbook"),
    ],
)
def test_an_unclear_gradebook_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        fill(save(tmp_path / "book.csv", text))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('id,score,extension,comment\nzoë,87.5,2 days,"Très bien, merci"\n', "utf-8"),
        ("sep=;\r\nID;Score;Extension;Comment\r\n\r\nzoë;87,5;48h;Très bien, merci\r\n", "cp1252"),
        ("Week 3\nComments\tid\tdue\tscore\nTrès bien, merci\t zoë \t2d\t87,50\n", "utf-16"),
        ('id, score, extension, comment\nzoë, 87.5, 2 Days, "Très bien, merci"', "utf-8-sig"),
    ],
)
def test_adjustments_as_people_save_them(tmp_path, suite, text, encoding):
    (read,) = read_adjustments(save(tmp_path / "a.csv", text, encoding), suite).rows
    assert (read.id, read.score, read.comment) == ("zoë", 87.5, "Très bien, merci")
    assert read.extension == timedelta(days=2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,due\nada,03/04/2031 10:00", "line 2: the due '03/04/2031 10:00' could be more than"),
        ("id,submitted\nada,2031-03-04", "no time of day"),
        ("id,submitted\nada,2031-03-04 10:00 CST", "zone as an offset"),
        ("id,submitted\nada,Monday March 2031 10:00", "more than one day"),
        ("id,extension\nada,2", "Write 2 days or 2 hours"),
        ("id,score\nada,850", "out of 100"),
        ("id,score\nada,+5", "has a sign. To add or take off points, use the `add` column"),
        ("id,score\nada,-5", "use the `add` column"),
        ("id,value_iteration\nada,+2", "use the `add` column"),
        ("id,stopping_threshold\nada,11", "out of 10"),
        ("id,add\nada,10%", "Write it like 5 or -2.5"),
        ("id,add\nada,+-5", "Write it like 5 or -2.5"),
        ("id,add\nada,-500", "more than the whole"),
        ("id,add,comment\nada,-2,5", "Write it as -2.5"),
        ("id,score,add\nada,80,5", "both a `score` and an `add`"),
        ("id,score\nada,nan", "isn't a number"),
        ("id,score\nada,87,5", "more cells"),
        ("id,score,comment\nada,87,5", "Write it as 87.5"),
        ("id,extention\nada,2d", "'extention' is unknown"),
        ("id,score\n,5", "the id is missing"),
        ("student,score\nada,5", "no `id` column"),
    ],
)
def test_unclear_adjustments_are_refused(tmp_path, suite, text, cause):
    with pytest.raises(InputError, match=cause):
        read_adjustments(save(tmp_path / "a.csv", text), suite)


@pytest.mark.parametrize(
    ("submitted", "extension", "percent"),
    [
        ("2031-03-05 00:14:00", None, 0),
        ("2031-03-05 00:14:01", None, 10),
        ("2031-03-05 05:00:00+00:00", None, 0),
        ("2031-03-05 23:59:00", None, 10),
        ("2031-03-05 23:59:01", None, 20),
        ("2031-04-01 12:00:00", None, 50),
        ("2031-03-06 11:59:00", timedelta(hours=36), 0),
        ("2031-03-06 12:30:00", datetime(2031, 3, 6, 12), 10),
        ("2031-03-12 00:30:00", timedelta(days=7), 10),  # The clocks change on 9 March.
    ],
)
def test_late_penalty(submitted, extension, percent):
    time = datetime.fromisoformat(submitted)
    assert penalty(late_policy(), time, extension)[0] == percent
