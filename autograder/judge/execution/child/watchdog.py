"""A thread that ends the child when a call has used its time, and says on which line.

It counts CPU time, so a busy machine costs no marks, and also time spent waiting for nothing.
The parent has a `Deadline` for code that keeps this thread from running.
"""

import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import NoReturn

TICK = 0.05
IDLE = 0.001  # Less CPU than this in a tick means that the code is waiting.


class Watchdog:
    def __init__(
        self, give_up: Callable[[str, FrameType | None], NoReturn], megabytes: int
    ) -> None:
        self.give_up = give_up
        self.megabytes = megabytes
        self.lock = threading.Lock()
        self.limit: float | None = None
        self.started = self.waited = self.waited_in_all = 0.0
        # Bound now, before the student's code can replace them.
        self.clock, self.real_sleep = time.process_time, time.sleep
        time.sleep = self.sleep  # type: ignore[assignment]
        main = threading.get_ident()
        threading.Thread(target=self.watch, args=[main], daemon=True).start()

    def start(self, limit: float) -> None:
        self.started, self.waited, self.limit = self.clock(), 0.0, limit

    def stop(self) -> float:
        with self.lock:
            self.limit = None
        return self.clock() - self.started

    def used(self) -> float:
        """The time that has counted against a limit so far."""
        return self.clock() + self.waited_in_all

    def sleep(self, seconds: float, /) -> None:
        """`time.sleep`, without sitting through one that can't end in time."""
        with self.lock:
            mine = threading.current_thread() is threading.main_thread()
            if mine and self.limit is not None and seconds > self.limit:
                self.give_up("waiting", sys._getframe())
        self.real_sleep(seconds)

    def watch(self, main: int) -> None:
        idle = False
        while True:
            before = self.clock()
            self.real_sleep(TICK)
            with self.lock:
                if self.limit is None:
                    continue
                now = self.clock()
                # One idle tick alone may be a container's CPU quota running out.
                was_idle, idle = idle, now - before < IDLE
                if was_idle and idle:
                    self.waited += TICK
                    self.waited_in_all += TICK
                if now - self.started + self.waited > self.limit:
                    kind = "waiting" if self.waited > self.limit / 2 else "timeout"
                    self.give_up(kind, sys._current_frames().get(main))
                if sys.platform == "darwin":  # It doesn't enforce an address-space limit.
                    import resource

                    if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > self.megabytes << 20:
                        self.give_up("memory", sys._current_frames().get(main))
