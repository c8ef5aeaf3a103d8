"""Rendering a template as one self-contained HTML page, in which student text stays text."""

import base64
import hashlib
from functools import cache, lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from autograder.classroom.output.safe_markdown import as_typed

_JINJA = Environment(
    loader=PackageLoader("autograder.classroom.output"),
    autoescape=select_autoescape(disabled_extensions=["txt"], default=True),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_JINJA.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def render(template: str, **values: object) -> str:
    html = _JINJA.get_template(template).render(values)
    # A lone surrogate can't be saved as UTF-8. Its escape reads well in HTML and is valid in JSON.
    return html.encode("utf-8", "backslashreplace").decode()


@lru_cache(maxsize=1024)
def _points(points: float | None) -> str:
    return "–" if points is None else f"{round(points, 2):g}"


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@lru_cache(maxsize=8)
def _csp_hash(source: str) -> str:
    """What lets a Content-Security-Policy allow this stylesheet or script and no other."""
    digest = hashlib.sha256(source.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


_JINJA.filters.update(
    points=_points, plural=_plural, inline=cache(render), csp_hash=_csp_hash, as_typed=as_typed
)
