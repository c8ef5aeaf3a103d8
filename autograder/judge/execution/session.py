"""The parent's side of the conversation. Whatever the child does, a call has an outcome."""

import pickle
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from autograder.errors import GraderFault
from autograder.judge.execution import wire
from autograder.judge.execution.deadline import Deadline, awake
from autograder.judge.execution.process import Child, Spawn
from autograder.judge.execution.protocol import Load, Request
from autograder.judge.submission.parse import Program
from autograder.judge.suite.model import Suite

POLL = 0.02
STARTUP_SECONDS = 60
LAST_WORDS_SECONDS, LAST_WORDS_BYTES = 0.3, 50_000
HURRY_AFTER = 2  # Top-level statements that hang, before all experiments are left out.
MAX_RELOADS = 20
LOADING_BUDGET = 30  # Wall-clock time for loads, as a multiple of one call's limit.
TIMEOUTS = {"timeout", "waiting", "stuck"}
KINDS = {*TIMEOUTS, "disk", "memory", "recursion"}
KINDS |= {"exception", "exit", "missing", "prompt", "syntax"}
CRASH_REPORT = re.compile(rb"Fatal Python error|Windows fatal exception")
TRACEBACK_LINE = re.compile(r'File "(.{1,600})", line (\d{1,7}) in (\S+)\s')


@dataclass
class Accident:
    """Why a call or a statement didn't finish."""

    kind: str
    text: str = ""
    classes: list[str] = field(default_factory=list)
    label: str = ""
    line: int = 0
    function: str = ""


@dataclass
class Outcome:
    value: Any = None
    accident: Accident | None = None
    changed: list[int] = field(default_factory=list)  # The arguments that the call changed.
    printed: str = ""
    seconds: float = 0.0
    weight: int = 0  # Roughly the bytes that `value` takes up.


class Ended(Exception):
    """The child is of no more use."""

    def __init__(self, accident: Accident, printed: str = "") -> None:
        self.outcome = Outcome(accident=accident, printed=printed)
        self.accident = accident


def _accident(report: Any) -> Accident:
    match report:
        case [str(kind), str(text), list(names), str(label), int(line), str(function)] if (
            kind in KINDS and all(isinstance(name, str) for name in names)
        ):
            classes = [name[:80] for name in names[:20]]
            return Accident(kind, text[:300], classes, label[:200], line % 10**7, function[:80])
    raise Ended(Accident("crash"))


def _positions(reported: list[Any], count: int) -> list[int]:
    return [i for i in reported[:99] if type(i) is int and 0 <= i < count]


def _is(request: Request, function: str, arguments: list[Any], seconds: float) -> bool:
    return request[0] == function and request[1] is arguments and request[2] == seconds


class Session:
    """Calls a program's functions, in a new child whenever the last one is lost."""

    def __init__(
        self,
        spawn: Spawn,
        program: Program,
        suite: Suite,
        *,
        borrowed: dict[str, list[str]] | None = None,
        lender: Callable[[str, list[Any]], Outcome] | None = None,
        house_rules: bool = True,
    ) -> None:
        self.spawn, self.program, self.suite = spawn, program, suite
        self.borrowed, self.lender, self.house_rules = borrowed or {}, lender, house_rules
        self.child: Child | None = None
        self.buffer = bytearray()
        self.queued: deque[Request] = deque()
        self.served: set[str] = set()  # The functions that have run in the present child.
        self.measured = self.loading = 0.0
        self.weight = 0  # Of the last message.
        self.failed_loads: list[Accident] = []
        self.fatal: dict[tuple[str, int, int], Accident] = {}
        self.skipped: list[tuple[str, int, Accident]] | None = None
        self.unloadable: Accident | None = None

    def close(self) -> None:
        self.queued.clear()
        self.served.clear()
        if child := self.child:
            self.child = None
            child.close()

    def queue(self, requests: list[Request]) -> None:
        """Sends calls that are about to be made, so that the child needn't wait between them."""
        self.load()
        if self.child and requests:
            self.queued.extend(requests)
            self.child.send(pickle.dumps(requests))

    def call(self, function: str, arguments: list[Any], seconds: float) -> Outcome:
        if self.queued and not _is(self.queued[0], function, arguments, seconds):
            self.close()  # It is busy with calls that are no longer wanted.
        if not self.queued:
            self.queue([(function, arguments, seconds)])
        if not self.child:
            return Outcome(accident=self.unloadable)
        self.queued.popleft()
        self.served.add(function)
        deadline = Deadline(self.child, seconds)
        try:
            while True:
                match self.receive(deadline):
                    case ["called", value, report, list(changed), str(printed), float(cpu), busy]:
                        accident = None if report is None else _accident(report)
                        positions = changed and _positions(changed, len(arguments))
                        if busy is not False:  # Its threads would slow the next function down.
                            self.close()
                        cpu = cpu if 0 <= cpu <= seconds else seconds
                        return Outcome(value, accident, positions, printed[:500], cpu, self.weight)
                    case ["borrow", str(name), list(given)] if name in self.borrowed:
                        assert self.lender
                        answer = self.lender(name, given)
                        self.child.send(pickle.dumps((answer.value, bool(answer.accident))))
                    case _:
                        raise Ended(Accident("crash"))
        except Ended as ended:
            self.close()
            ended.outcome.seconds = seconds if ended.accident.kind == "timeout" else 0.0
            return ended.outcome

    def load(self) -> None:
        while not self.child and not self.unloadable:
            self.start()
            self.statement: tuple[str, int, int] | None = None
            try:
                failed = self.run_top_level()
            except Ended as ended:
                self.close()
                if self.statement is None:
                    raise GraderFault(
                        "the process for the submission could not be set up"
                    ) from None
                self.fatal[self.statement] = ended.accident
                # Counted apart, since a child may name the same statement every time.
                self.failed_loads.append(ended.accident)
                hangs = sum(accident.kind in TIMEOUTS for accident in self.failed_loads)
                slow = self.loading > LOADING_BUDGET * self.suite.seconds
                if len(self.failed_loads) > MAX_RELOADS or hangs > 2 * HURRY_AFTER or slow:
                    self.unloadable = Accident("unloadable")
                failed = []
            # The first full load only: later ones come after hidden inputs have been seen.
            if self.skipped is None and (self.child or self.unloadable):
                fatal = [(label, line, why) for (label, line, _), why in self.fatal.items()]
                self.skipped = sorted(fatal + failed, key=lambda skip: skip[:2])

    def in_a_hurry(self) -> bool:
        """Whether the file's experiments have cost too much to be run again."""
        hangs = sum(accident.kind in TIMEOUTS for accident in self.fatal.values())
        return hangs >= HURRY_AFTER or self.loading > 1.5 * self.suite.seconds

    def start(self) -> None:
        self.child = self.spawn()
        self.buffer.clear()
        try:
            self.receive(Deadline(self.child, STARTUP_SECONDS))
        except Ended:
            self.close()
            raise GraderFault("the process for the submission did not start") from None

    def run_top_level(self) -> list[tuple[str, int, Accident]]:
        assert self.child
        seconds = self.suite.seconds / 2
        load = Load(
            self.program,
            self.suite.shared,
            self.child.scratch,
            seconds,
            self.suite.memory_mb,
            set(self.fatal),
            self.in_a_hurry(),
            self.borrowed,
            self.house_rules,
        )
        self.child.send(pickle.dumps(load))
        # Until the first statement, none of the student's code has run.
        message = self.receive(Deadline(self.child, STARTUP_SECONDS))
        whole = Deadline(self.child, 10 * seconds)
        try:
            while True:
                match message:
                    case ["at", str(label), int(line), int(column)]:
                        self.statement = (label, line % 10**7, column)
                    case ["loaded", list(failures)]:
                        return [self.skip(failure) for failure in failures[:100]]
                    case _:
                        raise Ended(Accident("crash"))
                message = self.receive(Deadline(self.child, seconds), whole)
        finally:
            self.loading += awake() - whole.began

    @staticmethod
    def skip(failure: Any) -> tuple[str, int, Accident]:
        match failure:
            case [str(label), int(line), report]:
                return label[:200], line % 10**7, _accident(report)
        raise Ended(Accident("crash"))

    def receive(self, *deadlines: Deadline) -> list[Any]:
        assert self.child
        while True:
            if (now := awake()) - self.measured > POLL / 2:
                self.measured = now
                if kind := self.child.excess():
                    raise self.interrupted(kind)
                for deadline in deadlines:
                    if kind := deadline.missed():
                        raise self.interrupted(kind)
            try:
                frame = wire.take(self.buffer)
            except wire.Garbled:
                dying = CRASH_REPORT.match(self.buffer)
                raise (self.last_words if dying else self.interrupted)("crash") from None
            if frame:
                message, self.weight = frame
                match message:
                    case ["ended", report, str(printed)]:
                        raise Ended(_accident(report), printed[:500])
                return message
            data = self.child.read(POLL)
            if data == b"":
                raise Ended(Accident("crash"))
            self.buffer += data or b""

    def interrupted(self, kind: str) -> Ended:
        assert self.child
        self.child.interrupt()
        return self.last_words(kind)

    def last_words(self, kind: str) -> Ended:
        """Looks for the student's line in the traceback that a dying child prints."""
        assert self.child
        labels = {
            cell.label.encode("ascii", "backslashreplace").decode(): cell.label
            for cells in self.program.modules.values()
            for cell in cells
        }
        until = awake() + LAST_WORDS_SECONDS
        while True:
            text = self.buffer[-LAST_WORDS_BYTES:].decode("latin-1")
            for label, line, function in TRACEBACK_LINE.findall(text):
                if label in labels:
                    return Ended(Accident(kind, "", [], labels[label], int(line), function[:80]))
            data = self.child.read(POLL)
            if data == b"" or awake() > until or len(self.buffer) > LAST_WORDS_BYTES:
                return Ended(Accident(kind))
            self.buffer += data or b""
