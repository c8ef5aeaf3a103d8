"""What a child is told: a program to load, then lists of calls to make."""

from dataclasses import dataclass
from typing import Any

from autograder.judge.submission.parse import Program

Request = tuple[str, list[Any], float]  # A function, its arguments and its time limit.


@dataclass
class Load:
    program: Program
    shared: dict[str, str]
    scratch: str
    seconds: float  # For each top-level statement.
    memory_mb: int
    skip: set[tuple[str, int, int]]  # Statements that ended an earlier child.
    hurry: bool  # Leave out experiments.
    borrowed: dict[str, list[str]]  # Functions that the parent answers, with their parameters.
    house_rules: bool
