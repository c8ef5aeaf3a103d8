"""A thread that ends the child when a call has used its time, and says where it was stuck.

It counts CPU time and `time.sleep`, so a busy machine costs no marks. The parent has a `Deadline`
for code that blocks in other ways, or keeps this thread from running.
"""

import sys
import threading
import time
import traceback
from collections.abc import Callable, Container
from itertools import takewhile
from types import FrameType
from typing import NoReturn

from autograder.judge.execution.outcome import Kind

TICK = 0.05
Stack = list[tuple[FrameType, int]]  # Frames with their lines, the innermost first.


class Watchdog:
    def __init__(
        self,
        give_up: Callable[[Kind, list[Stack]], NoReturn],
        labels: Container[str],
        memory_mb: int,
    ) -> None:
        """`give_up` gets the stacks that were seen in the second half of the time."""
        self.give_up, self.labels, self.memory_mb = give_up, labels, memory_mb
        self.lock = threading.Lock()
        self.limit: float | None = None
        self.started = self.slept = 0.0
        self.seen: list[Stack] = []
        # Bound now, before the student's code can replace them.
        self.clock, self.real_sleep = time.process_time, time.sleep
        time.sleep = self.sleep  # type: ignore[assignment]
        self.main = threading.get_ident()
        threading.Thread(target=self.watch, daemon=True).start()

    def start(self, limit: float) -> None:
        self.started, self.slept, self.seen, self.limit = self.clock(), 0.0, [], limit

    def stop(self) -> None:
        with self.lock:
            self.limit = None

    def used(self) -> float:
        return max(0.0, self.clock() - self.started + self.slept)

    def sleep(self, seconds: float, /) -> None:
        """`time.sleep`, without sitting through one that can't end in time."""
        with self.lock:
            if threading.get_ident() == self.main and self.limit is not None and seconds > 0:
                self.slept += seconds
                if self.slept > self.limit:
                    self.give_up(Kind.WAITING, [self.stack()])
        self.real_sleep(seconds)

    def stack(self) -> Stack:
        return list(traceback.walk_stack(sys._current_frames()[self.main]))

    def in_library_import(self, stack: Stack) -> bool:
        files = (frame.f_code.co_filename for frame, _ in stack)
        below_own_code = takewhile(lambda file: file not in self.labels, files)
        return any(file.startswith("<frozen importlib") for file in below_own_code)

    def watch(self) -> None:
        while True:
            before = self.clock()
            self.real_sleep(TICK)
            with self.lock:
                if self.limit is not None:
                    self.look(self.limit, before)

    def look(self, limit: float, before: float) -> None:
        if self.in_library_import(stack := self.stack()):
            self.started += self.clock() - max(before, self.started)
            return
        if self.used() > limit / 2:
            self.seen.append(stack)
        if self.used() > limit:
            sys.setswitchinterval(1e-5)
            until = self.clock() + min(TICK, limit / 20)
            # A closer look, to tell an outer loop from the one inside it.
            while len(self.seen) < 200 and self.clock() < until:
                self.real_sleep(1e-4)
                self.seen.append(self.stack())
            self.give_up(Kind.WAITING if self.slept > limit / 2 else Kind.TIMEOUT, self.seen)
        if sys.platform == "darwin":  # It doesn't enforce an address-space limit.
            import resource

            if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > self.memory_mb << 20:
                self.give_up(Kind.MEMORY, [stack])
