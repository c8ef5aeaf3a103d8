"""The parent's time limit, for a child whose own watchdog can't run or has been silenced."""

import time

from autograder.judge.execution.process import Child

GRACE = 0.2  # The watchdog goes first when it can, since it knows more.
FIRST_LOOK = 0.03  # Most calls are over before this, and so cost no measuring.
LONGEST_STEP = 0.1


class AwakeClock:
    """Wall-clock time without the gaps in which the grader was stopped, as by Ctrl-Z."""

    def __init__(self) -> None:
        self.last = self.total = time.monotonic()

    def __call__(self) -> float:
        now = time.monotonic()
        self.total += min(now - self.last, LONGEST_STEP)
        self.last = now
        return self.total


awake = AwakeClock()


class Deadline:
    def __init__(self, child: Child, seconds: float) -> None:
        self.child, self.seconds = child, seconds
        self.began = awake()
        self.before: tuple[float, float] | None = None

    def missed(self) -> str | None:
        """The kind of accident, once the child has had its time."""
        elapsed = awake() - self.began
        if elapsed < FIRST_LOOK or (self.before and elapsed < self.seconds):
            return None
        if not (times := self.child.times()):
            return "stuck" if elapsed > 2 * self.seconds + 0.5 else None
        self.before = self.before or times
        running, queuing = (now - then for now, then in zip(times, self.before, strict=True))
        # Queuing for a core is the machine's doing, up to a point.
        if elapsed - queuing > self.seconds + GRACE:
            return "timeout" if running > self.seconds / 2 else "waiting"
        return "stuck" if elapsed > 5 * self.seconds + 2 else None
