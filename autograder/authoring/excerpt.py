"""Cutting a module down to the functions that are needed, so that a child loads it quickly."""

import ast
import re
from functools import lru_cache


@lru_cache(maxsize=8)
def _pieces(source: str) -> list[tuple[str | None, str]]:
    """Each top-level statement's text, with its name if it is a plain function."""
    lines, pieces, start = source.split("\n"), [], 0
    for node in ast.parse(source).body:
        plain = isinstance(node, ast.FunctionDef) and not node.decorator_list
        text = "".join(f"{line}\n" for line in lines[start : node.end_lineno])
        pieces.append((getattr(node, "name", None) if plain else None, text))
        start = node.end_lineno or start
    return pieces


def excerpt(source: str, user: str) -> str:
    """`source` without the functions that the text `user` can't reach. Line numbers are kept."""
    pieces, words, known = _pieces(source), {None, *re.findall(r"\w+", user)}, 0
    while len(words) > known:
        known = len(words)
        words.update(re.findall(r"\w+", "".join(text for name, text in pieces if name in words)))
    return "".join(text if name in words else "\n" * text.count("\n") for name, text in pieces)
