"""A student's Markdown and mathematics as HTML that can run, load and link to nothing."""

import html
import re
from functools import lru_cache
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.classroom.output.mathematics import mathml

MAX_TEXT, MAX_FORMULA = 50_000, 5_000  # Characters. Anything longer is shown as it was typed.
_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
# A macro or a repeat count can make a short formula take for ever.
_EXPANDING = re.compile(r"\\(def|let|(re)?new(command|environment)|Declare)|\*\s*\{\s*\d{3}")
_BRACKETS = re.compile(
    r"""(`{1,4}).*?\1  # Code is left alone.
      | (?<!\\) \\\( (?P<inline> (?:(?!\\\().)+? ) \\\)
      | (?<!\\) \\\[ (?P<block> (?:(?!(?<!\\)\\\[).)+? ) \\\]""",
    re.DOTALL | re.VERBOSE,
)
_HTML = "p br hr h1 h2 h3 h4 h5 h6 em strong code pre blockquote ul ol li div span img"
_TABLES = "table thead tbody tr th td"
_MATHML = (
    "math mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot mover munder "
    "munderover mtable mtr mtd mstyle mpadded mphantom menclose"
)
_MATH_ATTRIBUTES = (
    "display displaystyle mathvariant stretchy fence form accent movablelimits minsize maxsize "
    "lspace rspace linethickness columnalign scriptlevel"
)
_ATTRIBUTES = {
    "*": {*_MATH_ATTRIBUTES.split()},
    "mspace": {"width"},
    "img": {"src"},
    "ol": {"start"},
}


def safe_html(markdown: str) -> str:
    if len(typed := as_typed(markdown)) > MAX_TEXT:
        return f"<pre>{html.escape(typed)}</pre>"
    return nh3.clean(
        _MARKDOWN.render(_BRACKETS.sub(_as_dollars, markdown)).encode(errors="replace").decode(),
        tags={*f"{_HTML} {_TABLES} {_MATHML}".split()},
        attributes=_ATTRIBUTES,
        url_schemes={"data"},
    )


def as_typed(markdown: str) -> str:
    return _PICTURE.sub("a picture", markdown)


def _as_dollars(found: re.Match[str]) -> str:
    """LaTeX's other way to mark a formula, which Markdown would take for plain brackets."""
    if found["inline"]:
        return f"${found['inline']}$"
    return f"$${found['block']}$$" if found["block"] else found[0]


@lru_cache(maxsize=4096)
def _formula(latex: str, display: bool) -> str:
    if len(latex) <= MAX_FORMULA and not _EXPANDING.search(latex):
        try:
            # The library lines up `align`, but takes `aligned` for a word.
            return mathml(re.sub(r"\{align(ed)?\}", "{align*}", latex), {"display_mode": display})
        except Exception:  # It has no common class for its errors.
            pass
    return f"<code>{html.escape(latex)}</code>"


def _picture(renderer: object, tokens: list[Token], index: int, *_: object) -> str:
    source = str(tokens[index].attrs["src"])
    if _PICTURE.fullmatch(source):
        return f'<img src="{source}">'
    return f"<strong>[A picture that isn't shown here: {html.escape(source[:200])}]</strong>"


def _dollars(latex: str, options: dict[str, Any]) -> str:
    return _formula(latex, options["display_mode"])


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["link", "autolink", "reference"])  # So that the address shows, as text.
    .use(
        dollarmath_plugin,
        renderer=_dollars,
        double_inline=True,
        allow_labels=False,
        allow_blank_lines=False,
    )
    .use(amsmath_plugin, renderer=lambda latex: _formula(latex, True))
)
_MARKDOWN.add_render_rule("image", _picture)
