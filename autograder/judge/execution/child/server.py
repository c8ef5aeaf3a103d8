"""The child's side of the conversation: load a program, then answer calls one by one.

Requests come from the trusted parent, as pickles. Replies are `wire` frames.
"""

import _thread
import faulthandler
import importlib
import inspect
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from autograder.judge.execution import wire
from autograder.judge.execution.child import failures, restrictions
from autograder.judge.execution.child.importer import ForgivingImporter, Gate, Statement, share
from autograder.judge.execution.child.watchdog import Watchdog
from autograder.judge.execution.protocol import Load
from autograder.judge.submission.parse import Cell, Program, module_name
from autograder.judge.suite.model import Code, packages_in
from autograder.judge.suite.plain_data import Odd

REAL_EXIT = os._exit
OURS = {cls.__name__: cls for cls in (Load, Program, Cell, Code, Odd)}


class Requests(pickle.Unpickler):
    """Finds our classes without an import, which the `Gate` would refuse."""

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("autograder."):
            return OURS[name]
        return super().find_class(module, name)


class Server:
    def __init__(self, reading: int, writing: int, prepared: bool) -> None:
        self.prepared = prepared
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

    def serve(self) -> None:
        self.send(wire.encode(["ready"]))
        self.load(Requests(self.requests).load())
        while True:
            for request in Requests(self.requests).load():
                self.call(*request)

    def give_up(self, kind: str, frame: FrameType | None) -> NoReturn:
        where = failures.place(traceback.walk_stack(frame) if frame else [], self.labels)
        self.end_with([kind, "", [], *where])

    def end_with(self, accident: list[Any]) -> NoReturn:
        self.send(wire.encode(["ended", accident, self.printed.take()]))
        REAL_EXIT(0)

    def accident(self, error: BaseException) -> list[Any]:
        if isinstance(error, MemoryError):
            self.reserve = b""
            self.end_with(failures.report(error, self.labels))
        return failures.report(error, self.labels)

    def load(self, load: Load) -> None:
        cells = [cell for cells in load.program.modules.values() for cell in cells]
        self.labels = {cell.label for cell in cells}
        self.main = module_name(load.program.main)
        self.packages = packages_in(load.shared)
        self.printed = restrictions.furnish(load.scratch, load.program.data)
        self.random = any("random" in cell.text for cell in cells)
        if self.random:
            restrictions.seed_generators()
        if not self.prepared:
            restrictions.limit_resources(load.memory_mb)
            sys.meta_path.insert(0, Gate(self.packages))
            share(load.shared)
        self.watchdog = Watchdog(self.give_up, load.memory_mb)
        began = self.watchdog.used()

        @contextmanager
        def timed(statement: Statement) -> Iterator[None]:
            # Said beforehand, since a crash would leave no time to say it.
            self.send(wire.encode(["at", *statement]))
            self.watchdog.start(load.seconds)
            try:
                yield
            finally:
                self.watchdog.stop()

        def in_a_hurry() -> bool:
            return load.hurry or self.watchdog.used() - began > 2 * load.seconds

        own = ForgivingImporter(load.program.modules, load.skip, timed, in_a_hurry)
        self.own_modules = own.modules
        sys.meta_path.insert(1, own)  # After the shared package, and before the gate.
        if load.house_rules:
            restrictions.enforce(load.scratch)
        try:
            self.module = importlib.import_module(self.main)
        except MemoryError as error:
            self.accident(error)
        own.timed = lambda statement: nullcontext()  # A later import is on its call's clock.
        for name, parameters in load.borrowed.items():
            self.borrow(name, parameters)
        skipped = [[*where[:2], self.accident(error)] for where, error in own.failures[:100]]
        self.printed.take()
        self.threads = _thread._count()
        self.send(wire.encode(["loaded", skipped]))

    def borrow(self, name: str, parameters: list[str]) -> None:
        """Replaces the student's function with one that asks the parent for each answer."""
        own = getattr(self.module, name, None)

        def borrowed(*arguments: Any, **options: Any) -> Any:
            try:  # The student may have renamed its parameters, or added some.
                bound = inspect.signature(own).bind(*arguments, **options)  # type: ignore[arg-type]
                bound.apply_defaults()
                given = list(bound.args)
            except (TypeError, ValueError):
                given = list(arguments)
            given += [options[key] for key in parameters[len(given) :] if key in options]
            with self.watchdog.lock:
                self.send(wire.encode(["borrow", name, given[: len(parameters)]]))
            value, complaint = Requests(self.requests).load()
            if complaint:
                raise ValueError(f"the staff's {name} could not use these arguments")
            return value

        for module in filter(None, map(sys.modules.get, self.own_modules)):
            names = [alias for alias, value in vars(module).items() if value is own] if own else []
            vars(module).update(dict.fromkeys(names or [name], borrowed))

    def argument(self, position: int, value: Any) -> Any:
        if isinstance(value, Code):
            names: dict[str, Any] = {"np": np}
            for package in self.packages:
                names |= vars(importlib.import_module(package))
            return eval(value.expression, names)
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
        arguments = [self.argument(*each) for each in enumerate(given)]
        before = list(map(_fingerprint, arguments))
        if self.random:
            restrictions.seed_generators()
        seconds = 0.0
        self.watchdog.start(limit)
        try:
            function = self.function(target)
            value = function(*arguments) if function else None
            seconds = self.watchdog.clock() - self.watchdog.started
            accident = None if function else ["missing", "", [], "", 0, ""]
        except BaseException as error:
            value, accident = None, self.accident(error)
        changed = [i for i, each in enumerate(arguments) if _fingerprint(each) != before[i]]
        if changed:
            self.arrays.clear()
        rest = [changed, self.printed.take(), seconds, _thread._count() > self.threads]
        try:  # Still on the clock: reading the result may run the student's code.
            frame = wire.encode(["called", value, accident, *rest])
        except wire.TooLarge:
            frame = wire.encode(["called", wire.TOO_LARGE, accident, *rest])
        except BaseException as error:
            frame = wire.encode(["called", None, self.accident(error), *rest])
        self.watchdog.stop()
        self.send(frame)


def _fingerprint(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.flags.writeable, value.tobytes()
    return value if isinstance(value, float | int) else repr(value)


def serve(reading: int, writing: int, *, prepared: bool = False) -> NoReturn:
    """`prepared` says that the resource limits, the gate and the shared package are in place."""
    try:
        Server(reading, writing, prepared).serve()
    finally:
        REAL_EXIT(0)


def serve_standard_streams() -> NoReturn:
    reading, writing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    serve(reading, writing)
