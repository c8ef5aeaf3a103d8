"""The child's side of the conversation: load a program, then answer calls one by one."""

import _thread
import faulthandler
import importlib
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, NoReturn

import numpy as np

from autograder.judge.execution import packages, wire
from autograder.judge.execution.child import restrictions
from autograder.judge.execution.child.failures import failure_of, placed
from autograder.judge.execution.child.importer import Gate, share
from autograder.judge.execution.child.substitutes import substitute
from autograder.judge.execution.child.top_level import StudentImporter
from autograder.judge.execution.child.watchdog import Stack, Watchdog
from autograder.judge.execution.outcome import Failure, Kind
from autograder.judge.execution.protocol import Load, Reply, Substitute, failure_parts
from autograder.judge.submission.dependencies import Outline, Scope
from autograder.judge.submission.program import Cell, Place, Program, module_name
from autograder.judge.suite.arguments import SHARED, Code, Keyword, Lines, apply, remade
from autograder.judge.suite.model import has_data, packages_in
from autograder.judge.suite.plain_data import Odd

REAL_EXIT = os._exit
OURS = {
    cls.__name__: cls
    for cls in (Load, Substitute, Program, Cell, Place, Scope, Code, Keyword, Lines, Odd)
}


class Requests(pickle.Unpickler):
    """Finds our classes without an import, which the `Gate` would refuse."""

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("autograder."):
            return OURS[name]
        return super().find_class(module, name)


class Server:
    def __init__(self, reading: int, writing: int) -> None:
        self.requests = os.fdopen(reading, "rb")
        self.replies = os.fdopen(writing, "wb")
        # A crash prints its traceback down the same pipe, where the parent looks for the line.
        faulthandler.enable(writing, all_threads=False)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGTERM, writing, all_threads=True, chain=True)
        self.reserve = bytes(8 << 20)  # Freed to leave room for reporting a MemoryError.
        self.arrays: dict[Any, np.ndarray] = {}

    def send(self, frame: bytes) -> None:
        self.replies.write(frame)
        self.replies.flush()

    def serve(self, gate: Gate | None, confine: Callable[[], None]) -> NoReturn:
        self.send(wire.encode([Reply.READY]))
        load: Load = Requests(self.requests).load()
        restrictions.allow_packages(load.packages)
        packages.import_early(load.early)
        confine()
        self.load(load, gate)
        while True:
            for request in Requests(self.requests).load():
                self.call(*request)

    def give_up(self, kind: Kind, stacks: list[Stack]) -> NoReturn:
        """Blames the innermost call that never returned, and in it the loop that never ended."""
        lines_seen = [dict(stack) for stack in stacks]
        stuck = [pair for pair in stacks[0] if all(pair[0] in seen for seen in lines_seen)]
        failure = placed(Failure(kind), stuck or stacks[0], self.labels)
        frames = [frame for frame, _ in stuck if frame.f_code.co_filename in self.labels]
        if frames and kind is Kind.TIMEOUT:
            lines = {seen[frames[0]] or failure.line for seen in lines_seen}
            failure.line = self.outline.loop_around(failure.label, lines) or failure.line
        self.end_with(failure)

    def end_with(self, failure: Failure) -> NoReturn:
        self.send(wire.encode([Reply.ENDED, failure_parts(failure), self.printed.take()]))
        REAL_EXIT(0)

    def report(self, error: BaseException) -> list[Any]:
        if isinstance(error, MemoryError):
            self.reserve = b""
            self.end_with(failure_of(error, self.labels))
        return failure_parts(failure_of(error, self.labels))

    def load(self, load: Load, gate: Gate | None) -> None:
        program = load.program
        self.labels = {cell.label for cell in program.cells}
        self.packages = packages_in(load.shared)
        self.outline = Outline(program, load.graded)
        self.printed = restrictions.furnish(load.scratch, program.data)
        self.random = bool(load.packages) or any("random" in cell.text for cell in program.cells)
        if self.random:
            restrictions.seed_generators()
        if not gate:
            restrictions.limit_resources(load.memory_mb)
            share(load.shared)
            (gate := Gate(self.packages, load.packages)).close()
        if has_data(program.data):  # Then the package is imported only now, beside its files.
            packages.import_early([SHARED])
        self.watchdog = Watchdog(self.give_up, self.labels, load.memory_mb)

        @contextmanager
        def timed(place: Place) -> Iterator[None]:
            # Said beforehand, since a crash would leave no time to say it.
            self.send(wire.encode([Reply.STATEMENT, *place]))
            self.watchdog.start(load.seconds)
            try:
                yield
            finally:
                self.watchdog.stop()

        skip = set(load.skip)
        with timed(parsing := Place(program.main, 0)):
            skip |= set() if parsing in skip else self.outline.left_out(load.scope)
        own = StudentImporter(self.outline, skip, timed, gate)
        sys.meta_path.insert(0, own)
        if load.restricted:
            restrictions.enforce(load.scratch)
        try:
            self.module = importlib.import_module(module_name(program.main))
        except MemoryError as error:
            self.report(error)
        own.timed = lambda place: nullcontext()  # A later import is on its call's clock.
        for name, helper in load.substituted.items():
            modules = filter(None, map(sys.modules.get, own.paths))
            substitute(name, helper, self.module, modules, self.ask_helper)
        errors = [[place, self.report(error)] for place, error in list(own.errors.items())[:100]]
        self.printed.take()
        self.threads = _thread._count()
        self.send(wire.encode([Reply.LOADED, errors]))

    def ask_helper(self, name: str, arguments: list[Any]) -> Any:
        with self.watchdog.lock:
            self.send(wire.encode([Reply.ASK_HELPER, name, arguments]))
        value, failed = Requests(self.requests).load()
        if failed:
            raise ValueError(f"the staff's {name} could not use these arguments")
        return value

    def argument(self, position: int, value: Any) -> Any:
        if isinstance(value, Code):
            return value.value(self.packages)
        if not isinstance(value, np.ndarray):
            return value
        # The same array objects come back with new contents, so that a cache keyed on identity
        # goes wrong every time, and not by the luck of the allocator.
        kept = self.arrays.setdefault((position, value.shape, value.dtype), value)
        kept[...] = value
        return kept

    def function(self, target: str) -> Callable[..., Any] | None:
        module, _, name = target.rpartition(":")
        found = getattr(importlib.import_module(module) if module else self.module, name, None)
        return found if callable(found) else None

    def call(self, target: str, given: list[Any], limit: float) -> None:
        arguments = [remade(each, partial(self.argument, n)) for n, each in enumerate(given)]
        before = list(map(_fingerprint, arguments))
        if self.random:
            restrictions.seed_generators()
        seconds = 0.0
        self.watchdog.start(limit)
        try:
            function = self.function(target)
            value = apply(function, arguments) if function else None
            seconds = self.watchdog.used()
            failure = None if function else failure_parts(Failure(Kind.MISSING))
        except BaseException as error:
            value, failure = None, self.report(error)
        changed = [i for i, each in enumerate(arguments) if _fingerprint(each) != before[i]]
        if changed:
            self.arrays.clear()
        rest = [changed, self.printed.take(), seconds, _thread._count() > self.threads]
        try:  # Still on the clock: reading the result may run the student's code.
            frame = wire.encode([Reply.CALLED, value, failure, *rest])
        except wire.TooLarge:
            frame = wire.encode([Reply.CALLED, wire.TOO_LARGE, failure, *rest])
        except BaseException as error:
            frame = wire.encode([Reply.CALLED, None, self.report(error), *rest])
        self.watchdog.stop()
        self.send(frame)


def _fingerprint(value: Any) -> Any:
    if isinstance(value, Keyword):
        return _fingerprint(value.value)
    if isinstance(value, set):  # Taking an item out and putting it back can change the order.
        return frozenset(value)
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.flags.writeable, value.tobytes()
    return value if isinstance(value, float | int) else repr(value)


@contextmanager
def until_exit(writing: int) -> Iterator[None]:
    """Ends the process afterwards, and first tells the parent of any error of our own."""
    try:
        yield
    except Exception as error:
        failure = Failure(Kind.CRASH, f"{type(error).__name__}: {error}")
        os.write(writing, wire.encode([Reply.ENDED, failure_parts(failure), ""]))
    finally:
        REAL_EXIT(0)


def serve(
    reading: int, writing: int, gate: Gate | None = None, confine: Callable[[], None] = lambda: None
) -> NoReturn:
    """With a `gate`, the shared package is in place, and `confine` sets the resource limits."""
    with until_exit(writing):
        Server(reading, writing).serve(gate, confine)


def serve_standard_streams() -> NoReturn:
    reading, writing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    serve(reading, writing)
