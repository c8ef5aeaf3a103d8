"""The edits that move, add or tie together statements. Each yields a line and its splices."""

import ast
import textwrap
from collections.abc import Iterator

from autograder.fixes.code import Splice
from autograder.fixes.sites import LOOPS, Site, Source, parameters_of

Change = tuple[int, list[Splice]]
SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Break, ast.Continue, ast.Return, ast.Raise)
EARLY_RESULTS = ('float("inf")', "0", "1", "None", "[]", '""', "True", "False")


def _rows(source: Source, node: ast.stmt) -> tuple[int, int]:
    """Its whole lines, without the last line end."""
    return source.starts[node.lineno], source.starts[(node.end_lineno or 0) + 1] - 1


def _moved(site: Site, beside: ast.stmt, after: bool) -> Change:
    """Puts a statement before or after another, and as deep as that one."""
    source = site.source
    assert isinstance(site.node, ast.stmt)
    start, end = _rows(source, site.node)
    indent = source.lines[beside.lineno - 1][: beside.col_offset]
    text = textwrap.indent(textwrap.dedent(source.text[start:end]), indent)
    low, high = _rows(source, beside)
    arrival = Splice(high, high, f"\n{text}") if after else Splice(low, low, f"{text}\n")
    return site.line, [Splice(start - 1, end, ""), arrival]


def deleted(site: Site) -> Iterator[Change]:
    if site.function and isinstance(site.node, (*SIMPLE, ast.If, ast.Assert)):
        yield site.line, [site.becomes("pass")]


def moved(site: Site) -> Iterator[Change]:
    """Past a neighbour, out of its block, or into the block beside it."""
    node = site.node
    if not site.function or not isinstance(node, (*SIMPLE, ast.If)):
        return
    block = site.siblings
    index = block.index(node)
    for other in block[max(0, index - 3) : index][::-1]:
        yield _moved(site, other, after=False)
    for other in block[index + 1 : index + 3]:
        yield _moved(site, other, after=True)
    if isinstance(outer := site.above, (*LOOPS, ast.If)) and len(block) > 1:
        yield _moved(site, outer, after=False)
        yield _moved(site, outer, after=True)
    if index and isinstance(before := block[index - 1], (*LOOPS, ast.If)):
        yield _moved(site, before.body[-1], after=True)
    for later in (each for each in block[index + 1 :] if isinstance(each, LOOPS)):
        yield _moved(site, later.body[0], after=False)


def argument_passed(site: Site) -> Iterator[Change]:
    """To the student's own function that has a default for it: at one call, or at all of them."""
    if not isinstance(call := site.node, ast.Call) or not site.function:
        return
    name = site.source.of(call.func).rpartition(".")[2]
    if not (callee := site.source.context.functions.get(name)):
        return
    calls = [
        each
        for each in ast.walk(site.function.node)
        if isinstance(each, ast.Call) and site.source.of(each.func) == site.source.of(call.func)
    ]

    def left_out(call: ast.Call) -> list[str]:
        rest = [each for each in parameters_of(callee) if each != "self"][len(call.args) :]
        return [each for each in rest if each not in (k.arg for k in call.keywords)]

    def passing(call: ast.Call, text: str) -> Splice:
        given = [site.source.span(each)[1] for each in (*call.args, *call.keywords)]
        end = max(given, default=site.source.span(call)[1] - 1)
        return Splice(end, end, ", " * bool(given) + text)

    for parameter in left_out(call):
        alike = sorted((c for c in calls if parameter in left_out(c)), key=site.source.span)
        for value in dict.fromkeys([*site.parameters, *site.holding("float")]):
            text = f"{parameter}={value}"
            yield site.line, [passing(call, text)]
            if len(alike) > 1 and call is alike[0]:
                yield site.line, [passing(each, text) for each in alike]


def replaced_throughout(site: Site) -> Iterator[Change]:
    """One variable for another, wherever one statement reads it."""
    if isinstance(site.node, (*SIMPLE, ast.For)):
        for name in site.holding("array"):
            if len(reads := _reads(site.node, name)) > 1:
                for other in site.holding(*site.kinds(name)):
                    yield reads[0].lineno, [Splice(*site.source.span(n), other) for n in reads]


def _stores(node: ast.AST) -> Iterator[ast.Name]:
    """Each `x` of an `x[i] = ...`."""
    for each in ast.walk(node):
        if isinstance(each, ast.Subscript) and not isinstance(each.ctx, ast.Load):
            while isinstance(each, ast.Subscript):
                each = each.value
            if isinstance(each, ast.Name):
                yield each


def _reads(node: ast.AST, name: str) -> list[ast.Name]:
    stores = list(_stores(node))
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name) and each.id == name)
    reads = [each for each in names if isinstance(each.ctx, ast.Load) and each not in stores]
    return sorted(reads, key=lambda each: (each.lineno, each.col_offset))


def second_array(site: Site) -> Iterator[Change]:
    """A loop that writes to an array reads a copy from before it began."""
    if isinstance(site.node, ast.For):
        for store in _stores(site.node):
            old, reads = f"{store.id}_before", _reads(site.node, store.id)
            early = [each for each in reads if each.lineno <= store.lineno]
            for chosen in filter(None, (early, reads)):
                splices = [Splice(*site.source.span(each), old) for each in chosen]
                yield store.lineno, [site.preceded_by(f"{old} = {store.id}.copy()"), *splices]


def _is_first_use(site: Site, name: str) -> bool:
    """Whether this is the first statement of its function's body to mention `name`."""
    if not isinstance(site.node, ast.stmt) or not isinstance(site.above, ast.FunctionDef):
        return False
    users = (each for each in site.siblings if _reads(each, name) or name in _stored(each))
    return next(users, None) is site.node


def _stored(node: ast.AST) -> list[str]:
    return [each.id for each in _stores(node)]


def argument_copied(site: Site) -> Iterator[Change]:
    if isinstance(function := site.node, ast.FunctionDef):
        for name in parameters_of(function):
            writes = [each.lineno for each in _stores(function) if each.id == name]
            for each in ast.walk(function):
                match each:
                    case ast.AugAssign(ast.Name(id)) | ast.Expr(
                        ast.Call(ast.Attribute(ast.Name(id)))
                    ) if id == name:
                        writes.append(each.lineno)
            if writes:
                first = next(s for s in function.body if (s.end_lineno or 0) >= min(writes))
                copy = Site(site.source, first, site, "body").preceded_by(f"{name} = {name}.copy()")
                yield min(writes), [copy]


def default_supplied(site: Site) -> Iterator[Change]:
    """For an argument that is None."""
    for name in site.optional if isinstance(site.node, ast.stmt) else ():
        if _is_first_use(site, name):
            zeros = f"np.zeros(len({next(iter(site.parameters))}), dtype=int)"
            for value in ("10**9", "0", "[]", zeros):
                guard = site.preceded_by(f"if {name} is None:", f"    {name} = {value}")
                yield _reads(site.node, name)[0].lineno if _reads(site.node, name) else 0, [guard]


def indices_encoded(site: Site) -> Iterator[Change]:
    """An argument that may be indices or one-hot rows is made one-hot."""
    for name in site.parameters if isinstance(site.node, ast.stmt) else ():
        if {"array1", "array2"} <= site.kinds(name) and _is_first_use(site, name):
            for other in (each for each in site.holding("array2") if each in site.parameters):
                encoded = f"    {name} = np.eye({other}.shape[1])[{name}]"
                guard = site.preceded_by(f"if np.ndim({name}) == 1:", encoded)
                yield min(each.lineno for each in _reads(site.node, name) or [site.node]), [guard]  # type: ignore[list-item]


def guard(site: Site) -> Iterator[Change]:
    """A refusal at the top of a function, or an early result before a line that crashes."""
    if not isinstance(site.node, ast.stmt) or not site.function:
        return
    context = site.source.context
    numbers = [name for name in site.holding("int", "float") if name in site.parameters]
    sized = [name for name in site.holding("array", "str", "dict") if name in site.parameters]
    empty = [*(f"{name} == 0" for name in numbers), *(f"len({name}) == 0" for name in sized)]
    if site.line in context.crash_lines:
        for test, result in ((test, result) for test in empty for result in EARLY_RESULTS):
            yield site.line, [site.preceded_by(f"if {test}:", f"    return {result}")]
    body = [s for s in site.siblings if not isinstance(getattr(s, "value", None), ast.Constant)]
    if site.parent is site.function and site.node in body[:1]:
        forms = ("{} <= 0", "{} < 0", "not 0 <= {} < 1", "not 0 <= {} <= 1")
        tests = [*(form.format(name) for name in numbers for form in forms), *empty]
        for test, error in ((test, error) for test in tests for error in context.exceptions):
            yield site.line, [site.preceded_by(f"if {test}:", f"    raise {error}")]


def return_added(site: Site) -> Iterator[Change]:
    node = site.node
    if not (isinstance(node, ast.stmt) and site.function and node is site.siblings[-1]):
        return
    if site.parent is site.function and not isinstance(node, ast.Return | ast.Raise):
        end, line = _rows(site.source, node)[1], node.end_lineno or site.line
        for value in [*site.names[::-1], "True", "False", "-1"]:
            yield line, [Splice(end, end, f"\n{site.indent}return {value}")]
    if isinstance(node, ast.Expr):
        yield site.line, [site.becomes(f"return {site.text.removeprefix('print')}")]


def result_converted(site: Site) -> Iterator[Change]:
    """The line to look at is the one that made the result."""
    is_result = any(isinstance(each.node, ast.Return) for each in site.ancestors[:2])
    if isinstance(site.node, ast.Name) and is_result and "array2" in site.kinds(site.text):
        inside = ast.walk(site.function.node if site.function else site.node)
        writes = [n for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        line = max((n.lineno for n in writes if n.id == site.text), default=site.line)
        for form in ("np.ravel({})", "np.argmax({}, axis=1)", "np.transpose({})"):
            yield line, [site.becomes(form.format(site.text))]


def default_made_anew(site: Site) -> Iterator[Change]:
    """A list or a dict that is a default is shared by all calls."""
    if isinstance(function := site.node, ast.FunctionDef):
        for name, default in parameters_of(function).items():
            if isinstance(default, ast.List | ast.Dict):
                first = next((s for s in function.body if _reads(s, name)), function.body[-1])
                start = Site(site.source, first, site, "body")
                yield default.lineno, [start.preceded_by(f"{name} = {name}.copy()")]


def else_after_loop(site: Site) -> Iterator[Change]:
    """An `else: return ...` that ends a loop in its first round."""
    match site.node:
        case ast.For(body=[*_, ast.If(body=[*_, before], orelse=[ast.Return() as early])]):
            start, end = _rows(site.source, before)[1], _rows(site.source, early)[1]
            yield early.lineno, [Splice(start, end, f"\n{site.indent}{site.source.of(early)}")]


def started_before_loop(site: Site) -> Iterator[Change]:
    """A total, a maximum or a flag that a loop should build up from a fresh start."""
    loop = next((each for each in site.ancestors if isinstance(each.node, LOOPS)), None)
    of = site.source.of
    match site.node:
        case ast.AugAssign(target) if loop:
            yield site.line, [loop.preceded_by(f"{of(target)} = 0")]
        case ast.Assign([target], value) if loop and of(target) in of(value):
            for start in ("0", '-float("inf")'):
                yield site.line, [loop.preceded_by(f"{of(target)} = {start}")]
        case ast.Assign([ast.Name(name)], value) if loop:
            flag = (("True", "{} and ({})"), ("False", "{} or ({})"))
            for start, form in flag if "bool" in site.kinds(name) else [("0", "max({}, {})")]:
                built = site.becomes(f"{name} = {form.format(name, of(value))}")
                yield site.line, [loop.preceded_by(f"{name} = {start}"), built]


def done_again(site: Site) -> Iterator[Change]:
    """A counter is set back at the end of a branch, or a step is repeated after its loop."""
    loops = [each for each in site.ancestors if isinstance(each.node, LOOPS)]
    if not loops or not isinstance(site.node, SIMPLE) or not isinstance(site.above, ast.If):
        return
    loop = loops[0]
    assert isinstance(loop.node, ast.stmt)
    earlier = loop.siblings[: loop.siblings.index(loop.node)]
    if site.node is site.siblings[-1]:
        end = _rows(site.source, site.node)[1]
        for start in (each for each in earlier if isinstance(each, ast.Assign)):
            yield site.line, [Splice(end, end, f"\n{site.indent}{site.source.of(start)}")]
    end = _rows(site.source, loop.node)[1]
    after = loop.siblings[len(earlier) + 1 :]
    yield after[0].lineno if after else loop.line, [Splice(end, end, f"\n{loop.indent}{site.text}")]


def counter_advanced(site: Site) -> Iterator[Change]:
    if isinstance(loop := site.node, ast.While):
        last = Site(site.source, loop.body[-1], site, "body")
        end, inside = _rows(site.source, loop)[1], list(ast.walk(loop))
        stored = {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        for name in site.holding("int"):
            if name not in stored and _reads(loop, name):
                for sign in "+-":
                    yield site.line, [Splice(end, end, f"\n{last.indent}{name} {sign}= 1")]


def result_kept(site: Site) -> Iterator[Change]:
    """`x.strip()` changes nothing, and `x = x.sort()` loses `x`."""
    match site.node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))) if name in site.names:
            yield site.line, [site.becomes(f"{name} = {site.text}")]
        case ast.Expr(ast.Call(args=[ast.Name(name), *_])) if name in site.names:
            yield site.line, [site.becomes(f"{name} = {site.text}")]
        case ast.Assign(value=ast.Call(ast.Attribute(ast.Name(name))) as call) if name != "np":
            yield site.line, [site.becomes(site.source.of(call))]


def other_branching(site: Site) -> Iterator[Change]:
    if isinstance(site.node, ast.If):
        start, word = site.source.span(site.node)[0], "elif" if site.text[0] == "e" else "if"
        for other in ("if",) if word == "elif" else ("elif",):
            yield site.line, [Splice(start, start + len(word), other)]


def repeated(site: Site) -> Iterator[Change]:
    """An `if` that should be a `while`."""
    if isinstance(site.node, ast.If) and site.text.startswith("if"):
        start = site.source.span(site.node)[0]
        yield site.line, [Splice(start, start + len("if"), "while")]
