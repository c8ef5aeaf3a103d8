"""Written questions: setting them, finding the answers, and showing them safely."""

import re
from dataclasses import replace

import nbformat
import pytest

from autograder.authoring.course import find_course
from autograder.authoring.written import written_points
from autograder.classroom.grade_class import grade_class
from autograder.classroom.output.safe_markdown import safe_html
from autograder.errors import InputError
from autograder.judge.submission.writing import PLACEHOLDER
from autograder.publish.handout import handout
from autograder.publish.marking_guide import marking_guide
from autograder.publish.release import next_steps
from autograder.publish.student_zip import student_files
from tests.classroom.downloads import RIGHT, save, student

WRITTEN = {"contraction": 6.0, "stopping_bound": 4.0}
BANK = [*WRITTEN, "greedy_never_hurts", "values_without_a_policy"]


@pytest.fixture(scope="module")
def written(small):
    return replace(small, written=WRITTEN)


@pytest.fixture(scope="module")
def handed_out(course, written):
    return student_files(course, written, handout(course, written), "<html>")


@pytest.fixture
def ada(tmp_path, course, written):
    def ada(files, sheet="id"):
        work = save(
            tmp_path / "work.zip", {f"ada/{n}": f for n, f in files.items()} | {"bo.py": b""}
        )
        options = {
            "guide": marking_guide(course, written),
            "adjustments": [save(tmp_path / "a.csv", sheet)],
        }
        return student(grade_class(work, tmp_path / "out", written, **options), "ada")

    return ada


def with_cells(notebook, *cells):
    """The handed-out notebook, with these cells after the first answer's."""
    notebook = nbformat.reads(notebook.decode(), 4)
    place = next(n for n, cell in enumerate(notebook.cells, 1) if PLACEHOLDER in cell.source)
    notebook.cells[place:place] = cells
    return nbformat.writes(notebook).encode()


def test_the_whole_folder_with_no_answers_is_zero_without_a_human(ada, handed_out):
    result = ada(handed_out | {"planning.py": RIGHT})
    assert (result.status, result.score, result.max_score) == ("graded", 10, 20)


def test_both_places_are_read_whichever_file_holds_the_code(ada, handed_out):
    cells = map(nbformat.v4.new_markdown_cell, ["First.", "Second."])
    notebook = with_cells(handed_out["planning.ipynb"], *cells)
    text = "# Stopping Bound:\r\nÉ\r\n### Contraction\r\n##contraction\r\nMore.".encode("utf-16")
    result = ada({"planning.py": RIGHT, "planning.ipynb": notebook, "Answers.md": text})
    assert [each.answer.text for each in result.questions[1:]] == [
        "More.\n\n---\n\nFirst.\n\nSecond.",
        "É\n### Contraction",
    ]
    assert (result.status, result.score) == ("unmarked", None)


@pytest.mark.parametrize(
    "files",
    [
        {"proof.pdf": b"%PDF"},
        {"photo.HEIC": b"x"},
        {"answers.md": b"My proof, under no heading."},
        {"answers.md": b"## stopping_bound\nOne.\n## contracton\nTwo."},
        {"old.ipynb": b"{ damaged"},
        {"planning.py": RIGHT + b"\n# Contraction: by the triangle inequality."},
    ],
)
def test_an_empty_answer_waits_if_something_else_might_be_it(ada, files):
    assert "contraction" in ada({"planning.py": RIGHT} | files).unmarked


def test_text_typed_into_the_question_is_shown(ada, handed_out):
    notebook = handed_out["planning.ipynb"].replace(b"2. Deduce", b"My answer. 2. Deduce")
    stray = ada({"planning.py": RIGHT, "planning.ipynb": notebook}).questions[1].answer.stray
    assert "My answer." in stray
    assert "Bellman" not in stray


def test_a_pasted_picture_is_part_of_the_answer(ada, handed_out):
    def answer(picture):
        pasted = {"image.png": {"image/png": picture}}
        cell = nbformat.v4.new_markdown_cell("![](attachment:image.png)", attachments=pasted)
        notebook = with_cells(handed_out["planning.ipynb"], cell)
        return ada({"planning.py": RIGHT, "planning.ipynb": notebook}).questions[1].answer

    assert '<img src="data:image/png;base64,AAAA">' in safe_html(answer("AAAA").text)
    assert answer("AAAA").fingerprint != answer("BBBB").fingerprint


def test_a_typed_mark_follows_the_answer_and_a_score_waits_for_it(ada):
    files = {"planning.py": RIGHT, "answers.md": b"## contraction\nSee the PDF.", "a.pdf": b"1"}
    assert ada(files, "id,score\nada,12").status == "unmarked"
    sheet = "id,contraction,stopping_bound\nada,5,0"
    assert ada(files, sheet).score == 15
    assert ada(files | {"a.pdf": b"2"}, sheet).unmarked == list(WRITTEN)


def test_an_answer_in_another_attempt_is_not_a_silent_zero(tmp_path, written):
    prefix = "HW_ada_attempt_2031-03-0{}-10-00-00_"
    files = {
        f"{prefix.format(1)}answers.md": b"## contraction\nSo.",
        f"{prefix.format(2)}planning.py": RIGHT,
    }
    (ada,) = grade_class(save(tmp_path / "work.zip", files), tmp_path / "out", written).students
    assert "From attempt 1" in ada.questions[1].answer.stray
    assert ada.score is None


def test_text_typed_into_the_lms_is_not_a_silent_zero(tmp_path, written):
    files = {
        "Ada_31_assignsubmission_file/planning.py": RIGHT,
        "Ada_31_assignsubmission_onlinetext/onlinetext.html": b"My proof",
    }
    (ada,) = grade_class(save(tmp_path / "work.zip", files), tmp_path / "out", written).students
    assert ada.unmarked == list(WRITTEN)


def test_publish_gives_gradescopes_steps(small, written, tmp_path):
    assert "with 10 autograder points" in next_steps(written, tmp_path)
    assert "contraction (6), stopping_bound (4). The total should be 20" in next_steps(
        written, tmp_path
    )
    assert "Manual" not in next_steps(small, tmp_path)


def test_the_check_says_which_answers_are_empty(tmp_path, handed_out, run):
    folder = save(tmp_path / "hw", handed_out | {"planning.py": RIGHT})
    save(folder / "answers.md", handed_out["answers.md"].replace(PLACEHOLDER.encode(), b"So.", 1))
    said = run("check.py", cwd=folder)
    assert "✓ contraction · answered in answers.md" in said
    assert "· stopping_bound · still empty" in said
    assert run("check.py", "stopping_bound", cwd=folder).count("\n") == 2
    assert not any(b"Model answer" in content for content in handed_out.values())


@pytest.mark.parametrize(
    ("name", "cause"), [("contracton", "Did you mean contraction"), ("guarantees", "Move it")]
)
def test_a_wrong_name_is_refused_with_its_line(course_copy, name, cause):
    text = f"title: T\nmodule: planning\nquestions: {{value_iteration: 1}}\nwritten: {{{name}: 5}}"
    save(course_copy / "homework.yaml", text)
    with pytest.raises(InputError, match=f"line 4: written.{name} .*{cause}"):
        written_points(find_course(course_copy))


@pytest.mark.parametrize("name", BANK)
def test_the_banks_marking_points_add_up_and_its_mathematics_renders(course, small, name):
    guide = marking_guide(course, replace(small, written={name: 10}))
    assert sum(map(int, re.findall(r"^- (\d+)%:", guide.notes[name], re.MULTILINE))) == 100
    assert not re.search(r"[$\\]", safe_html(guide.questions[name] + guide.notes[name]))


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        (r"$\text{if a<b}$", "a&lt;b"),
        (r"\(x^2\) and \[y_1\]", "<msub>"),
        (r"$$\begin{aligned} a &= b \\ &\le c \end{aligned}$$", "<mtable"),
        (r"$\frac{1}$ $\left( x$", "<code>"),
        (r"$\newcommand{\a}{\a\a}\a$", "<code>"),
        ("`" * 49_000, "<code>"),
        ("[mine](https://example.edu/proof)", "example.edu/proof"),
        ("\udc80" + "[" * 60_000, "<pre>"),
    ],
    ids=range(8),
)
def test_what_students_type_is_rendered_or_shown_as_typed(markdown, shown):
    assert shown in safe_html(markdown)
