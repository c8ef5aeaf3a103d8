"""From each LMS's download to a filled gradebook and feedback."""

import ast
import re
import subprocess
import sys
import zipfile

import nbformat
import pytest

from autograder.classroom.grade_class import grade_class
from autograder.classroom.output.summary import describe
from autograder.errors import InputError
from tests.classroom.downloads import (
    RIGHT,
    STUB,
    late_policy,
    listed,
    returned,
    save,
    scores,
    student,
    zipped,
)

CANVAS_BOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (8800),Planning (8801),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,20.00,(read only)
"Núñez, Zoë",501,0042,znunez,A,9.00,,90
"Lee, Sam",502,0043,slee,A,8.00,5.00,80
"Lee, Sam",503,0044,slee2,B,7.00,,70
"Quill, Ada",504,0045,aquill,B,6.00,,60
"Ng, Bo",505,0046,bng,B,5.00,EX,50
"Absent, Al",506,0047,aabsent,B,4.00,3.00,40
"""


@pytest.fixture
def run(tmp_path, suite):
    def run(files, book, adjustments=None, encoding="utf-8"):
        """Gives the summary, and the lines of the filled gradebook under its header."""
        summary = grade_class(
            save(tmp_path / "download.zip", files),
            tmp_path / "out",
            suite,
            late=late_policy(),
            gradebook=save(tmp_path / "book.csv", book, encoding),
            adjustments=[save(tmp_path / "adjustments.csv", adjustments)] if adjustments else [],
        )
        return summary, (summary.out / "gradebook.csv").read_text(encoding).splitlines()[1:]

    return run


def test_canvas(run):
    files = {
        "núñezzoë_501_90001_planning-2.py": RIGHT,
        "leesam_502_90002_Planning (1).PY": STUB,
        "leesam_LATE_503_90003_hw.zip": zipped({"hw/planning.py": RIGHT}),
        "quillada_504_text.html": b"<p>I e-mailed it</p>",
        "ngbo_505_90005_planning.py": RIGHT,
        "droppeddi_599_90006_planning.py": RIGHT,
        "rubric.pdf": b"%PDF",
    }
    summary, book = run(files, CANVAS_BOOK)
    assert scores(summary) == {
        "501": 100,
        "502": 0,
        "503": None,
        "504": None,
        "505": 100,
        "599": 100,
    }
    assert book == [
        "    Points Possible,,,,,20.00",
        '"Núñez, Zoë",501,0042,znunez,A,20.00',
        '"Lee, Sam",502,0043,slee,A,0.00',
    ]
    assert listed(summary, "sent nothing") == ["Absent, Al (506)"]
    assert listed(summary, "Not found") == ["droppeddi (599)"]
    assert listed(summary, "Excused") == ["Ng, Bo (505)"]
    assert listed(summary, "Replaces") == ["Lee, Sam (502)"]
    assert "Núñez, Zoë" in returned(summary.out)["núñezzoë_501_90001_feedback.py"]
    assert len(returned(summary.out)) == 4
    before, last = describe(summary).split("Needs a human (2):")
    assert "rubric.pdf" in before
    assert "Lee, Sam (503): The LMS marks it late" in last
    assert "Quill, Ada (504): There is only typed text" in last

    answers = "id,submitted,score,same_as\n503,2031-03-06 08:00,,\n504,,50,\naabsent,,,503\n"
    summary, book = run(files, CANVAS_BOOK, answers)
    assert book[3:] == [
        '"Lee, Sam",503,0044,slee2,B,16.00',
        '"Quill, Ada",504,0045,aquill,B,10.00',
        '"Absent, Al",506,0047,aabsent,B,16.00',
    ]
    assert student(summary, "503").raw_score == 100
    assert not listed(summary, "Needs a human")


def test_canvas_gets_feedback_in_the_type_that_was_sent(run):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(STUB.decode())])
    wrong = RIGHT + b"\ndef stopping_threshold(epsilon, gamma):\n    raise OSError('\\rprint(1)')\n"
    files = {
        "núñezzoë_501_90000_notes.pdf": b"%PDF",
        "núñezzoë_501_90001_planning.py": wrong,
        "leesam_502_90002_planning.ipynb": nbformat.writes(notebook).encode(),
        "leesam_503_90003_hw.zip": zipped({"planning.py": RIGHT}),
        "quillada_504_90004_hw.pdf": b"%PDF",
    }
    summary, _ = run(files, CANVAS_BOOK, "id,score\n504,0")
    with zipfile.ZipFile(summary.out / "feedback.zip") as sent_back:
        script = sent_back.read("núñezzoë_501_90001_feedback.py").decode()
        (cell,) = nbformat.reads(
            sent_back.read("leesam_502_90002_feedback.ipynb").decode(), 4
        ).cells
        inner = zipfile.ZipFile(sent_back.open("leesam_503_90003_feedback.zip"))
        assert b"Lee, Sam" in inner.read("feedback.html")
    assert ast.parse(script).body == []
    assert script.index("✗") < script.index("✓")
    assert "Score: 0 / 100" in cell.source
    assert listed(summary, "Not in feedback.zip") == ["Quill, Ada (504)"]
    assert "What arrived: hw.pdf." in (summary.out / "feedback/504.html").read_text("utf-8")


def test_a_try_it_line_runs_as_it_stands(run, student_folder):
    wrong = RIGHT + b"\ndef value_iteration(*arguments, **options):\n    return 0\n"
    summary, _ = run({"leesam_502_90002_planning-1.py": wrong}, CANVAS_BOOK)
    line = re.search("Try it: +(.*)", returned(summary.out)["leesam_502_90002_feedback.py"])[1]
    save(student_folder / "planning.py", wrong)
    subprocess.run([sys.executable, "-c", line], cwd=student_folder, check=True)


@pytest.mark.parametrize(
    ("entry", "row"),
    [
        ("team_12_502_90002_planning.py", '"Lee, Sam",502'),
        ("team_501_502_90002_planning.py", None),
        ("team_12_599_90002_planning.py", None),
        ("leesam_502_90002_2031_planning.py", '"Lee, Sam",502'),
        ("stranger_12_90002_2031_planning.py", "Stranger,12"),
    ],
)
def test_a_number_in_a_canvas_name_gives_no_stranger_a_grade(run, entry, row):
    _, book = run({entry: RIGHT}, CANVAS_BOOK + "Stranger,12,,,B,,,\n")
    assert [line[: len(row or "")] for line in book[1:]] == [row] * bool(row)


def test_canvas_warns_of_a_second_late_penalty_and_of_anonymous_grading(run):
    files = {"leesam_LATE_502_90002_planning.py": RIGHT}
    assert "a second time" not in describe(run(files, CANVAS_BOOK)[0])
    assert "a second time" in describe(
        run(files, CANVAS_BOOK, "id,submitted\n502,2031-03-06 8:00")[0]
    )
    assert "takes no import" in describe(run({"anon_x7Kq2_90001_a.py": STUB}, CANVAS_BOOK, "id")[0])


MOODLE_HEADER = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
)


def worksheet_row(id, name, day=4, group="", grade=""):
    when = f'"{day} March 2031, 5:06 PM"'
    return f"Participant {id},{name},{id}@example.edu,Submitted,{group},{grade},50.00,{when},-,Hi"


def test_moodle(run):
    files = {
        "Zoë ONeil_31_assignsubmission_file/planning.py": RIGHT,
        "Zoë ONeil_31_assignsubmission_onlinetext/onlinetext.html": b"Done",
        "Sam Lee_32_assignsubmission_file/planning.py": STUB,
        "Sam Lee_33_assignsubmission_file/planning.py": RIGHT,
        "Bo Ng_34_assignsubmission_onlinetext/onlinetext.html": b"See my repository",
        "Team Kite_35_assignsubmission_file/planning.py": RIGHT,
    }
    people = [
        (31, "Zoë O'Neil"),
        (32, "Sam Lee"),
        (33, "Sam Lee", 5),
        (34, "Bo Ng"),
        (35, "Al Abe"),
    ]
    sheet = MOODLE_HEADER + "\n".join(worksheet_row(*each) for each in people)
    summary, book = run(files, sheet, encoding="utf-8-sig")
    assert book == [
        worksheet_row(31, "Zoë O'Neil", grade="50.00"),
        worksheet_row(32, "Sam Lee", grade="0.00"),
        worksheet_row(33, "Sam Lee", 5, grade="45.00"),
    ]
    assert "under another name, Al Abe (35)" in student(summary, "35").reason
    assert sorted(returned(summary.out)) == [
        f"{name}_assignsubmission_file/feedback.html"
        for name in ("Sam Lee_32", "Sam Lee_33", "Zoë ONeil_31")
    ]


def test_a_moodle_student_with_no_row_still_gets_feedback(run):
    files = {f"Sam Lee_{id}_assignsubmission_file/planning.py": STUB for id in (31, 32)}
    summary, _ = run(
        files, MOODLE_HEADER + worksheet_row(31, "Sam Lee"), "id,gradebook_id\n32,none"
    )
    assert "Sam Lee_32_assignsubmission_file/feedback.html" in returned(summary.out)


def test_a_moodle_draft_is_pointed_out(run):
    row = worksheet_row(31, "Ada Quill").replace("Submitted", "Draft (not submitted)")
    summary, _ = run({"Ada Quill_31_assignsubmission_file/planning.py": RIGHT}, MOODLE_HEADER + row)
    assert listed(summary, "draft") == ["Ada Quill (31)"]


def test_moodle_groups_go_to_their_members_and_not_to_the_same_number(run):
    people = [(31, "Ada Quill", 4, "Team Kite"), (32, "Bo Ng", 4, "Team Kite"), (77, "Al", 4, "B")]
    summary, book = run(
        {"Team Kite_77_assignsubmission_file/planning.py": RIGHT},
        MOODLE_HEADER + "\n".join(worksheet_row(*each) for each in people),
    )
    assert book == [worksheet_row(*each, grade="50.00") for each in people[:2]]
    assert listed(summary, "sent nothing") == ["Al (77)"]
    assert list(returned(summary.out)) == ["Team Kite_77_assignsubmission_file/feedback.html"]


def blackboard_attempt(name, user, time, code):
    prefix = f"HW_3_{user}_attempt_2031-03-{time}"
    receipt = f"Name: {name} ({user})\nAssignment: HW_3\n\nSubmission Field:\nHello\n\nFiles:\n"
    if code is None:
        return {f"{prefix}.txt": f"{receipt}No files were attached to this submission.".encode()}
    receipt += f"\tOriginal filename: plan é.py\n\tFilename: {prefix}_plan20e9.py\n"
    return {f"{prefix}.txt": receipt.replace("\n", "\r\n").encode(), f"{prefix}_plan20e9.py": code}


def test_blackboard(run):
    files = (
        blackboard_attempt("Zoë Núñez", "z_nunez", "03-10-00-00", STUB)
        | blackboard_attempt("Zoë Núñez", "z_nunez", "05-10-00-00", RIGHT)
        | blackboard_attempt("Sam Lee", "slee", "04-10-00-00", STUB)
        | blackboard_attempt("Sam Lee", "slee2", "03-10-00-00", RIGHT)
        | blackboard_attempt("Sam Lee", "slee2", "04-10-00-00", None)
    )
    export = (
        '"Last Name","First Name","Username","Total [Total Pts: up to 40 Score] |1",'
        '"HW_3 [Total Pts: 40 Score] |4402"\n'
        '"Núñez","Zoë","z_nunez","0","Needs Grading"\n"Lee","Sam","slee","0",""\n'
        '"Lee","Sam","slee2","0",""\n"Absent","Al","nunez","0",""\n'
    ).replace('","', '"\t"')
    summary, book = run(files, export, encoding="utf-16")
    assert book == ['"Núñez"\t"Zoë"\t"z_nunez"\t"36.00"', '"Lee"\t"Sam"\t"slee"\t"0.00"']
    assert student(summary, "z_nunez").file == "plan é.py"
    assert listed(summary, "sent nothing") == ["Al Absent (nunez)"]
    assert "Attempt 2 of 2 counts" in returned(summary.out)["z_nunez.html"]
    assert "only typed text" in student(summary, "slee2").reason

    summary, book = run(files, export, "id,attempt\nSLEE2,1", encoding="utf-16")
    assert book[2] == '"Lee"\t"Sam"\t"slee2"\t"40.00"'


def test_blackboards_tab_separated_file_keeps_its_suffix(tmp_path, small):
    export = save(tmp_path / "gc.xls", "Username\tPlanning [Total Pts: 10 Score] |4\nada\t\n")
    out = grade_class(
        save(tmp_path / "ada.py", RIGHT), tmp_path / "out", small, gradebook=export
    ).out
    assert (out / "gradebook.xls").read_text().endswith("ada\t10.00\n")


BRIGHTSPACE = {
    "601-7700 - Zoë Núñez - Mar 4, 2031 105 PM/planning.py": STUB,
    "601-7700 - Zoë Núñez - Mar 4, 2031 1004 PM/planning.py": RIGHT,
    "602-7700 - Sam Lee - Mar 4, 2031 900 AM/planning.py": STUB,
    "603-7700 - Sam Lee - Mar 5, 2031 1230 AM/planning.py": RIGHT,
    "index.html": b"<html>",
}


def test_brightspace(run):
    export = (
        "OrgDefinedId,Username,Last Name,First Name,Planning Points Grade "
        "<Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\n"
        "#0042,#znunez,Núñez,Zoë,,#\n#0043,#slee,Lee,Sam,,#\n#0044,#slee2,Lee,Sam,,#\n"
        "#601,#aabsent,Absent,Al,,#\n"
    )
    summary, book = run(BRIGHTSPACE, export, encoding="cp1252")
    assert book == ["#0042,#znunez,10.00,#"]
    assert "Sam Lee (0043) or Sam Lee (0044)" in student(summary, "602").reason
    assert (listed(summary, "sent nothing"), listed(summary, "belong to no student")) == (
        ["Al Absent (601)"],
        [],
    )
    assert list(returned(summary.out)) == [
        "601-7700 - Zoë Núñez - Mar 4, 2031 1004 PM/feedback.html"
    ]

    summary, book = run(BRIGHTSPACE, export, "id,gradebook_id\n602,slee2\n603,#0043")
    assert book[1:] == ["#0043,#slee,9.00,#", "#0044,#slee2,0.00,#"]


def test_two_namesakes_never_share_one_row(run):
    summary, book = run(BRIGHTSPACE, CANVAS_BOOK.replace('"Lee, Sam",503', '"Lee, Pat",601'))
    assert scores(summary) == {"601": 100, "602": None, "603": None}
    assert book[1:] == ['"Núñez, Zoë",501,0042,znunez,A,20.00']


def test_a_gradebook_that_shares_nothing_with_the_download_is_refused(run):
    export = "Username,Planning Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#a,,#"
    with pytest.raises(InputError, match="with first and last names"):
        run(BRIGHTSPACE, export)


METADATA = """---
submission_1:
  :submitters:
  - :name: Zoë Núñez
    :sid: '0042'
    :email: zoe@example.edu
  - :name: !binary |-
      U2FtIExlZQ==
    :sid: '0044'
    :email: sam2@example.edu
  :created_at: &1 2031-03-05 05:20:07.123456000 Z
  :results: {score: 0, tests: [], output: null}
  :history:
  - {':submitters': [], ':created_at': '2031-03-09 01:02:03.000000000 Z', ':id': 9}
submission_2:
  :submitters:
  - {':name': Sam Lee, ':sid': null, ':email': sam@example.edu}
  :created_at: *1
submission_3:
  :submitters:
  - {':name': Di Typo, ':sid': '0045', ':email': di@example.edu}
submission_4:
  :submitters:
  - {':name': Ed One, ':sid': '0046', ':email': ed@example.edu}
  - {':name': Flo Two, ':sid': '0046', ':email': flo@example.edu}
"""


def test_gradescope_into_canvas(run):
    files = {f"assignment_9_export/submission_{n}/planning.py": RIGHT for n in (1, 2, 3, 5)}
    files["assignment_9_export/submission_metadata.yml"] = METADATA.encode()
    summary, book = run(files, CANVAS_BOOK)
    assert book[1:] == ['"Núñez, Zoë",501,0042,znunez,A,18.00', '"Lee, Sam",503,0044,slee2,B,18.00']
    assert student(summary, "sam@example.edu").score == 90
    assert "Sam Lee (sam@example.edu)" in listed(summary, "Not found")
    assert "another name, Quill, Ada" in student(summary, "0045").reason
    assert "no folder submission_4" in student(summary, "flo@example.edu").reason
    assert "doesn't say whose" in student(summary, "submission_5").reason
    assert "Zoë Núñez, Sam Lee" in returned(summary.out)["0044.html"]


def test_plain_into_canvas(run):
    files = {"AQuill.py": RIGHT, "501/planning.py": STUB}
    summary, book = run(files, CANVAS_BOOK, "id,score,extension\n0047,25,\nslee,,2 days")
    assert [line.split(",", 2)[2] for line in book[1:]] == [
        "501,0042,znunez,A,0.00",
        "504,0045,aquill,B,20.00",
        "506,0047,aabsent,B,5.00",
    ]
    assert listed(summary, "No known time") == ["Núñez, Zoë (501)", "Quill, Ada (AQuill)"]
    with pytest.raises(InputError, match=r"line 2: Quill, Ada \(504\) has the id AQuill here"):
        run(files, CANVAS_BOOK, "id,extension\n0045,2 days")
