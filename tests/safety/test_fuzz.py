"""Whatever a child sends and whatever a student submits, the judge ends with a result."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.classroom.model.result import Graded
from autograder.judge.execution import wire
from autograder.judge.execution.outcome import Kind
from autograder.judge.run_suite import judge
from autograder.judge.submission.program import Program
from autograder.publish.gradescope_results import results
from tests.safety.cases import RIGHT


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def frame(text, blob=b""):
    return wire.HEADER.pack(wire.MARK, len(text), len(blob)) + text + blob


numbers = st.integers(-3, 9) | st.integers() | st.floats()
words = st.text(st.characters(), max_size=8)
tagged = st.dictionaries(
    st.sampled_from(["f", "i", "b", "odd", "dict"]), st.lists(numbers, max_size=3), max_size=1
)
values = st.recursive(
    st.none() | st.booleans() | numbers | words | tagged,
    lambda inner: st.lists(inner, max_size=7) | st.fixed_dictionaries({"dict": st.lists(inner)}),
    max_leaves=25,
)
failures = st.tuples(
    st.sampled_from(list(Kind)),
    words,
    st.lists(words),
    words,
    st.just("planning.py"),
    numbers,
    words,
)
answers = st.tuples(
    st.just("called"),
    st.tuples(values, values, values) | values,
    st.none() | failures,
    st.lists(numbers, max_size=2),
    words,
    st.floats(),
    st.just(False),
)
messages = st.one_of(
    answers,
    st.tuples(st.just("ended"), failures, words),
    st.tuples(st.just("statement"), words, numbers, numbers),
    st.tuples(
        st.just("loaded"),
        st.lists(st.tuples(st.tuples(words, numbers, numbers), failures), max_size=2),
    ),
    st.tuples(st.just("ask_helper"), st.just("policy_evaluation"), values),
    values,
)


def framed(strategy):
    blobs = st.binary(max_size=80) | st.just(bytes(800))
    return st.builds(frame, strategy.map(lambda message: json.dumps(message).encode()), blobs)


chunks = framed(messages) | st.binary(max_size=40) | st.builds(frame, st.binary(max_size=40))
LOADED = [frame(b'["loaded", []]')]


class ScriptedChild:
    """Starts as every child does, before the student's code has run. The rest is the script."""

    scratch = "."

    def __init__(self, script):
        self.unread = [frame(b'["ready"]'), frame(b'["statement", "planning.py", 0, 0]'), *script]

    def read(self, timeout):
        return self.unread.pop(0) if self.unread else b""

    def nothing(self, *arguments):
        return None

    send = activity = was_killed = excess = interrupt = close = nothing


def assert_is_a_result(graded):
    assert graded.status in ("graded", "needs_human"), graded.reason
    assert graded.status == "needs_human" or len(graded.rows) == 59
    shown = "".join([*graded.notes, *(row.message + row.detail for row in graded.rows)])
    assert shown.replace("\n", "").isprintable()
    json.dumps(results(graded), allow_nan=False, ensure_ascii=False).encode()


@pytest.mark.parametrize(
    "scripts",
    [
        st.lists(chunks, max_size=4),
        st.lists(chunks, max_size=6).map(LOADED.__add__),
        st.lists(framed(answers), min_size=1, max_size=4).map(lambda some: LOADED + some * 40),
    ],
    ids=["while loading", "while called", "well-formed answers"],
)
@seeded(80)
@given(data=st.data())
def test_any_bytes_from_the_child(suite, scripts, data):
    script = data.draw(scripts)
    marks = judge(
        replace(suite, staff={}),
        Program.of("planning.py", {"planning.py": RIGHT}),
        lambda: ScriptedChild(script),
    )
    assert_is_a_result(Graded("graded", marks.file, marks.rows, marks.notes))
    assert marks.score < 20


@seeded(500)
@given(st.lists(chunks, max_size=3).map(b"".join))
def test_a_frame_is_read_or_refused(data):
    buffer = bytearray(data)
    try:
        message = wire.take(buffer)
    except wire.Garbled:
        return
    assert (message is None) == (buffer == data)


def test_a_frame_with_text_after_its_message_is_refused():
    with pytest.raises(wire.Garbled):
        wire.take(bytearray(frame(b'["ready"] and more')))


@st.composite
def damaged(draw, text):
    data = bytearray(text.encode())
    pieces = st.binary(max_size=6) | st.sampled_from(
        [b"\n", b"\t", b"(", b'"""', b"\\", b"%", b"\0"]
    )
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.integers(0, 30))] = draw(pieces)
    return bytes(data)


NOTEBOOK = json.dumps(
    {"cells": [{"cell_type": "code", "source": c} for c in RIGHT.split("\n\n\n")]}
)
cells = st.fixed_dictionaries({"cell_type": st.just("code"), "source": values | st.just(RIGHT)})
notebooks = st.lists(cells | values).map(lambda some: json.dumps({"cells": some}).encode())
names = st.sampled_from(["planning.py", "planning.ipynb", "a/b.py", "numpy.py", "x", "é .txt"])
contents = damaged(RIGHT) | damaged(NOTEBOOK) | notebooks | st.binary()


@seeded(120)
@given(st.dictionaries(names, contents, min_size=1, max_size=3))
def test_any_submitted_files(grade, files):
    assert_is_a_result(grade(files, seconds=0.2))


@pytest.mark.parametrize(
    "tail",
    [
        "(" * 90_000,
        "x = " + "1 + " * 20_000 + "1",
        "x = " + "-" * 90_000 + "1",
        "'''\n" + "def f(:\n" * 12_000,
        "%magic\n" * 12_000,
        "import " * 12_000,
        "from a import (\n" * 5_000,
        "1 / 0\n" * 12_000,
        "x = 9**9**9**9",
    ],
    ids=lambda tail: tail[:9],
)
def test_a_huge_or_deep_tail_costs_the_functions_above_it_nothing(grade, tail):
    graded = grade(f"{RIGHT}\n{tail}\n")
    assert_is_a_result(graded)
    assert all(row.passed for row in graded.rows)


def test_code_past_the_limit_is_refused(grade):
    graded = grade(RIGHT + "x = 1\n" * 20_000)
    assert graded.status == "needs_human"
    assert "limit of 100,000 characters" in graded.reason
