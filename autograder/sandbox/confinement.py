"""Choosing this machine's sandbox, and checking that it works before anything is graded."""

import json
import os
import socket
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from autograder.errors import GraderFault, InputError
from autograder.judge.execution.packages import installed
from autograder.judge.execution.process import Spawn, Spawned
from autograder.judge.execution.session import Session, load_of
from autograder.judge.submission.program import Program
from autograder.judge.suite.model import Suite
from autograder.sandbox.advice import advice


@contextmanager
def unconfined(suite: Suite, private: Sequence[Path]) -> Iterator[Spawn]:
    """For --no-sandbox: only the limits and the restrictions."""
    yield Spawned


@contextmanager
def confined(suite: Suite, private: Sequence[Path], *, throwaway: bool = False) -> Iterator[Spawn]:
    """A way to start children that can't reach `private`, or anything else of the machine's.

    `throwaway` is for a container that ends with the run. Only there will a weaker sandbox do.
    """
    installed(suite.packages)  # Or it says how to install them.
    paths = [str(path.resolve()) for path in private]
    sandboxes = {"linux": ["landlock"], "darwin": ["seatbelt"]}.get(sys.platform, [])
    if throwaway and sys.platform == "linux" and os.geteuid() == 0:
        sandboxes.append("unprivileged_user")
    faults = []
    for sandbox in sandboxes:
        with ExitStack() as stack:
            try:
                spawn = _start(sandbox, suite, paths, stack)
                _probe(spawn, suite, paths)
            except GraderFault as fault:
                faults.append(f"{sandbox}: {fault}")
                continue
            yield spawn
            return
    why = "\n".join(faults) or "There is a sandbox only for Linux and macOS."
    raise InputError(
        f"Student code can't run in a sandbox on this machine.\n{why}\n\n{advice(throwaway)}"
    )


def _start(sandbox: str, suite: Suite, private: list[str], stack: ExitStack) -> Spawn:
    if sandbox == "seatbelt":
        return lambda: Spawned(
            "autograder.sandbox.macos:serve", json.dumps(private), *suite.packages
        )
    from autograder.sandbox.fork_client import ForkServer

    return stack.enter_context(closing(ForkServer(sandbox, suite, private))).spawn


def _probe(spawn: Spawn, suite: Suite, private: list[str]) -> None:
    source = Path(__file__).with_name("escape_probe.py").read_text(encoding="utf-8")
    program = Program.of("escape_probe.py", {"escape_probe.py": source})
    session = Session(spawn, replace(load_of(program, suite), seconds=30, restricted=False))
    with (
        closing(session),
        tempfile.NamedTemporaryFile(prefix="homework-") as canary,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        files = [path for path in private if os.path.isfile(path)]
        arguments = [canary.name, files, listener.getsockname()[1], os.getpid()]
        outcome = session.call("breaches", arguments, 30)
    # An import that failed at the top is the cause of whatever failed after it.
    if failure := next(iter((session.loader.skipped or {}).values()), outcome.failure):
        error = ": ".join([*failure.classes[:1], failure.text or failure.kind])
        raise GraderFault(f"Python doesn't work inside it ({error})")
    if outcome.value:
        raise GraderFault(f"a confined process could still {', '.join(outcome.value)}")
