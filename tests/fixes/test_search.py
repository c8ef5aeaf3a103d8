"""The search, on small made-up exercises that have nothing to do with MDPs."""

import copy
from dataclasses import replace

import pytest

from autograder.errors import GraderFault
from autograder.fixes.code import Piece, Splice
from autograder.fixes.for_staff import suggestions
from autograder.fixes.for_students import add_lines
from autograder.fixes.search import find_fixes
from autograder.judge.run_suite import judge
from autograder.judge.submission.read import read_program
from autograder.judge.suite.arguments import Keyword, Lines
from autograder.judge.suite.matchers import Equal, Raises
from autograder.judge.suite.model import Evidence, FrozenCase, Row, Suite, Task
from autograder.sandbox.confinement import confined
from tests.support import edited, notebook_of

RIGHT = """\
def scaled(x, factor=1):
    return x * factor


def smooth(xs, factor):
    if factor <= 0:
        raise ValueError("factor")
    out = [x + 1 for x in xs]
    old = out.copy()
    for i in range(1, len(xs)):
        out[i] = scaled(old[i - 1], factor) + old[(i + 1) % len(xs)]
    return out


def peak(xs):
    best = -float("inf")
    for x in xs:
        if x > best:
            best = x
    return best
"""
LISTS = [[1, 2, 4], [-3, -1, -2], [5], [7, 3, 9, 2], [-8, -9], [2, 0, 6, 1, 3], [-4, -6, -5, -7]]


def case(function, *arguments):
    names = {}
    exec(RIGHT, names)
    try:
        expected = Equal(names[function](*arguments))
    except ValueError:
        expected = Raises("ValueError")
    frozen = FrozenCase("a case", f"{function}{arguments}", list(arguments), {"value": expected})
    frozen.names = ["xs", "factor"][: len(arguments)]
    frozen.keep(Evidence({}, {}))
    return frozen


def task(function, parameters, **tests):
    rows = [
        Row(name, name, 1, name == "hidden", [], False, [case(function, *each) for each in calls])
        for name, calls in tests.items()
    ]
    return Task(function, function, parameters, ["value"], [], rows, {}, len(rows))


SMOOTH = task(
    "smooth",
    ["xs", "factor"],
    plain=[(xs, 1) for xs in LISTS],
    scaled=[(xs, 2 + i) for i, xs in enumerate(LISTS)],
    refusal=[([1], 0), ([1], -2), ([2, 3], -1)],
    hidden=[([11, 12, 13], 5)],
)
PEAK = task("peak", ["xs"], small=[(xs,) for xs in LISTS], hidden=[([-5000, -6000],)])
SUITE = Suite("Lists", "lists", "", 0.3, 400, [SMOOTH, PEAK], {}, {})


@pytest.fixture(scope="module")
def spawn():
    with confined(SUITE, []) as spawn:
        yield spawn


def graded(files, spawn):
    files = {"lists.py": files} if isinstance(files, str) else files
    program = read_program({name: text.encode() for name, text in files.items()}, SUITE)
    return SUITE, program, judge(SUITE, program, spawn).rows, spawn


def lines(source, spawn):
    return sorted({finding.line for finding in find_fixes(*graded(source, spawn)).findings})


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ('-float("inf")', "0", 16),
        ("x > best", "x < best", 18),
        ("out.copy()", "out", 9),
        ("1], factor)", "1])", 11),
        ("range(1, len(xs))", "range(1, len(xs) - 1)", 10),
        ("raise Value", "return Value", 7),
        ("    return best", "        return best", 20),
        ("    return best\n", "", 19),
        ("best = x", "best = y", 19),
        ("= scaled(", "= scalde(", 11),
        ("out.copy()", "out.cpoy()", 9),
        ("def peak", "def peakk", 15),
        ("x in xs:", "x in xs", 17),
        ("len(xs)):", "len(xs):", 10),
        ("    return out", "    retrun out", 12),
        ('    if factor <= 0:\n        raise ValueError("factor")\n', "", 6),
    ],
)
def test_it_finds_the_line_of_a_slip(spawn, right, wrong, line):
    assert lines(edited(RIGHT, right, wrong), spawn) == [line]


def test_it_adds_a_second_array(spawn):
    source = edited(RIGHT, "    old = out.copy()\n", "").replace("old[", "out[")
    (found,) = suggestions(*graded(source, spawn))
    assert (found["fixed_score"], found["max_score"]) == (4, 4)
    assert lines(source, spawn) == [10]


def test_it_finds_two_faults_that_hide_each_other(spawn):
    source = edited(edited(RIGHT, "x > best", "x < best"), '-float("inf")', "-1")
    assert lines(source, spawn) == [16, 18]


def test_it_finds_a_fault_behind_a_syntax_error(spawn):
    source = edited(edited(RIGHT, "x in xs:", "x in xs"), '-float("inf")', "0")
    assert lines(source, spawn) == [16, 17]


def test_it_ends_a_loop_that_never_ends(spawn):
    loop = "    i = 0\n    while i < len(xs):\n        x = xs[i]\n"
    assert lines(edited(RIGHT, "    for x in xs:\n", loop), spawn) == [18]


def test_it_lifts_a_cap_that_only_a_long_case_reaches(spawn):
    long = replace(PEAK.rows[0], name="long", cases=[case("peak", list(range(30_000)))])
    suite = replace(SUITE, seconds=2, tasks=[replace(PEAK, rows=[PEAK.rows[0], long])])
    loop = "    for i in range(min(len(xs), 200)):\n        x = xs[i]\n"
    program = read_program({"lists.py": edited(RIGHT, "    for x in xs:\n", loop).encode()}, suite)
    found = find_fixes(suite, program, judge(suite, program, spawn).rows, spawn).findings
    assert [each.line for each in found] == [17]


def test_it_is_silent_when_equal_edits_lie_on_unrelated_lines(spawn):
    rivals = "    a = True\n    top = max(xs)\n    b = True\n    c = a and b\n    d = not c\n"
    source = RIGHT + "def peak(xs):\n" + rivals + "    return [None, top][d]\n"
    assert lines(source, spawn) == []
    assert lines(edited(source, "b = True", "b = len(xs)").replace("not c", "c is None"), spawn)


@pytest.mark.parametrize("body", ["raise NotImplementedError", "return 3", "return len(xs)"])
def test_it_is_silent_when_there_is_no_small_fix(spawn, body):
    assert lines(f"{RIGHT}def peak(xs):\n    {body}\n", spawn) == []


def test_it_leaves_a_very_long_function_alone(spawn):
    wrong = edited(RIGHT, "x > best", "x < best")
    assert (
        lines(edited(wrong, "    return best", "    y = 1\n" * 1500 + "    return best"), spawn)
        == []
    )


def test_a_fault_in_the_search_leaves_the_verdicts_as_they_were(spawn):
    def refuse():
        raise GraderFault("no process")

    suite, program, verdicts, _ = graded(edited(RIGHT, "x > best", "x < best"), spawn)
    before = copy.deepcopy(verdicts)
    add_lines(suite, program, verdicts, refuse)
    assert verdicts == before
    add_lines(suite, program, verdicts, spawn)
    assert [each.score for each in verdicts] == [each.score for each in before]
    assert [each.name for each in verdicts if "line 18:  if x < best:" in each.message] == ["small"]


def test_hidden_cases_play_no_part(spawn):
    suite, program, verdicts, _ = graded(edited(RIGHT, '-float("inf")', "-999"), spawn)
    assert [each.name for each in verdicts if not each.passed] == ["hidden"]
    assert find_fixes(suite, program, verdicts, spawn).findings == []
    # Nor do they rule out an edit, though this one would fail every edit of `peak`.
    suite, program, verdicts, _ = graded(edited(RIGHT, '-float("inf")', "0"), spawn)
    trap = replace(PEAK.rows[1].cases[0], expected={"value": Equal(0)})
    rows = [PEAK.rows[0], replace(PEAK.rows[1], cases=[trap])]
    trapped = replace(suite, tasks=[SMOOTH, replace(PEAK, rows=rows)])
    assert [each.line for each in find_fixes(trapped, program, verdicts, spawn).findings] == [16]


def test_a_right_solution_starts_no_child(spawn):
    started = []
    assert find_fixes(*graded(RIGHT, spawn)[:3], lambda: started.append(1)).findings == []
    assert not started


def test_steps_bound_it_and_it_repeats_itself(spawn):
    work = graded(edited(RIGHT, "1], factor)", "1])"), spawn)
    assert find_fixes(*work) == find_fixes(*work) != find_fixes(*work, steps=1000)


def test_it_names_a_notebooks_cell_and_a_helpers_file(spawn):
    helper, _, rest = RIGHT.partition("\n\n\n")
    book = notebook_of("from tools import scaled", edited(rest, '-float("inf")', "0"))
    files = {"lists.ipynb": book, "tools.py": edited(helper, "x * factor", "x + factor")}
    places = {(f.label, f.line) for f in find_fixes(*graded(files, spawn)).findings}
    assert places == {("tools.py", 2), ("lists.ipynb, cell 3", 12)}


def test_it_follows_keywords_and_scripts(spawn):
    def scripted(each):
        script = Lines("found = peak(xs)\nfound", "peak", [])
        return replace(each, arguments=[script, Keyword("xs", each.arguments[0])], names=["", "xs"])

    rows = [replace(row, cases=list(map(scripted, row.cases))) for row in PEAK.rows]
    suite = replace(SUITE, tasks=[replace(PEAK, rows=rows)])
    program = read_program({"lists.py": edited(RIGHT, "x > best", "x < best").encode()}, suite)
    found = find_fixes(suite, program, judge(suite, program, spawn).rows, spawn).findings
    assert [each.line for each in found] == [18]


def test_staff_get_a_diff_and_the_score_on_every_test(spawn):
    (found,) = suggestions(*graded(edited(RIGHT, "return best", "return bets"), spawn))
    assert (found["question"], found["score"], found["fixed_score"]) == ("peak", 0, 2)
    assert "\n-    return bets\n+    return best" in found["diff"]


def test_a_line_keeps_its_number_after_an_insertion_above_it():
    piece = Piece("lists", "lists.py", "a\nb\nc", (7, 8, 9), range(7, 10))
    assert piece.spliced([Splice(2, 2, "new\n")]).origins == (7, 8, 8, 9)
    assert piece.spliced([Splice(1, 3, "")]).origins == (7, 9)
    assert piece.spliced([Splice(1, 3, ""), Splice(5, 5, "\n  b")]).origins == (7, 9, 8)
