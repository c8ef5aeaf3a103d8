"""The feedback page and the class report, as a real browser shows them."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from autograder.classroom.model.result import QuestionResult, Student
from autograder.classroom.output.feedback import feedback_page
from autograder.classroom.output.report import Desk, report_page
from autograder.judge.scoring.verdicts import Verdict

MARKUP = "</script><!--<script>document.title='ran'</script><img src=x> &amp; \"{{ 7*7 }}'"
MESSAGE = "On [2, 1], item 0 should be 1 but is 2.\nExpected: [1, 2]\nActual:   [2, 1]"
RUBRIC = [
    Verdict("sorting", "pairs", "sorts a pair", False, 4, 4),
    Verdict("sorting", "long", "sorts a long list", True, 3, 3),
    Verdict("search", "finds", "finds the item", False, 3, 3),
]


def questions(rows):
    tests = {name: [row for row in rows if row.question == name] for name in ("sorting", "search")}
    return [
        QuestionResult(
            name, most, sum(row.score for row in tests[name]) if rows else None, tests[name]
        )
        for name, most in (("sorting", 7), ("search", 3))
    ]


def student(name, **failures):
    """A graded student who fails the rows named, each with the fields given."""
    rows = [replace(r, score=0, **failures[r.name]) if r.name in failures else r for r in RUBRIC]
    score = sum(row.score for row in rows)
    code = {"work.py": f"# {name}\r\n\r\ndef sorting(items):\f\r\n    return items\r\n"}
    marks = {"score": score, "raw_score": score, "max_score": 10, "questions": questions(rows)}
    return Student("graded", "work.py", rows, code=code, id=name[:3].lower(), name=name, **marks)


def ungraded(name, status, reason):
    return Student(
        status, reason=reason, id=name[:3].lower(), name=name, max_score=10, questions=questions([])
    )


BACKWARDS = {"causes": ["sorts_backwards"], "hints": ["The order is reversed."], "message": MESSAGE}
HIDDEN = {"message": "Likely cause: order.", "detail": "Secret input.", "behaviour": "f00dfeed"}
CLASS = [
    student("Zoë Quill"),
    student("Ada Marsh", pairs=BACKWARDS, long=BACKWARDS),
    student("Ben Okoro", pairs=BACKWARDS, finds={"causes": ["not_started"]}),
    ungraded("Gus Brandt", "needs_human", "Two different solutions."),
    student("Cleo Varga", long=HIDDEN | {"behaviour": "other", "detail": "Another input."}),
    student("Dev Anand", long=HIDDEN, finds={"causes": ["off_by_one"], "hints": ["Count from 0."]}),
    student("Eli Sato", long=HIDDEN),
    ungraded("Fay Lund", "error", "The sandbox did not start."),
]


def marked_up(text):
    """Two students with `text` wherever a student can put text."""
    raised = {"message": f"ValueError: {text}"}
    graded = replace(student(text, pairs=raised), id=text, file=text, code={text: text})
    return [replace(graded, notes=[text], comment=text), ungraded(text, "needs_human", text)]


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def show(tab, tmp_path):
    """Opens HTML from a file, and fails the test if the page logs an error or loads anything."""
    path = tmp_path / "page.html"
    events = []
    listeners = {
        "pageerror": lambda error: events.append(str(error)),
        "console": lambda message: events.append(message.text),
        "request": lambda request: events.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_page(html):
        path.write_text(html, encoding="utf-8")
        tab.goto(path.as_uri())
        return tab

    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert set(events) == {path.as_uri()}


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def names(page):
    return texts(page, "tbody button")


def test_feedback_shows_marks_by_question_and_whole_messages(show):
    marks = student("Ada Marsh", pairs=BACKWARDS)
    marks.questions[1].tests[0] = replace(marks.rows[2], message="Right, though slow.")
    page = show(feedback_page("Homework 1", marks))
    assert texts(page, "#score, #raw-score") == ["6 / 10"]
    assert texts(page, "header code") == ["work.py"]
    assert texts(page, "h2") == ["sorting 3 / 7", "search 3 / 3"]
    assert texts(page, ".failed > span") == ["sorts a pair", "0 / 4"]
    assert page.locator("pre").all_inner_texts() == [MESSAGE, "Right, though slow."]


def test_feedback_explains_an_adjusted_score(show):
    late = replace(CLASS[0], score=0, notes=["Nine days late."], comment="Come and see me.")
    page = show(feedback_page("Homework 1", late))
    assert texts(page, "#score, #raw-score") == ["0 / 10", "10 before adjustments"]
    assert texts(page, ".note") == ["Nine days late.", "From the course staff: Come and see me."]


def test_feedback_holds_nothing_meant_for_staff():
    html = feedback_page("Homework 1", replace(student("Eli", long=HIDDEN), reason="Suspicious."))
    assert HIDDEN["message"] in html
    for secret in (HIDDEN["detail"], HIDDEN["behaviour"], "Suspicious."):
        assert secret not in html


@pytest.mark.parametrize("status", ["needs_human", "error"])
def test_feedback_without_a_grade_has_no_score_or_reason(status):
    html = feedback_page("Homework 1", replace(ungraded("Gus", status, "Namesake."), rows=RUBRIC))
    assert "staff will look at your submission" in html
    for absent in ("Namesake.", 'id="score"', RUBRIC[0].title):
        assert absent not in html


def test_markup_in_feedback_stays_text(show):
    page = show(feedback_page(MARKUP, marked_up(MARKUP)[0]))
    assert page.title() == f"{MARKUP} · feedback"
    assert texts(page, "bdi, code, .note:first-of-type") == [MARKUP] * 3
    assert texts(page, "pre") == [f"ValueError: {MARKUP}"]
    assert page.locator("script, img").count() == 0


def test_markup_in_the_report_stays_text(show):
    page = show(report_page("Homework 1", marked_up(MARKUP)))
    assert texts(page, "tbody button, #needs-human button, #needs-human p") == [MARKUP] * 4
    page.locator("tbody button").first.click()
    assert texts(page, "#who > *, #code h3, #code li") == [MARKUP] * 4
    assert texts(page, "pre") == [f"ValueError: {MARKUP}"] * 2
    assert page.locator("img").count() == 0
    assert page.title() == "Homework 1 · class report"


def test_lone_surrogates_can_be_saved_and_opened(show):
    students = marked_up("Ada\\\udc80")
    assert b"Ada" in feedback_page("Homework 1", students[0]).encode()
    page = show(report_page("Homework 1", students))
    expect(page.locator("tbody button")).to_contain_text(["Ada", "Ada"])


@pytest.mark.parametrize(("build", "subject"), [(feedback_page, CLASS[0]), (report_page, CLASS)])
def test_the_policy_would_stop_a_script_that_got_through(tab, tmp_path, build, subject):
    html = build("Homework 1", subject)
    path = tmp_path / "page.html"
    path.write_text(html.replace("<main>", "<main><script>window.ran = 1</script>"), "utf-8")
    tab.goto(path.as_uri())
    assert tab.locator("main script").count() == 1
    assert tab.evaluate("window.ran") is None


def test_report_summarises_graded_students_and_lists_the_rest(show):
    page = show(report_page("Homework 1", CLASS))
    assert texts(page, "dd") == ["8", "6", "2", "5.7 / 10", "5.5 / 10", "1"]
    assert "".join(texts(page, "#distribution b")) == "00021002001"
    assert texts(page, "#pass-rates li") == [
        "sorts a pair 66%",
        "sorts a long list hidden 33%",
        "finds the item 66%",
    ]
    assert texts(page, "#needs-human li") == [
        "Gus Brandt gus Two different solutions.",
        "Fay Lund fay Grader error. The sandbox did not start.",
    ]
    page.locator("#needs-human").get_by_text("Fay Lund").click()
    assert texts(page, "#who bdi, #verdicts .note") == ["Fay Lund", "The sandbox did not start."]


def test_report_counts_a_student_once_for_each_mistake(show):
    page = show(report_page("Homework 1", CLASS))
    assert texts(page, "#mistakes li") == [
        "sorts backwards sorting The order is reversed. 2 students",
        "off by one search Count from 0. 1 student",
    ]
    assert texts(page, "#not-started li") == ["search 1 student"]
    page.locator("#mistakes summary").first.click()
    expect(page.locator("#mistakes button")).to_have_text(["Ada Marsh", "Ben Okoro"])


def test_one_cause_in_several_questions_is_one_mistake(show):
    forgot = {"causes": ["undefined_name"], "hints": ["Check its import."]}
    page = show(report_page("Homework 1", [student("Ada", pairs=forgot, finds=forgot)]))
    assert texts(page, "#mistakes li") == [
        "undefined name sorting, search Check its import. 1 student"
    ]


def test_each_of_a_tests_causes_is_counted_shown_and_found(show):
    both = {"causes": ("sorts_backwards", "drops_last"), "hints": ("Reversed.", "One is lost.")}
    page = show(report_page("Homework 1", [student("Ada", pairs=both, long=both), CLASS[2]]))
    assert texts(page, "#mistakes li b, #mistakes summary") == [
        *("sorts backwards", "2 students", "drops last", "1 student")
    ]
    page.fill("#search", "drops")
    page.locator("tbody button").click()
    assert texts(page, "#causes") == ["Causes: sorts backwards, drops last"]


def test_report_shows_the_runs_warnings_and_the_same_code(show):
    desk = Desk(advice=[MARKUP], warnings={"Sent nothing": ["Al"]}, same_code=[CLASS[:2]])
    page = show(report_page("Homework 1", CLASS, desk))
    assert texts(page, "#warnings details, #warnings .note") == ["Sent nothing (1) Al", MARKUP]
    assert texts(page, "#same-code button") == ["Zoë Quill", "Ada Marsh"]


def test_a_students_view_has_an_address(show):
    page = show(report_page("Homework 1", CLASS))
    page.locator("tbody").get_by_text("Ben Okoro").click()
    page.keyboard.press("ArrowRight")
    page.reload()
    expect(page.locator("#who bdi")).to_have_text("Cleo Varga")
    page.go_back()
    expect(page.locator("#student")).to_be_hidden()
    expect(page.locator("h1")).to_have_text("Homework 1")


def test_the_table_marks_late_overridden_and_adjusted_scores(show):
    changes = [{"late_percent": 10}, {"overridden": True}, {"added": 2.5}]
    page = show(report_page("T", [replace(s, **c) for s, c in zip(CLASS, changes, strict=False)]))
    assert texts(page, "tbody .tag") == ["overridden", "adjusted +2.5", "late −10%"]


def test_a_phone_shows_the_name_and_whole_lines(show):
    page = show(report_page("Homework 1", CLASS))
    size = page.viewport_size
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("tbody").get_by_text("Ada Marsh").click()
    widths = [page.locator(part).bounding_box()["width"] for part in ("#who", "#verdicts", "#code")]
    page.set_viewport_size(size)
    assert min(widths) > 320


def test_report_groups_unrecognised_failures_by_behaviour(show):
    page = show(report_page("Homework 1", CLASS))
    assert texts(page, "#unrecognised pre") == ["Secret input.", "Another input."]
    page.locator("#unrecognised summary").first.click()
    expect(page.locator("#unrecognised button")).to_have_text(["Dev Anand", "Eli Sato"])


def test_search_finds_names_without_accents_and_mistakes(show):
    page = show(report_page("Homework 1", [*CLASS, student("Łukasz Gó")]))
    for query, found in {
        "QUILL zoë": ["Zoë Quill"],
        "sorts_backwards": ["Ada Marsh", "Ben Okoro"],
        "ánand": ["Dev Anand"],
        "lukasz": ["Łukasz Gó"],
        "łukasz": ["Łukasz Gó"],
        "nobody": [],
    }.items():
        page.fill("#search", query)
        assert names(page) == found
    assert texts(page, "#matches") == ["0 of 9"]


def test_sorting_puts_students_without_a_score_last(show):
    page = show(report_page("Homework 1", CLASS))
    for scores in ("3 3 4 7 7 10 – –", "10 7 7 4 3 3 – –"):
        page.get_by_role("button", name="Score").click()
        assert texts(page, "td:nth-child(3)") == scores.split()


def test_the_keyboard_alone_opens_code_beside_verdicts(show):
    page = show(report_page("Homework 1", CLASS))
    page.keyboard.type("/unrecognised")
    for _ in range(page.locator("th").count() + 1):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    lines = ["# Cleo Varga", "", "def sorting(items):\f", "    return items"]
    assert page.locator("#code li").all_text_contents() == lines
    assert texts(page, "#verdicts summary b") == ["sorting", "4 / 7", "search", "3 / 3"]
    assert texts(page, "#verdicts [open] b") == ["sorting", "4 / 7"]
    assert texts(page, "#verdicts pre") == ["Another input."]
    page.keyboard.press("ArrowRight")
    assert texts(page, "#who bdi, #place") == ["Dev Anand", "2 of 3"]
    page.keyboard.press("Escape")
    expect(page.locator("#student")).to_be_hidden()
    expect(page.locator("tbody button").first).to_be_focused()


def test_a_large_class_is_compact_and_drawn_a_page_at_a_time(show):
    starter = {"work.py": "".join(f"# Line {n} of the starter file.\n" for n in range(100))}
    students = [
        replace(CLASS[1], id=str(n), name=f"Student {n}", code=starter) for n in range(1, 251)
    ]
    html = report_page("Homework 1", students)
    assert html.count("Line 7 of the starter file") == 1
    assert html.count("sorts a long list") == 2  # Its pass rate, and the verdict they all share.
    page = show(html)
    assert len(names(page)) == 100
    page.click("#more")
    assert names(page)[-1] == "Student 200"
    page.fill("#search", "250")
    assert names(page) == ["Student 250"]


@pytest.mark.parametrize("size", [0, 12])
def test_report_with_nobody_graded(show, size):
    page = show(report_page("Homework 1", [CLASS[3]] * size))
    assert texts(page, "dd") == [str(size), "0", str(size)]
    assert page.locator("#needs-human li").count() == len(names(page)) == size
