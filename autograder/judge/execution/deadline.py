"""The parent's time limit, for a child that blocks, or whose own watchdog can't run.

It counts the child's CPU time and the time that it sleeps, so a busy machine costs no marks.
"""

import time

from autograder.errors import GraderFault
from autograder.judge.execution.outcome import Kind
from autograder.judge.execution.process import Child

GRACE = 0.5  # The watchdog goes first, since it knows the line and leaves out a library's import.
FIRST_LOOK = 0.02  # Most calls are over before this, and so cost no measuring.
LONGEST_STEP = 0.1  # A longer gap means that the grader itself was stopped, as by Ctrl-Z.


class Deadline:
    def __init__(self, child: Child, seconds: float) -> None:
        self.child, self.seconds = child, seconds
        self.looked = time.monotonic()
        self.elapsed = self.cpu = self.asleep = 0.0
        self.cpu_at_first: float | None = None

    def missed(self, silence: float = 0.0) -> Kind | None:
        """`silence` is how long the parent has just listened, and heard nothing."""
        if (step := time.monotonic() - self.looked) >= FIRST_LOOK:
            self.looked += step
            self.elapsed += min(step, LONGEST_STEP)
            if not (activity := self.child.activity()):  # Only the clock is left, so be generous.
                return Kind.TIMEOUT if self.elapsed > 10 * self.seconds + 5 else None
            if self.cpu_at_first is None:
                self.cpu_at_first = activity.cpu
            self.cpu = activity.cpu - self.cpu_at_first
            self.asleep += silence * activity.asleep
        if self.cpu + self.asleep > self.seconds + GRACE:
            return Kind.TIMEOUT if self.cpu > self.asleep else Kind.WAITING
        if self.elapsed > 100 * self.seconds + 120:
            raise GraderFault("the machine was too busy to run the submission")
        return None
