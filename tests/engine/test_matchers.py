"""Each matcher alone: what it accepts, and what it says of the rest."""

from math import inf, nan

import numpy as np
import pytest

from autograder.authoring import (
    AnyOf,
    Anything,
    At,
    Between,
    Choice,
    Close,
    Each,
    Equal,
    Every,
    LastOf,
    Length,
    Matcher,
    Not,
    Raises,
    Satisfies,
    Steps,
)
from autograder.judge.suite.model import CODEC
from autograder.judge.suite.plain_data import Odd

FIRST, SECOND, EITHER = [True, False], [False, True], [True, True]
STEPS = Steps([[FIRST, FIRST], [SECOND, EITHER]], [SECOND, EITHER], spare=1)
PAIR, TABLE = Each([Equal(1), Close(2)]), Each({"a": Equal(1)})
LAST = LastOf(0, 1, "it isn't the last")

ACCEPTED = [
    (Every(Between(0, 1)), [0, 1, 0.5]),
    (Close(1, 0.5), 1.5),
    (Close(1, 0.5), 0.5),
    (Close(-100, 0, 0.01), -101),
    (Close([1, 2]), np.array([1, 2])),
    (Close([inf, -inf], 1, 1), [inf, -inf]),
    (Close(np.zeros((0, 3))), []),
    (Between(0, [1, 2]), [0, 2]),
    (Between(0, inf), inf),
    (Equal([1, (2, 3)]), (1, np.array([2, 3]))),
    (Equal({"a": (1,)}), {"a": [1.0]}),
    (Equal(None), None),
    (Choice([FIRST, EITHER]), [0, 1]),
    (Choice([FIRST, EITHER]), np.array([0.0, 0.0])),
    (STEPS, [[0, 0], [1, 0]]),
    (STEPS, [[0, 0], [1, 0], [1, 1]]),
    (PAIR, (1, 2.0)),
    (TABLE, {"a": 1, "b": 2}),
    (AnyOf([Equal(1), Equal(2)]), 1),
    (AnyOf([Equal(1), Equal(2)]), 2),
    (Not(Equal(1)), 2),
    (Length(2), [0, 0]),
    (Length(0, 1), []),
    (Length(0, 1), np.zeros(1)),
    (At(-2, Equal(1)), [1, 2]),
    (LAST, (np.array([1, 0]), [[0, 0], [1, 0]])),
    (Anything(), Odd("a generator")),
]
REFUSED = [
    (Close(1, 0.5), 1.51, "x should be 1 but is 1.51"),
    (Close(1), 1 + 1e-8, "x should be 1 but is 1.00000001"),
    (Close(-100, 0, 0.01), -101.5, "x should be -100 but is -101.5"),
    (Close([[1, 2]]), [[1, nan]], "x[0, 1] should be 2 but is nan"),
    (Close(inf, 1, 1), 1e308, "x should be inf but is 1e+308"),
    (Close(1), [1], "x should be a number but is [1]"),
    (Close(1), "1", "x should be a number but is '1'"),
    (Close([1, 1]), [1], "x should have length 2 but has length 1"),
    (Close([1, 1]), [[1], [1]], "x should have shape (2,) but has shape (2, 1)"),
    (Close([1, 1]), [1, [1]], "x should be numbers of shape (2,) but is [1, [1]]"),
    (Between(0, [1, 2]), [0, 3], "x[1] should be between 0 and 2 but is 3"),
    (Between(0, 1), -1, "x should be between 0 and 1 but is -1"),
    (Between(-inf, inf), nan, "x should be between -inf and inf but is nan"),
    (Equal(2**64), 2**64 + 1, f"x should be {2**64} but is {2**64 + 1}"),
    (Equal(1), np.array([1]), "x should be 1 but is [1]"),
    (Choice([FIRST, EITHER]), [1, 1], "x[0] should be 0 but is 1"),
    (Choice([EITHER]), [-1], "x[0] should be 0 or 1 but is -1"),
    (Choice([EITHER]), [0.5], "x[0] should be 0 or 1 but is 0.5"),
    (Choice([EITHER]), [2], "x[0] should be 0 or 1 but is 2"),
    (STEPS, None, "x should be a list but is None"),
    (STEPS, [], "x should have length 2 but has length 0"),
    (STEPS, [[0, 0]], "x should have length 2 but has length 1"),
    (STEPS, [[0, 0], [0, 0]], "x[1][0] should be 1 but is 0"),
    (STEPS, [[0, 0], [1, 0], [0, 0]], "x[2][0] should be 1 but is 0"),
    (STEPS, [[0, 0], *[[1, 0]] * 3], "x should have length 2 but has length 4"),
    (PAIR, [1, 3], "x[1] should be 2 but is 3"),
    (PAIR, [1, 2, 3], "x should have length 2 but has length 3"),
    (TABLE, [1], "x should be a dict but is [1]"),
    (TABLE, {}, "x has no entry for 'a'"),
    (TABLE, {"a": 2}, "x['a'] should be 1 but is 2"),
    (Each({1: Anything(), 2: Anything()}, False), {1: 0, 2: 0, 3: 0}, "x should have 2 entries"),
    (AnyOf([Equal(1), Equal(2)]), 3, "x should be 1 but is 3"),
    (Not(Equal(1)), 1, "x should not be 1"),
    (Length(2), "ab", "x should be a list but is 'ab'"),
    (Length(1, 2), [], "x should have length 1 to 2 but has length 0"),
    (Length(1, 2), [0, 0, 0], "x should have length 1 to 2 but has length 3"),
    (At(-1, Equal(1)), [1, 2], "x[-1] should be 1 but is 2"),
    (At(2, Anything()), [1, 2], "x has no entry 2"),
    (At(-3, Anything()), [1, 2], "x has no entry -3"),
    (LAST, (1, [1, 2]), "it isn't the last"),
    (LAST, (1, []), "it isn't the last"),
    (LAST, (1,), "it isn't the last"),
    (Raises("ValueError"), 3, "it should raise ValueError but returned 3"),
]
JUNK = [None, "text", {"b": []}, [[0], [0, 1], None], Odd("a set"), np.full((2, 1, 2), nan)]


@pytest.mark.parametrize(("matcher", "value"), ACCEPTED)
def test_it_accepts(matcher, value):
    for each in (matcher, CODEC.unpack(CODEC.pack(matcher))):
        assert each.accepts(value)
        assert each.complaint(value, "x") is None


@pytest.mark.parametrize(("matcher", "value", "complaint"), REFUSED)
def test_it_refuses_and_says_why(matcher, value, complaint):
    for each in (matcher, CODEC.unpack(CODEC.pack(matcher))):
        assert not each.accepts(value)
        assert each.complaint(value, "x").startswith(complaint)


@pytest.mark.parametrize(
    "matcher", [Close([1, 2]), Between(0, 1), Equal(1), Choice([FIRST]), STEPS, PAIR, TABLE, LAST]
)
def test_junk_is_refused_without_an_error(matcher):
    assert all(matcher.complaint(junk, "x") for junk in JUNK)


@pytest.mark.parametrize(
    ("matcher", "wanted"),
    [
        (Close([1, 2]), "[1, 2]"),
        (Close(1), None),
        (Choice([FIRST, EITHER]), "[0, 0 or 1]"),
        (STEPS, "[[0, 0], [1, 0 or 1]]"),
        (AnyOf([Close([1]), Close([2])]), "[1]"),
    ],
)
def test_it_shows_what_was_expected(matcher, wanted):
    assert matcher.wanted() == wanted


@pytest.mark.parametrize(
    ("matcher", "wrong", "alike", "unlike"),
    [
        (Close([1000]), [1001], [1001.001], [1001.1]),
        (Close([1000]), [1000.001], [1000.00101], [1000]),
        (Equal("a"), "b", "b", "c"),
        (Length(2), [1], [7], [1, 1, 1]),
        (STEPS, [[1, 1]], [[1, 1], [1, 1]], [[1, 0]]),
        (TABLE, {"a": 2, "b": 1}, {"a": 2.0}, {"a": 3, "b": 1}),
        (TABLE, {"b": 2}, {"b": 2.0}, {"a": 2, "b": 2}),
    ],
)
def test_its_imitation_accepts_only_what_is_wrong_in_the_same_way(matcher, wrong, alike, unlike):
    imitation = matcher.imitation(wrong)
    assert [imitation.accepts(each) for each in (wrong, alike, unlike)] == [True, True, False]


def test_a_check_inside_another_matcher_is_an_error_and_never_a_pass():
    with pytest.raises(TypeError, match="whole result"):
        Each([Satisfies("solutions.checks.m:f")]).accepts([1])


def test_every_matcher_is_tested_here():
    tested = {type(matcher) for matcher, *_ in (*ACCEPTED, *REFUSED)}
    assert tested | {Satisfies} == set(Matcher.__subclasses__())
