"""What a course's question files import."""

from autograder.authoring.mistakes import mistake, mistakes_in
from autograder.authoring.question import Case, Cases, Fragile, Question, Rng, Script
from autograder.judge.suite.arguments import Code
from autograder.judge.suite.faults import Fault
from autograder.judge.suite.matchers import (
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
from autograder.judge.suite.model import Aspects
