"""Rendering a template as one self-contained HTML page, in which student text stays text."""

import base64
import hashlib
from functools import cache, lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(template: str, **values: object) -> str:
    html = _environment().get_template(template).render(values)
    # A lone surrogate can't be saved as UTF-8. Its escape reads well in HTML and is valid in JSON.
    return html.encode("utf-8", "backslashreplace").decode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("autograder.classroom"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(points=_points, plural=_plural, inline=_inline, csp_hash=_csp_hash)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


@lru_cache(maxsize=1024)
def _points(points: float) -> str:
    return f"{round(points, 2):g}"


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@cache
def _inline(name: str) -> str:
    """The text of one of our own stylesheets or scripts."""
    return _environment().get_template(name).render()


@cache
def _csp_hash(source: str) -> str:
    """What lets a Content-Security-Policy allow this stylesheet or script and no other."""
    digest = hashlib.sha256(source.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"
