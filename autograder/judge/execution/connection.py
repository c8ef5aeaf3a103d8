"""The parent's line to one child. Whatever the child does, listening ends."""

import io
import pickle
import re
import time
from typing import Any

import numpy as np

from autograder.errors import GraderFault
from autograder.judge.execution import wire
from autograder.judge.execution.deadline import Deadline
from autograder.judge.execution.outcome import Failure, Kind
from autograder.judge.execution.process import Child
from autograder.judge.execution.protocol import Ended, Reply, read_failure

POLL = 0.02
LAST_WORDS_POLLS, LAST_WORDS_BYTES = 100, 50_000
CRASH_REPORT = re.compile(rb"Fatal Python error|Windows fatal exception")
TRACEBACK_LINE = re.compile(r'File "(.{1,600})", line (\d{1,7}) in (\S+)\s')


class Pickler(pickle.Pickler):
    """NumPy's own way to pickle a small array takes longer than most calls do."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is np.ndarray and value.dtype.kind in "bif":
            return np.ndarray, (value.shape, value.dtype, bytearray(value.tobytes()))
        return NotImplemented


class Connection:
    def __init__(self, child: Child, labels: list[str]) -> None:
        self.child, self.labels = child, labels
        self.buffer = bytearray()
        self.measured = 0.0
        self.weight = 0  # Of the last message.

    def send(self, message: object) -> None:
        Pickler(file := io.BytesIO()).dump(message)
        self.child.send(file.getvalue())

    def receive(self, *deadlines: Deadline) -> list[Any]:
        silence = 0.0
        while True:
            if (now := time.monotonic()) - self.measured > POLL / 2:
                self.measured = now
                if kind := self.child.excess():
                    raise self.interrupted(kind)
            if message := self.take():
                return message
            # Measured before the pipe is read, or a slow parent would blame this call for the next.
            missed = next(filter(None, [each.missed(silence) for each in deadlines]), None)
            data = self.child.read(0 if missed else POLL)
            if data == b"":
                if self.child.was_killed():
                    raise GraderFault("the machine killed the submission's process")
                raise Ended
            if missed and not data:
                raise self.interrupted(missed)
            silence = 0.0 if data else min(POLL, time.monotonic() - now)
            self.buffer += data or b""

    def take(self) -> list[Any] | None:
        try:
            if not (frame := wire.take(self.buffer)):
                return None
        except wire.Garbled:
            dying = CRASH_REPORT.match(self.buffer)
            raise (self.last_words if dying else self.interrupted)(Kind.CRASH) from None
        message, self.weight = frame
        if not isinstance(message[0], str):
            raise Ended
        match message:
            case [Reply.ENDED, failure, str(printed)]:
                raise Ended(read_failure(failure), printed)
        return message

    def interrupted(self, kind: Kind) -> Ended:
        self.child.interrupt()
        return self.last_words(kind)

    def last_words(self, kind: Kind) -> Ended:
        """Looks for the student's line in the traceback that a dying child prints."""
        labels = {each.encode("ascii", "backslashreplace").decode(): each for each in self.labels}
        for _ in range(LAST_WORDS_POLLS):
            text = self.buffer[-LAST_WORDS_BYTES:].decode("latin-1")
            for label, line, function in TRACEBACK_LINE.findall(text):
                if label in labels:
                    failure = Failure(kind, label=labels[label], line=int(line), function=function)
                    return Ended(failure)
            data = self.child.read(POLL)
            if data == b"" or len(self.buffer) > LAST_WORDS_BYTES:
                break
            self.buffer += data or b""
        return Ended(Failure(kind))
