"""The handout as one HTML page that needs no network: MathML, and the reference's figures."""

import ast
import base64
import importlib
import io
import re
from pathlib import Path
from typing import Any

from jinja2 import Template
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.authoring.course import Course
from autograder.classroom.output.mathematics import font_rules, mathml
from autograder.errors import InputError
from autograder.judge.submission.program import module_name
from autograder.judge.suite.model import Suite
from autograder.publish.handout import Block, as_markdown

FIGURE = Markup('<figure>{}<img alt="{}" src="data:image/png;base64,{}"></figure>')


def handout_page(course: Course, suite: Suite, blocks: list[Block]) -> str:
    markdown = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=mathml)
    markdown.add_render_rule("fence", _code_lines)
    parts = []
    with course.importable():
        reference = importlib.import_module(module_name(suite.reference))
        names = {function: getattr(reference, function) for function in suite.functions}
        for block in blocks:
            picture = _run(block, names) if block.kind in ("setup", "figure") else None
            if picture:
                caption = Markup(markdown.render(block.caption))
                parts.append(FIGURE.format(caption, caption.striptags(), picture))
            else:
                parts.append(Markup(markdown.render(as_markdown(block))))
    page = Template(Path(__file__).with_name("handout.html").read_text("utf-8"), autoescape=True)
    title, *rest = parts
    body, contents = _with_anchors("".join(rest))
    font = Markup(font_rules(body))
    return str(page.render(title=suite.title, top=title, contents=contents, body=body, font=font))


def _code_lines(renderer: object, tokens: list[Token], index: int, *_: object) -> str:
    """Each line is an element, so that a long one can wrap under its own indent."""
    line = Markup('<span style="--indent: {}ch">{}\n</span>')
    lines = tokens[index].content.splitlines()
    spans = (line.format(len(text) - len(text.lstrip()), text) for text in lines)
    return f"<pre><code>{''.join(spans)}</code></pre>\n"


def _with_anchors(body: str) -> tuple[Markup, list[Markup]]:
    """The body with an id on each section's heading, and those headings."""
    headings: list[Markup] = []

    def anchored(heading: re.Match[str]) -> str:
        headings.append(Markup(heading[1]))
        return f'<h2 id="section-{len(headings)}">{heading[1]}</h2>'

    return Markup(re.sub(r"<h2>(.*?)</h2>", anchored, body)), headings


def _run(block: Block, names: dict[str, Any]) -> str | None:
    """Runs a cell, and gives a figure's picture in base 64."""
    try:
        if block.kind == "setup":
            exec(block.text, names)
            return None
        *steps, last = map(ast.unparse, ast.parse(block.text).body)
        exec("\n".join(steps), names)
        eval(last, names).savefig(png := io.BytesIO(), format="png", dpi=130)
    except Exception as error:
        opening = block.text.partition("\n")[0]
        raise InputError(
            f"In assignment/, the {block.kind} that starts `{opening}` raised {error!r}. Fix it."
        ) from None
    return base64.b64encode(png.getvalue()).decode()
