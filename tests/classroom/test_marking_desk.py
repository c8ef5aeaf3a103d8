"""Two TAs mark a made-up Canvas class in a real browser, and the next run uses their files."""

import json
import re
from dataclasses import replace

import nbformat
import pytest
from playwright.sync_api import expect

from autograder.authoring.freeze import freeze
from autograder.classroom.grade_class import grade_class
from autograder.judge.submission.writing import PLACEHOLDER
from autograder.publish.handout import handout
from autograder.publish.marking_guide import marking_guide
from autograder.publish.student_zip import starting_files
from tests.classroom.downloads import RIGHT, STUB, late_policy, returned, save, scores, student

GOOD = r"Since $\max_a f - \max_a g \le \max_a |f - g|$, it shrinks by $\gamma$."
WEAK = "It is obvious."
HOSTILE = (
    r"<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'> "
    r"$\text{<script>window.ran = 1</script>}$ $\href{javascript:window.ran=1}{x}$ "
    r"$\text{<img src=x onerror=window.ran=1>}$ $\style{position:fixed}{y}$ "
    "[z](javascript:window.ran=1) ![p](file:///no-such-picture.png)"
)
OTHER = RIGHT + b"\ndef stopping_threshold(epsilon, gamma):\n    return 0\n"
NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
BOOK = "Student,ID,Planning (1)\nPoints Possible,,20\n" + "".join(
    f"{name},{id},\n" for id, name in enumerate(NAMES, 501)
)


def answers(text):
    return f"## contraction\n\n{text}\n".encode()


@pytest.fixture(scope="module")
def homework(course):
    course = course.with_only("stopping_threshold")
    course = replace(
        course, config=course.config.model_copy(update={"written": {"contraction": 10}})
    )
    suite = freeze(course)
    return suite, marking_guide(course, suite), starting_files(suite, handout(course, suite))


@pytest.fixture
def files(homework):
    blank = homework[2]["planning.ipynb"]
    notebook = nbformat.reads(blank.replace(PLACEHOLDER, json.dumps(WEAK)[1:-1]), 4)
    notebook.cells.append(nbformat.v4.new_code_cell(RIGHT.decode()))
    return {
        "ada_501_9001_planning.py": RIGHT,
        "ada_501_9002_answers.md": answers(GOOD),
        "bo_502_9003_planning.py": RIGHT,
        "bo_502_9004_answers-1.md": answers(GOOD.replace(" ", "  ")),
        "cy_503_9005_planning.ipynb": nbformat.writes(notebook).encode(),
        "di_504_9006_one.py": RIGHT,
        "di_504_9007_two.py": OTHER,
        "di_504_9008_answers.md": answers(HOSTILE),
        "ed_505_9009_planning.py": STUB,
        "ed_505_9010_planning.ipynb": blank.encode(),
        "flo_LATE_506_9011_planning.py": RIGHT,
        "flo_LATE_506_9012_proof.pdf": b"%PDF",
    }


@pytest.fixture
def run(tmp_path, homework, files):
    suite, guide, _ = homework

    def run(*adjustments):
        work, book = save(tmp_path / "work.zip", files), save(tmp_path / "book.csv", BOOK)
        options = {"late": late_policy(), "guide": guide, "gradebook": book, "zero_missing": True}
        return grade_class(work, tmp_path / "out", suite, adjustments=adjustments, **options)

    return run


class Ta:
    """Someone with a browser of their own."""

    def __init__(self, browser, folder, name):
        self.page, self.folder, self.name = browser.new_context().new_page(), folder, name
        self.problems, self.warnings = [], []
        self.page.set_default_timeout(10_000)
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("console", lambda message: self.problems.append(message.text))
        self.page.on("dialog", lambda dialog: (self.warnings.append(dialog.type), dialog.accept()))
        self.page.goto((folder / "out/report.html").as_uri())

    def find(self, words):
        """Walks the marking view to the answer that has these words."""
        if not self.page.locator("#marking").is_visible():
            self.page.get_by_role("button", name="Mark contraction").press("Enter")
        for _ in NAMES:
            if words in self.page.inner_text("#answer"):
                return
            self.page.keyboard.press("ArrowRight")
        pytest.fail(f"No answer has {words!r}.")

    def save(self):
        bar = self.page.locator("dialog[open] .save, body:not(:has(dialog[open])) nav .save")
        bar.locator("input").fill(self.name)
        with self.page.expect_download() as download:
            self.page.keyboard.press("Control+s")
        download.value.save_as(path := self.folder / download.value.suggested_filename)
        return path


@pytest.fixture
def ta(browser, tmp_path):
    staff = []
    yield lambda name: staff.append(Ta(browser, tmp_path, name)) or staff[-1]
    for each in staff:
        each.page.context.close()
    assert [problem for each in staff for problem in each.problems] == []


def test_two_tas_mark_reload_settle_and_save(run, ta):
    assert scores(run()) == dict.fromkeys(["501", "502", "503", "504", "506"]) | {"505": 0}

    ana = ta("ana")
    ana.find("shrinks")
    expect(ana.page.locator("#authors")).to_have_text("The same answer from 2 students Ada · Bo")
    assert ana.page.locator("#answer math").count() == 2
    ana.page.keyboard.press("*")
    assert "Ada" not in ana.page.inner_text("#marking")
    ana.page.keyboard.press("e")  # The staff's fifth marking point.
    ana.page.reload()
    assert ana.warnings == ["beforeunload"]
    expect(ana.page.locator("#mark")).to_have_value("7")
    ana.page.keyboard.press("Enter")
    ana.find(WEAK)
    ana.page.keyboard.type('+No "proof", only a claim\n-8.5\n/- see me\n')
    expect(ana.page.locator("#mark")).to_have_value("1.5")
    ana_csv = ana.save()
    ana.page.reload()
    assert len(ana.warnings) == 1

    ben = ta("ben")
    ben.find("proof.pdf")
    ben.page.keyboard.type("12\n")
    expect(ben.page.locator("#mark-note")).to_have_text("Give a mark from 0 to 10.")
    expect(ben.page.locator("#progress")).to_contain_text("4 to go")
    ben.page.keyboard.type("=\n")
    ben.find("window.ran")
    ben.page.keyboard.type("0\n")
    ben.page.keyboard.press("Escape")
    ben.page.locator("#needs-human").get_by_role("button", name="Di").click()
    expect(ben.page.locator("#code h3")).to_have_text(["one.py", "two.py"])
    ben.page.get_by_role("button", name="Grade one.py").click()
    ben.page.click("#next")
    ben.page.fill("[name=submitted]", "2031-03-05 09:00")
    ben.page.get_by_text("Other adjustments").click()
    ben.page.fill("[name=add]", "-2")

    summary = run(ana_csv, ben.save())
    assert (summary.out / "gradebook.csv").read_text().splitlines()[2:] == [
        *("Ada,501,17.00", "Bo,502,17.00", "Cy,503,11.50", "Di,504,10.00"),
        *("Ed,505,0.00", "Flo,506,16.20", "Gus,507,0.00"),
    ]
    feedback = returned(summary.out)
    assert "# contraction: 7 / 10\n#   Part 2 is missing" in feedback["bo_502_9003_feedback.py"]
    assert "took off 2 points" in feedback["flo_LATE_506_9011_feedback.py"]
    (cell,) = nbformat.reads(feedback["cy_503_9005_feedback.ipynb"], 4).cells
    assert 'No "proof", only a claim (-8.5)\n      - see me' in cell.source
    assert WEAK in (summary.out / "feedback/503.html").read_text("utf-8")

    # In the next report Ben can't overrule Ana, and Ana's file stays whole on another machine.
    ben.page.goto((summary.out / "report.html").as_uri())
    ben.find(WEAK)
    ben.page.keyboard.press("=")
    expect(ben.page.locator("#mark-note")).to_contain_text("ana.csv has this already")
    ana = ta("ana")
    ana.page.fill("nav .save input", "ana")
    ana.find(WEAK)
    ana.page.keyboard.type("3\n")
    assert scores(run(ana.save())) == scores(summary) | {"503": 13}


def test_a_mark_stays_with_the_answer_that_it_was_given_for(run, ta, files):
    run()
    ana = ta("ana")
    ana.find("shrinks")
    ana.page.keyboard.press("e")
    files["ada_501_9001_planning.py"] = STUB
    files["bo_502_9004_answers-1.md"] = answers("A new idea.")
    run()  # Someone grades a new download before Ana has saved.
    summary = run(ana.save())
    assert (scores(summary)["501"], student(summary, "502").status) == (7, "unmarked")

    ana.page.goto((summary.out / "report.html").as_uri())
    ana.find("A new idea.")
    expect(ana.page.locator("#mark-note")).to_have_text("An earlier answer of theirs had 7.")
    ana.page.keyboard.type("9")
    bo = student(run(ana.save()), "502")
    assert (bo.score, bo.questions[1].comment) == (19, "")


def test_an_edited_comment_changes_every_mark_that_uses_it(run, ta):
    run()
    ana = ta("ana")
    for words in ("shrinks", WEAK):
        ana.find(words)
        ana.page.keyboard.press("a")
    ana.page.get_by_role("button", name="Edit").first.click()
    ana.page.keyboard.press("Tab")
    ana.page.keyboard.type("-1\n")
    assert [scores(run(ana.save()))[id] for id in ("501", "503")] == [19, 19]


def test_a_tab_left_open_on_an_old_report_cannot_save_half_of_the_marks(run, ta):
    run()
    ana = ta("ana")
    ana.find(WEAK)
    ana.page.keyboard.type("2")
    summary = run(ana.save())
    ana.page.context.new_page().goto((summary.out / "report.html").as_uri())
    ana.page.wait_for_function("() => !JSON.stringify(localStorage).includes('contraction')")
    ana.page.click("#full-marks")
    expect(ana.page.locator("#mark-note")).to_contain_text("This report is out of date")
    ana.page.reload()
    ana.find(WEAK)
    expect(ana.page.locator("#mark")).to_have_value("2")


def test_shares_divide_the_answers_and_closing_shows_the_progress(run, ta):
    run()
    ana, left = ta("ana"), []
    ana.find(WEAK)
    for share in ("1 of 2", "2 of 2"):
        ana.page.select_option("#share", label=share)
        left.append(int(re.search(r"(\d) to go|$", ana.page.inner_text("#progress"))[1] or 0))
        ana.page.keyboard.type("=\n" * left[-1])
    ana.page.go_back()
    assert (sum(left), min(left) > 0) == (4, True)
    expect(ana.page.locator("#written")).to_contain_text("4 of 4 different answers marked")


def test_provisional_marks_can_be_accepted_and_go_stale_with_new_work(run, ta, files):
    files["gus_507_9013_planning.py"] = OTHER.replace(
        b"return 0\n", b"return epsilon * (1 - gamma) / gamma\n"
    )
    files["gus_507_9014_later.ipynb"] = b"{ damaged"
    gus = student(run(), "507")
    tests_gave = round(sum(row.score for row in gus.rows), 2)
    assert gus.status == "needs_human"
    assert 0 < tests_gave < 10

    ana = ta("ana")
    ana.page.locator("#needs-human").get_by_role("button", name="Gus").click()
    expect(ana.page.locator("#verdicts h2")).to_contain_text(f"tests give {tests_gave:g} / 10")
    ana.page.get_by_role("button", name="Accept the tests' marks").click()
    ana.page.get_by_role("button", name="Open in the marking view").click()
    ana.page.keyboard.type("0")
    assert scores(run(ana.save()))["507"] == tests_gave

    files["gus_507_9014_later.ipynb"] = b"{ damaged again"
    assert "given for other work" in student(run(), "507").reason
    ana.page.goto((ana.folder / "out/report.html").as_uri() + "#student=507")
    ana.page.reload()
    ana.page.get_by_role("button", name="Confirm these values").click()
    assert student(run(ana.save()), "507").status == "unmarked"


def test_a_students_markdown_and_mathematics_run_nothing(run, ta):
    run()
    ana = ta("ana")
    ana.find("window.ran")
    assert ana.page.locator("#answer :is(script, img, a, [href], [style], [onerror])").count() == 0
    assert ana.page.locator("#answer math").count() == 4
    assert "<script>window.ran" in ana.page.locator("#answer mtext").first.text_content()
    assert ana.page.evaluate("window.ran") is None
