"""Calling a program's functions. Whatever the child does, a call has an outcome."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from autograder.judge.execution.connection import Connection
from autograder.judge.execution.deadline import Deadline
from autograder.judge.execution.loader import Loader
from autograder.judge.execution.outcome import Failure, Kind, Outcome
from autograder.judge.execution.packages import modules_named
from autograder.judge.execution.process import Spawn
from autograder.judge.execution.protocol import Ended, Load, Reply, Request, read_failure
from autograder.judge.submission.dependencies import Scope
from autograder.judge.submission.program import Program
from autograder.judge.suite.model import Suite

HELPER_CALLS = 1000  # That one call may make of a substituted helper, for each second of its limit.
Helper = Callable[[str, list[Any]], Outcome]


def load_of(program: Program, suite: Suite, scope: Scope = Scope.WHOLE) -> Load:
    limits = suite.seconds / 2, suite.memory_mb
    code = [*(cell.text for cell in program.cells), *suite.shared.values()]
    early = tuple(modules_named(suite.packages, code))
    return Load(program, suite.functions, scope, suite.shared, *limits, {}, suite.packages, early)


class Session:
    """Starts a new child whenever the last one is lost."""

    def __init__(self, spawn: Spawn, load: Load, helper: Helper | None = None) -> None:
        self.loader, self.helper = Loader(spawn, load), helper
        self.connection: Connection | None = None
        self.queued: deque[Request] = deque()
        self.served: set[str] = set()  # The functions that have run in the present child.
        self.helper_calls = 0

    def close(self) -> None:
        self.queued.clear()
        self.served.clear()
        if connection := self.connection:
            self.connection = None
            connection.child.close()

    def queue(self, requests: list[Request]) -> None:
        """Sends calls that are about to be made, so that the child needn't wait between them."""
        self.connection = self.connection or self.loader.start()
        if self.connection and requests:
            self.queued.extend(requests)
            self.connection.send(requests)

    def call(self, function: str, arguments: list[Any], limit: float) -> Outcome:
        if self.queued and not _is(self.queued[0], function, arguments, limit):
            self.close()  # It is busy with calls that are no longer wanted.
        if not self.queued:
            self.queue([(function, arguments, limit)])
        if not self.connection:
            return Outcome(failure=Failure(Kind.UNLOADABLE))
        self.queued.popleft()
        self.served.add(function)
        try:
            return self.answer(self.connection, len(arguments), limit)
        except Ended as ended:
            self.close()
            failure = replace(ended.failure, limit=limit)
            seconds = limit if failure.kind.out_of_time else 0.0
            return Outcome(failure=failure, printed=ended.printed, seconds=seconds)

    def answer(self, connection: Connection, count: int, limit: float) -> Outcome:
        deadline = Deadline(connection.child, limit)
        for _ in range(max(HELPER_CALLS, int(HELPER_CALLS * limit))):
            match connection.receive(deadline):
                case [Reply.CALLED, value, why, list(changed), str(printed), float(seconds), busy]:
                    failure = None if why is None else read_failure(why)
                    changed = [i for i in changed[:99] if type(i) is int and 0 <= i < count]
                    if busy is not False:  # Its threads would slow the next function down.
                        self.close()
                    seconds = (
                        max(seconds, deadline.cpu + deadline.asleep) if seconds >= 0 else limit
                    )
                    printed, seconds = printed[:500], min(seconds, limit)
                    return Outcome(value, failure, changed, printed, seconds, connection.weight)
                case [Reply.ASK_HELPER, str(name), list(given)] if (
                    self.helper and name in self.loader.load.substituted
                ):
                    self.helper_calls += 1
                    answer = self.helper(name, given)
                    if answer.out_of_time:  # Or each of a thousand calls could take as long.
                        raise connection.interrupted(Kind.TIMEOUT)
                    connection.send((answer.value, bool(answer.failure)))
                case _:
                    raise Ended
        raise connection.interrupted(Kind.TOO_MANY_CALLS)


def _is(request: Request, function: str, arguments: list[Any], limit: float) -> bool:
    return request[0] == function and request[1] is arguments and request[2] == limit
