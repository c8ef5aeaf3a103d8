"""The table of edits. None of them knows the homework. `patterns.py` says how to read a pattern."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches

from autograder.fixes import expressions, statements, syntax
from autograder.fixes.code import Edit, Odds, Splice, words_in
from autograder.fixes.patterns import Rewrite
from autograder.fixes.sites import Context, Site, Source, number_in
from autograder.fixes.statements import Change

LIKELY, POSSIBLE, LONG_SHOT = Odds
LIMIT = "a limit"
Maker = Callable[[Site], Iterable[str | Change]]


def is_kept(site: Site) -> bool:
    """A list, a dict or an array that is assigned, appended or put in a list."""
    appended = isinstance(site.above, ast.Call) and site.parent and ".append(" in site.parent.text
    stored = appended or isinstance(site.above, ast.Assign | ast.List | ast.Tuple | ast.IfExp)
    return bool(stored) and site.text in site.holding("array", "dict", "set")


def is_compared(site: Site) -> bool:
    """The first value of a variable that later takes part in a comparison, `max` or `min`."""
    match [each.node for each in site.ancestors[:2]]:
        case [ast.Assign([target, *_]), _] if site.role == "value":
            pass
        case [ast.Tuple(values), ast.Assign([ast.Tuple(targets)])] if len(values) == len(targets):
            target = dict(zip(map(id, values), targets, strict=True))[id(site.node)]
        case _:
            return False
    name = re.escape(site.source.of(target))
    later = site.source.text[site.source.span(site.node)[1] :]
    return bool(re.search(rf"([<>]|max|min).*(?<!\w){name}(?!\w)|(?<!\w){name}\s*[<>]", later))


def is_number(site: Site) -> bool:
    return number_in(site.node) is not None and number_in(site.above or site.node) is None


def is_count(site: Site) -> bool:
    """An index, a bound or a length."""
    counted = (
        isinstance(site.above, ast.Call) and site.parent and site.parent.text.startswith("range(")
    )
    place = counted or site.role in ("slice", "lower", "upper") or site.text.startswith("len(")
    return bool(place or site.text in site.optional) and not isinstance(site.node, ast.Slice)


def is_formula(site: Site) -> bool:
    """A whole product or sum, or a term of a sum."""
    in_product = isinstance(site.above, ast.BinOp) and isinstance(site.above.op, ast.Mult)
    is_term = isinstance(site.above, ast.BinOp | ast.AugAssign) and not in_product
    is_dot = isinstance(site.node, ast.Call) and re.match(r"[^(]*(dot|sum)\(", site.text)
    is_operand = is_term and isinstance(site.node, ast.Subscript | ast.Call | ast.Name)
    return bool((isinstance(site.node, ast.BinOp) and not in_product) or is_operand or is_dot)


def is_matrix(site: Site) -> bool:
    is_array = isinstance(site.node, ast.Subscript) or site.text in site.holding("array2")
    if not is_array or not site.parent or not isinstance(site.above, ast.BinOp | ast.Call):
        return False
    return bool(re.search(r"@|dot\(|solve\(|inv\(", site.source.lines[site.line - 1]))


def is_text(site: Site) -> bool:
    return "str" in site.kinds(site.text)


def joins_sequences(site: Site) -> bool:
    return any(site.kinds(word) & {"str", "array1"} for word in words_in(site.text)[:1])


def is_whole_value(site: Site) -> bool:
    return (
        site.role == "iter"
        or isinstance(site.above, ast.Return)
        or (
            site.role == "value"
            and isinstance(site.above, ast.Assign)
            and isinstance(site.node, ast.Name)
        )
    )


def crashes(site: Site) -> bool:
    return site.line in site.source.context.crash_lines


def is_test(site: Site) -> bool:
    return site.role == "test"


def in_loop(site: Site) -> bool:
    return site.in_loop


def outside_loops(site: Site) -> bool:
    return not site.in_loop


# fmt: off
TABLE: list[tuple[str, Odds, Maker]] = [
    ("a misspelt name",       LIKELY,    expressions.respelt),
    ("a missing return",      LIKELY,    statements.return_added),
    ("a missing argument",    LIKELY,    statements.argument_passed),
    (LIMIT,                   LIKELY,    expressions.limit),
    ("a starting value",      LIKELY,    Rewrite("A", '-float("inf")', 'float("inf")', where=is_compared)),
    ("a starting value",      LIKELY,    Rewrite("np.zeros(A)", "np.full(A, -np.inf)")),
    ("a shared default",      LIKELY,    statements.default_made_anew),
    ("a missing copy",        LIKELY,    Rewrite("X", "X.copy()", where=is_kept)),
    ("a missing copy",        LIKELY,    Rewrite("X[:]", "X.copy()")),
    ("a missing copy",        LIKELY,    statements.argument_copied),
    ("a shared row",          LIKELY,    Rewrite("[A] * B", "[A for _ in range(B)]")),
    ("a running total",       LIKELY,    Rewrite("A = B", "A += B", where=in_loop)),
    ("a running maximum",     LIKELY,    Rewrite("X = A", "X = max(X, A)", where=in_loop)),
    ("a running maximum",     LIKELY,    Rewrite("X += A", "X = max(X, A)")),
    ("a running maximum",     LIKELY,    Rewrite("X = X + A", "X = max(X, A)")),
    ("a running total",       LIKELY,    Rewrite("A = +B", "A += B")),
    ("a running total",       LIKELY,    Rewrite("A = -B", "A -= B", where=in_loop)),
    ("a missing abs",         LIKELY,    Rewrite("A - B", "abs(A - B)")),
    ("a misplaced abs",       LIKELY,    Rewrite("A(np.max(B))", "np.max(A(B))")),
    ("a misplaced abs",       LIKELY,    Rewrite("A(max(B))", "max(A(B))")),
    ("a misplaced abs",       LIKELY,    Rewrite("abs(A.max())", "abs(A).max()")),
    ("a misplaced abs",       LIKELY,    Rewrite("np.abs(A.max())", "np.abs(A).max()")),
    ("another norm",          LIKELY,    Rewrite("np.linalg.norm(A)", "np.abs(A).max()")),
    ("another norm",          LIKELY,    Rewrite("norm(A)", "abs(A).max()")),
    ("another norm",          LIKELY,    Rewrite("np.linalg.norm(A, B)", "np.abs(A).max()")),
    ("another norm",          LIKELY,    Rewrite("np.linalg.norm(A, ord=B)", "np.abs(A).max()")),
    ("a missing reset",       LIKELY,    statements.started_before_loop),
    ("a loose comparison",    LIKELY,    Rewrite("np.allclose(A, B)", "np.allclose(A, B, rtol=0, atol=1e-11)")),
    ("a loose comparison",    LIKELY,    Rewrite("np.allclose(A, B, atol=C)", "np.allclose(A, B, rtol=0, atol=C)")),
    ("comparing arrays",      LIKELY,    Rewrite("A.all() == B.all()", "np.array_equal(A, B)")),
    ("comparing arrays",      LIKELY,    Rewrite("A.any() == B.any()", "np.array_equal(A, B)")),
    ("an expectation",        LIKELY,    Rewrite("A[np.argmax(B)]", "B @ A")),
    ("an expectation",        LIKELY,    Rewrite("A[B.argmax()]", "B @ A")),
    ("an expectation",        LIKELY,    Rewrite("A[B.argmax(axis=C)]", "B @ A")),
    ("an expectation",        LIKELY,    Rewrite("np.mean(A[B > 0])", "B @ A")),
    ("an expectation",        LIKELY,    Rewrite("A[B > 0].mean()", "B @ A")),
    ("a missing raise",       LIKELY,    Rewrite("return A(B)", "raise A(B)")),
    ("a missing raise",       LIKELY,    Rewrite("return A", "raise ERROR")),
    ("a missing raise",       LIKELY,    Rewrite("raise A", "raise ERROR")),
    ("a missing raise",       LIKELY,    Rewrite("assert A", "if not A:\n    raise ERROR")),
    ("a missing raise",       LIKELY,    Rewrite("assert A, B", "if not A:\n    raise ERROR(B)")),
    ("a look-alike",          LIKELY,    expressions.look_alike),
    ("a comparison",          LIKELY,    expressions.other_comparison),
    ("a second array",        LIKELY,    statements.second_array),
    ("a missing default",     LIKELY,    statements.default_supplied),
    ("a form of input",       LIKELY,    statements.indices_encoded),
    ("a form of result",      LIKELY,    statements.result_converted),
    ("a random choice",       LIKELY,    Rewrite("np.random.choice(A)", "A[0]")),
    ("a random choice",       LIKELY,    Rewrite("random.choice(A)", "A[0]")),
    ("whole numbers",         LIKELY,    Rewrite("np.zeros_like(A)", "np.zeros_like(A, dtype=float)")),
    ("whole numbers",         LIKELY,    Rewrite("np.array(A)", "np.array(A, dtype=float)")),
    ("a missing key",         LIKELY,    Rewrite("X[A] += B", "X[A] = X.get(A, 0) + B", where=crashes)),
    ("a missing key",         LIKELY,    Rewrite("X[A]", "X.get(A, 0)", where=crashes)),
    ("a result too soon",     LIKELY,    statements.else_after_loop),
    ("a missing step",        LIKELY,    statements.counter_advanced),
    ("an ignored argument",   LIKELY,    Rewrite("X = A", "X = A if OPTIONAL is None else OPTIONAL", where=outside_loops)),

    ("a missing weight",      POSSIBLE,  Rewrite("A += B", "A += ENTRY * B")),
    ("a part too many",       POSSIBLE,  expressions.part_left_out),
    ("a call too many",       POSSIBLE,  expressions.unwrapped),
    ("a slice too many",      POSSIBLE,  Rewrite("A[B:]", "A")),
    ("a slice too many",      POSSIBLE,  Rewrite("A[:B]", "A")),
    ("a slice too many",      POSSIBLE,  Rewrite("A[::-1]", "A")),
    ("a slice too many",      POSSIBLE,  Rewrite("A[:, None]", "A")),
    ("a form of result",      POSSIBLE,  Rewrite("np.eye(A)[B]", "B")),
    ("a starting value",      POSSIBLE,  Rewrite("X = A", "X = 0 * A", where=outside_loops)),
    ("a missing result",      POSSIBLE,  expressions.result_added),
    ("the order",             POSSIBLE,  expressions.reordered),
    ("the order",             POSSIBLE,  expressions.other_subscripts),
    ("the order",             POSSIBLE,  Rewrite("A @ B", "B @ A")),
    ("the order",             POSSIBLE,  Rewrite("A + B", "B + A", where=joins_sequences)),
    ("the order",             POSSIBLE,  Rewrite("X += A", "X = A + X", where=joins_sequences)),
    ("the other end",         POSSIBLE,  Rewrite("A[B + 1:]", "A[:B]")),
    ("the other end",         POSSIBLE,  Rewrite("A[B:]", "A[:B]")),
    ("the other end",         POSSIBLE,  Rewrite("A[:B]", "A[B:]")),
    ("the other end",         POSSIBLE,  Rewrite("A[0]", "A[-1]")),
    ("the other end",         POSSIBLE,  Rewrite("A[1]", "A[-2]")),
    ("the other end",         POSSIBLE,  Rewrite("A[-1]", "A[0]")),
    ("a transpose",           POSSIBLE,  Rewrite("A", "A.T", where=is_matrix)),
    ("a transpose",           POSSIBLE,  Rewrite("A.T", "A")),
    ("a fixed number",        POSSIBLE,  Rewrite("A", "PARAMETER", where=is_number)),
    ("a result",              POSSIBLE,  Rewrite("return A", 'return float("inf")', "return not A", "return -A")),
    ("a statement too many",  POSSIBLE,  statements.deleted),
    ("a misplaced statement", POSSIBLE,  statements.moved),
    ("another array",         POSSIBLE,  expressions.other_array),
    ("another array",         POSSIBLE,  statements.replaced_throughout),
    ("an ignored argument",   POSSIBLE,  Rewrite("A", "A or len(LIST) == OPTIONAL", where=is_test)),
    ("a change in place",     POSSIBLE,  Rewrite("A += B", "A = A + B", "A = B", "A -= B")),
    ("a change in place",     POSSIBLE,  Rewrite("A *= B", "A = A * B", "A += B")),
    ("a change in place",     POSSIBLE,  Rewrite("A -= B", "A = A - B", "A += B")),
    ("a change in place",     POSSIBLE,  Rewrite("A /= B", "A = A / B", "A //= B")),
    ("a change in place",     POSSIBLE,  Rewrite("X.sort()", "X = sorted(X)", "sorted(X)")),
    ("a lost result",         POSSIBLE,  statements.result_kept),
    ("a missing first entry", POSSIBLE,  Rewrite("X = []", "X = [LIST.copy()]", "X = [0]")),
    ("a missing call",        POSSIBLE,  Rewrite("X", "X.lower()", "X.strip()", where=is_text)),
    ("a missing call",        POSSIBLE,  Rewrite("A", "sorted(A)", "list(A)", "abs(A)", where=is_whole_value)),
    ("a missing call",        POSSIBLE,  Rewrite("list(A)", "list(set(A))")),
    ("a missing call",        POSSIBLE,  Rewrite("sorted(A)", "sorted(set(A))")),
    ("the order",             POSSIBLE,  Rewrite("sorted(A)", "sorted(A, reverse=True)")),
    ("the order",             POSSIBLE,  Rewrite("sorted(A, key=B)", "sorted(A, key=B, reverse=True)")),
    ("logic",                 POSSIBLE,  Rewrite("A in B", "A not in B")),
    ("logic",                 POSSIBLE,  Rewrite("A not in B", "A in B")),
    ("logic",                 POSSIBLE,  statements.other_branching),
    ("a running test",        POSSIBLE,  Rewrite("X = A", "X = X and A", "X = X or A", where=in_loop)),
    ("a bracket",             POSSIBLE,  Rewrite("A * (B + C)", "B + A * C", "A * B + C")),
    ("a bracket",             POSSIBLE,  Rewrite("A * B * (C + D)", "A * (C + B * D)", "B * (C + A * D)")),
    ("a bracket",             POSSIBLE,  Rewrite("A + B * C", "B * (A + C)", "(A + B) * C")),
    ("a bracket",             POSSIBLE,  Rewrite("A + B * C * D", "B * (A + C * D)", "C * (A + B * D)")),
    ("a bracket",             POSSIBLE,  Rewrite("A + B / C", "(A + B) / C")),
    ("a bracket",             POSSIBLE,  Rewrite("A - B / C", "(A - B) / C")),
    ("a bracket",             POSSIBLE,  Rewrite("A / B - C", "A / (B - C)")),
    ("a bracket",             POSSIBLE,  Rewrite("A * B - C", "A * (B - C)")),
    ("upside down",           POSSIBLE,  Rewrite("A * B / C", "A * C / B")),
    ("an operator",           POSSIBLE,  Rewrite("A + B", "A - B", "A * B", "A", "B")),
    ("an operator",           POSSIBLE,  Rewrite("A - B", "A + B", "B - A", "A")),
    ("an operator",           POSSIBLE,  Rewrite("A * B", "A / B", "A + B", "A @ B", "A ** B", "A", "B")),
    ("an operator",           POSSIBLE,  Rewrite("A / B", "A * B", "A // B", "B / A", "A")),
    ("an operator",           POSSIBLE,  Rewrite("A // B", "A / B", "A % B")),
    ("an operator",           POSSIBLE,  Rewrite("A % B", "A // B")),
    ("an operator",           POSSIBLE,  Rewrite("A ** B", "A * B", "A")),
    ("an operator",           POSSIBLE,  Rewrite("A ^ B", "A ** B")),
    ("an operator",           POSSIBLE,  Rewrite("-A", "A")),
    ("logic",                 POSSIBLE,  Rewrite("A and B", "A or B")),
    ("logic",                 POSSIBLE,  Rewrite("A or B", "A and B")),
    ("logic",                 POSSIBLE,  Rewrite("not A", "A")),
    ("logic",                 POSSIBLE,  Rewrite("True", "False")),
    ("logic",                 POSSIBLE,  Rewrite("False", "True")),
    ("logic",                 POSSIBLE,  Rewrite("break", "continue")),
    ("logic",                 POSSIBLE,  Rewrite("continue", "break")),
    ("off by one",            POSSIBLE,  expressions.nearby_number),
    ("off by one",            POSSIBLE,  Rewrite("A", "A + 1", "A - 1", where=is_count)),
    ("a missing term",        POSSIBLE,  Rewrite("A", "ENTRY + A", where=is_formula)),
    ("a missing term",        POSSIBLE,  Rewrite("A = 0", "A = ENTRY", where=in_loop)),
    ("another variable",      POSSIBLE,  expressions.other_variable),
    ("a missing statement",   POSSIBLE,  statements.done_again),
    ("a missing guard",       POSSIBLE,  statements.guard),

    ("a missing factor",      LONG_SHOT, Rewrite("A", "SCALAR * A", "A / SCALAR", "ENTRY * A", where=is_formula)),
    ("a missing factor",      LONG_SHOT, Rewrite("A += B", "A += FLOAT * B")),
    ("the order",             LONG_SHOT, Rewrite("A", "A[::-1]", where=is_whole_value)),
    ("another variable",      LONG_SHOT, expressions.any_variable),
    ("logic",                 LONG_SHOT, statements.repeated),
    ("logic",                 LONG_SHOT, Rewrite("A", "not A", where=is_test)),
]
# fmt: on
# Like new lines, these can make up for a fault elsewhere, so a plainer edit is preferred.
ADDITIONS = ("an ignored argument", "a missing call", "a missing first entry")
RANKS = {name: rank for rank, (name, _, _) in reversed(list(enumerate(TABLE)))}


def edits_of(piece: int, text: str, context: Context) -> Iterator[Edit]:
    if syntax.error_in(text):
        for line, splices in syntax.repairs(text):
            yield Edit("a syntax error", LIKELY, piece, line, tuple(splices))
        return
    with warnings.catch_warnings(action="ignore"):
        source = Source(text, context)
    sites = list(source.sites())
    seen: set[tuple[Splice, ...]] = set()
    for name, odds, make in TABLE:
        for site in (s for s in sites if not isinstance(make, Rewrite) or make.may_fit(s.node)):
            for made in make(site):
                line, splices = (site.line, [site.becomes(made)]) if isinstance(made, str) else made
                changes = tuple(s for s in splices if text[s.start : s.end] != s.text)
                if changes and changes not in seen and line:
                    seen.add(changes)
                    growth = sum(
                        s.text.count("\n") - text.count("\n", s.start, s.end) for s in changes
                    )
                    adds_logic = growth > 0 or name in ADDITIONS
                    yield Edit(name, odds, piece, line, changes, adds_logic)


def renamed(piece: int, text: str, function: str) -> Iterator[Edit]:
    """For a graded function that is missing, because its `def` is misspelt."""
    header = re.search(r"^def +(\w+)", text, re.MULTILINE)
    if header and get_close_matches(header[1].lower(), [function.lower()], 1, 0.8):
        uses = re.finditer(rf"\b{header[1]}\b", text)
        line = text.count("\n", 0, header.start()) + 1
        splices = tuple(Splice(*use.span(), function) for use in uses)
        yield Edit("a misspelt name", LIKELY, piece, line, splices)
