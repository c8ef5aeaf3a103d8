"""What a case expects, checked to be data that a suite can hold."""

from typing import Any

import numpy as np

from autograder.authoring.case_arguments import Unusable
from autograder.judge.execution import wire
from autograder.judge.suite.matchers import Close, Equal, Matcher, Satisfies
from autograder.judge.suite.model import CODEC, Aspects
from autograder.judge.suite.plain_data import Odd, leaves, numbers_in

TOLERANCE = 1e-9


def same_as(result: Any) -> Matcher:
    """The default expectation: the reference's own result."""
    try:
        result = wire.plain(result)
    except wire.TooLarge:
        raise Unusable("the reference's result is too large or deep. Use a smaller case") from None
    parts = list(leaves(result))
    for part in parts:
        if isinstance(part, Odd):
            raise Unusable(
                f"the reference's result holds {part.what}, and only plain data can be compared. "
                "Yield a Script whose last line takes plain data out of it"
            )
    block = numbers_in(result) if parts and all(type(each) is float for each in parts) else None
    if block is not None and not np.isnan(block).any():
        return Close(block, TOLERANCE, TOLERANCE)
    return Equal(result, TOLERANCE)


def expects_only_none(aspects: Aspects) -> bool:
    return all(isinstance(each, Equal) and each.expected is None for each in aspects.values())


def as_aspects(given: Matcher | Aspects) -> Aspects:
    aspects = given if isinstance(given, dict) else {"result": given}
    if not aspects or not all(isinstance(each, Matcher) for each in aspects.values()):
        raise Unusable(f"expected a matcher, or a dict of them, but got {given!r}")
    return aspects


def require_storable(aspects: Aspects) -> None:
    try:
        text = CODEC.pack([each for each in aspects.values() if not isinstance(each, Satisfies)])
    except TypeError as error:
        raise Unusable(f"a matcher can hold only plain data ({error}). Use Satisfies") from None
    if '"@":"Satisfies"' in text:
        raise Unusable("Satisfies can't be inside another matcher. Make it an aspect of its own")
