"""The handout with every question, as a real browser shows and prints it."""

import ast
import re
from dataclasses import replace
from io import BytesIO

import pytest
from pypdf import PdfReader

from autograder.judge.suite.model import Row, Task
from autograder.publish.handout import handout
from autograder.publish.handout_html import handout_page


@pytest.fixture(scope="module")
def everything(course, suite):
    """The bank's texts and stubs, without the slow drawing of its cases."""
    course, row = course.with_every_question(), Row("test", "a test", 2.5, False, [], False, [])
    with course.importable():
        parts = [(name, p) for name in course.config.questions for p in course.load_question(name)]
    tasks = [Task(name, part.function, [], [], [], [row, row], {}) for name, part in parts]
    written = {path.stem: 10.0 for path in course.root.glob("solutions/written/*.md")}
    return replace(suite, tasks=tasks, written=written)


@pytest.fixture(scope="module")
def page(browser, course, everything):
    blocks = [block for block in handout(course, everything) if block.kind != "figure"]
    page = browser.new_page()
    page.set_content(handout_page(course, everything, blocks))
    return page


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_every_docstring_is_printed_whole(page, everything, paper):
    printed = "".join(
        each.extract_text() for each in PdfReader(BytesIO(page.pdf(format=paper))).pages
    )
    printed = re.sub(r"\s", "", printed)
    functions = ast.parse(everything.staff[everything.reference]).body
    docstrings = [
        ast.get_docstring(f) for f in functions if getattr(f, "name", "") in everything.functions
    ]
    assert len(docstrings) == len(everything.functions)
    assert [text for text in docstrings if re.sub(r"\s", "", text) not in printed] == []


def test_a_phone_scrolls_nothing_sideways(page):
    page.set_viewport_size({"width": 360, "height": 700})
    wide = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"
    assert page.eval_on_selector_all("html, pre, table, .math.block", wide) == []


def test_it_has_contents_and_each_questions_total(page):
    links = page.locator("nav a")
    assert links.all_inner_texts() == page.locator("h2").all_inner_texts()
    assert page.inner_text(links.last.get_attribute("href")) == "Submitting"
    assert page.inner_text("tr:has-text('value_iteration') >> nth=0 >> td >> nth=1") == "5"


def test_mathematics_is_drawn_with_the_pages_own_font(page):
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    symbols = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": "mi, mo, mn"})[
        "nodeIds"
    ]
    used = [
        f
        for n in symbols
        for f in tools.send("CSS.getPlatformFontsForNode", {"nodeId": n})["fonts"]
    ]
    assert {font["isCustomFont"] for font in used} == {True}
