"""Starting a child with a program loaded, past the statements that end a child."""

from dataclasses import replace

from autograder.errors import GraderFault
from autograder.judge.execution.connection import Connection
from autograder.judge.execution.deadline import Deadline
from autograder.judge.execution.outcome import Failure
from autograder.judge.execution.process import Spawn
from autograder.judge.execution.protocol import Ended, Load, Reply, read_failure, read_place
from autograder.judge.submission.program import Place

STARTUP_SECONDS = 60
MAX_RELOADS = 20
# As multiples of one statement's limit: one load, and all the loads of a program together.
ONE_LOAD, ALL_LOADS = 10, 60


class Loader:
    def __init__(self, spawn: Spawn, load: Load) -> None:
        self.spawn, self.load = spawn, load
        self.fatal: dict[Place, Failure] = {}
        # From the first full load only, since later ones come after hidden inputs have been seen.
        self.skipped: dict[Place, Failure] | None = None
        self.reloads = 0
        self.spent = 0.0
        self.gave_up = False

    def start(self) -> Connection | None:
        """A child that is ready for calls, or None if the program can't be loaded at all."""
        while not self.gave_up:
            connection = Connection(self.spawn(), [cell.label for cell in self.load.program.cells])
            failed = None
            try:
                failed = self.run_top_level(connection)
            finally:
                if failed is None:
                    connection.child.close()
            hangs = sum(failure.kind.out_of_time for failure in self.fatal.values())
            self.gave_up |= self.reloads > MAX_RELOADS or hangs >= ONE_LOAD
            self.gave_up |= self.spent > ALL_LOADS * self.load.seconds
            if self.skipped is None and (failed is not None or self.gave_up):
                self.skipped = self.fatal | (failed or {})
            if failed is not None:
                return connection
        return None

    def run_top_level(self, connection: Connection) -> dict[Place, Failure] | None:
        """The statements that failed, or None if one of them ended the child."""
        child, seconds = connection.child, self.load.seconds
        try:  # Until the first statement, none of the student's code has run.
            connection.receive(Deadline(child, STARTUP_SECONDS))
            connection.send(replace(self.load, scratch=child.scratch, skip=frozenset(self.fatal)))
            message = connection.receive(Deadline(child, STARTUP_SECONDS))
        except Ended as ended:
            why = ended.failure.text or ended.failure.kind
            raise GraderFault(f"the process for the submission did not start ({why})") from None
        place, whole = Place(self.load.program.main, 0), Deadline(child, ONE_LOAD * seconds)
        try:
            while not (kind := whole.missed()):
                match message:
                    case [Reply.STATEMENT, *parts]:
                        place = read_place(parts)
                    case [Reply.LOADED, list(pairs)] if all(map(_is_pair, pairs)):
                        return {read_place(at): read_failure(why) for at, why in pairs[:100]}
                    case _:
                        raise Ended
                message = connection.receive(Deadline(child, seconds), whole)
            raise Ended(Failure(kind))
        except Ended as ended:
            self.fatal[place] = replace(ended.failure, limit=seconds)
            self.reloads += 1  # Counted apart, since a child may name the same place every time.
            self.gave_up = whole.missed() is not None
            return None
        finally:
            self.spent += whole.cpu + whole.asleep


def _is_pair(value: object) -> bool:
    return isinstance(value, list) and len(value) == 2
