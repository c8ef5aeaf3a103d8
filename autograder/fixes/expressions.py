"""The edits of an expression that a pattern can't say. Each yields what the site might become."""

import ast
import builtins
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import combinations, permutations

import numpy as np

from autograder.fixes.sites import Site, number_in

LOOK_ALIKES = (
    ("max", "min", "sum", "mean"),
    ("argmax", "argmin"),
    ("argmax", "max"),
    ("maximum", "minimum"),
    ("any", "all"),
    ("floor", "ceil", "round"),
    ("int", "float", "round"),
    ("zeros", "ones"),
    ("empty", "zeros"),
    ("asarray", "array"),
    ("append", "extend"),
    ("lower", "upper"),
    ("keys", "values", "items"),
    ("strip", "lstrip", "rstrip"),
    ("isalpha", "isalnum", "isdigit"),
    ("sorted", "list", "set"),
)
ATTRIBUTES = sorted({name for each in (np.ndarray, list, dict, str, set) for name in dir(each)})


def limit(site: Site) -> Iterator[str]:
    """A tolerance is made tiny, and a cap or a sentinel is made endless."""
    if (value := number_in(site.node)) is None or number_in(site.above or site.node) is not None:
        return
    if 0 < value <= 0.1:
        yield from ("1e-10", "1e-13")
    elif value >= 10:
        yield from ("10**9", 'float("inf")')
    elif value <= 0 and isinstance(site.above, ast.List | ast.Tuple | ast.Call | ast.keyword):
        yield '-float("inf")'


def nearby_number(site: Site) -> Iterator[str]:
    if (value := number_in(site.node)) is not None and number_in(site.above or site.node) is None:
        near = [value + 1, value - 1, -value] if abs(value) < 1000 and value % 1 == 0 else []
        yield from map(repr, [*near, 0, 1, *[float(value)] * isinstance(value, int)])


def look_alike(site: Site) -> Iterator[str]:
    if isinstance(site.node, ast.Name | ast.Attribute) and site.text not in site.names:
        owner, dot, name = site.text.rpartition(".")
        for group in (group for group in LOOK_ALIKES if name in group):
            yield from (owner + dot + other for other in group)


def respelt(site: Site) -> Iterator[str]:
    context = site.source.context
    match site.node:
        case ast.Name(name, ast.Load()):
            known = [*site.names, *context.global_names, *dir(builtins)]
            if name not in known:
                yield from get_close_matches(name, known, 4, 0.5)
                yield from [f"np.{name}"] * hasattr(np, name)
                yield from site.names
        case ast.Attribute(owner, name) if site.line in context.crash_lines:
            of_numpy = site.source.of(owner) == "np"
            known = dir(np) if of_numpy else [*ATTRIBUTES, *re.findall(r"\w+", site.source.text)]
            for other in get_close_matches(name, sorted(set(known) - {name}), 3, 0.7):
                yield site.text.removesuffix(name) + other


def other_variable(site: Site) -> Iterator[str]:
    """Only one that holds the same kind of value."""
    if isinstance(site.node, ast.Name | ast.Attribute) and site.text in site.names:
        kinds = site.kinds(site.text)
        yield from site.holding(*kinds) if kinds else site.names


def other_array(site: Site) -> Iterator[str]:
    """As the old values for the new. It is likelier than a swap of any two variables."""
    if isinstance(site.node, ast.Name) and any("array" in kind for kind in site.kinds(site.text)):
        yield from other_variable(site)


def any_variable(site: Site) -> Iterator[str]:
    """As the text for its list of words."""
    if isinstance(site.node, ast.Name) and site.kinds(site.text) & {"str", "dict", "set", "array1"}:
        yield from site.holding("str", "dict", "set", "array1")


def _listed(site: Site) -> list[ast.expr]:
    match site.node:
        case ast.Call(args=parts) | ast.Tuple(parts) | ast.List(parts) | ast.BoolOp(values=parts):
            return parts
        case ast.Subscript(ast.Subscript(ast.Subscript(slice=first), second), third):
            return [first, second, third]
        case ast.Subscript(ast.Subscript(slice=first), second):
            return [first, second]
        case ast.IfExp(body=first, orelse=second):
            return [first, second]
    return []


def reordered(site: Site) -> Iterator[str]:
    """Arguments, indices, results or conditions."""
    parts = _listed(site)
    count, start = len(parts), site.source.span(site.node)[0]
    orders = list(permutations(parts)) if count <= 3 else []
    for one, other in combinations(range(count) if 3 < count < 7 else (), 2):
        swapped = list(parts)
        swapped[one], swapped[other] = parts[other], parts[one]
        orders.append(tuple(swapped))
    for order in orders[count <= 3 :]:
        text = site.text
        for place, part in reversed(list(zip(parts, order, strict=True))):
            low, high = (offset - start for offset in site.source.span(place))
            text = text[:low] + site.source.of(part) + text[high:]
        yield text


def other_subscripts(site: Site) -> Iterator[str]:
    """Two letters swapped, in one operand of `np.einsum`."""
    if isinstance(site.node, ast.Constant) and "->" in str(site.node.value):
        text = site.text
        for operand in re.finditer("[a-zA-Z]+", text):
            for i, j in combinations(range(*operand.span())[:5], 2):
                yield text[:i] + text[j] + text[i + 1 : j] + text[i] + text[j + 1 :]


def part_left_out(site: Site) -> Iterator[str]:
    """An argument, an entry, a result or a condition."""
    of = site.source.of
    match site.node:
        case ast.Call(function, given, named):
            parts, form, joint = [*map(of, given), *map(of, named)], (f"{of(function)}(", ")"), ", "
        case ast.Tuple(entries, ast.Load()) if site.role != "slice":
            parts, form, joint = list(map(of, entries)), ("(", ")"), ", "
        case ast.List(entries, ast.Load()):
            parts, form, joint = list(map(of, entries)), ("[", "]"), ", "
        case ast.BoolOp(operator, values):
            parts = [f"({of(v)})" if isinstance(v, ast.BoolOp) else of(v) for v in values]
            form, joint = ("", ""), f" {type(operator).__name__.lower()} "
        case _:
            return
    for index in range(len(parts) if len(parts) > 1 or form[0] == "[" or "split" in form[0] else 0):
        yield joint.join(parts[:index] + parts[index + 1 :]).join(form)


def unwrapped(site: Site) -> Iterator[str]:
    """`round(x, 4)` and `x.round(4)` become `x`."""
    if isinstance(call := site.node, ast.Call) and not isinstance(site.above, ast.Expr):
        owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
        parts = map(site.source.of, [*owner, *call.args[:2]])
        yield from (part for part in parts if part != "np")


def result_added(site: Site) -> Iterator[str]:
    if isinstance(site.above, ast.Return):
        entries = site.node.elts if isinstance(site.node, ast.Tuple) else [site.node]
        parts = list(map(site.source.of, entries))
        for name in (name for name in site.names if name not in parts):
            for index in range(len(parts), -1, -1):
                yield ", ".join([*parts[:index], name, *parts[index:]])
        yield ", ".join([*parts, "[]"])


def other_comparison(site: Site) -> Iterator[str]:
    if isinstance(node := site.node, ast.Compare):
        start, operands = site.source.span(node)[0], [node.left, *node.comparators]
        for left, right in zip(operands, operands[1:], strict=False):  # noqa: RUF007
            low, high = site.source.span(left)[1] - start, site.source.span(right)[0] - start
            for sign in ("<", "<=", ">", ">=", "==", "!="):
                between = re.sub(r"[<>=!]+|\bis( not)?\b", sign, site.text[low:high])
                yield site.text[:low] + between + site.text[high:]
