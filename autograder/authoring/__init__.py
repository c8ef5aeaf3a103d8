"""What a course's question files import."""

from autograder.authoring.question import Case, Cases, Fragile, Question, Rng
from autograder.judge.suite.matchers import (
    AnyOf,
    Anything,
    At,
    Between,
    Choice,
    Close,
    Each,
    Equal,
    LastOf,
    Length,
    Matcher,
    Not,
    Raises,
    Satisfies,
    Steps,
)
from autograder.judge.suite.model import Aspects, Code

__all__ = [
    "AnyOf",
    "Anything",
    "Aspects",
    "At",
    "Between",
    "Case",
    "Cases",
    "Choice",
    "Close",
    "Code",
    "Each",
    "Equal",
    "Fragile",
    "LastOf",
    "Length",
    "Matcher",
    "Not",
    "Question",
    "Raises",
    "Rng",
    "Satisfies",
    "Steps",
]
