"""The handout as one HTML page that needs no network: MathML, and the reference's figures."""

import ast
import base64
import importlib
import io
from pathlib import Path
from typing import Any

from jinja2 import Template
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.authoring.course import Course
from autograder.errors import InputError
from autograder.judge.suite.model import Suite
from autograder.publish.handout import Block, as_markdown

FIGURE = Markup('<figure>{}<img alt="{}" src="data:image/png;base64,{}"></figure>')


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")


def handout_page(course: Course, suite: Suite, blocks: list[Block]) -> str:
    markdown = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=_mathml)
    parts = []
    with course.importable():
        reference = importlib.import_module(f"solutions.{suite.module}")
        names = {function: getattr(reference, function) for function in suite.functions}
        for block in blocks:
            picture = _run(block, names) if block.kind in ("setup", "figure") else None
            if picture:
                caption = Markup(markdown.render(block.caption))
                parts.append(FIGURE.format(caption, caption.striptags(), picture))
            else:
                parts.append(Markup(markdown.render(as_markdown(block))))
    page = Template(Path(__file__).with_name("handout.html").read_text("utf-8"), autoescape=True)
    return str(page.render(title=suite.title, parts=parts))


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
