"""Reads each submission when a worker is ready for it, and has equal ones graded only once."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from autograder.classroom.journal import Journal, verdict_fields
from autograder.classroom.results import Graded
from autograder.classroom.roster import Entry
from autograder.classroom.workers import Job
from autograder.errors import NeedsHuman
from autograder.judge.scoring.verdicts import Verdict
from autograder.judge.submission.unpack import digest, read_nodes

Progress = Callable[[int, int], None]


class Batch:
    def __init__(self, roster: Sequence[Entry], journal: Journal, progress: Progress) -> None:
        self.journal = journal
        self.results: dict[str, Graded] = {}  # By the journal's key.
        self.reused = 0
        self._roster = roster
        self._progress = progress
        self._done = 0
        self._keys: dict[str, tuple[str, str]] = {}  # The key and the files' hash, by id.
        self._unread: dict[str, Graded] = {}  # By id.
        self._earlier: set[str] = set()
        self._waiting: Counter[str] = Counter()
        self._verdicts: dict[object, Verdict] = {}

    def jobs(self) -> Iterator[Job]:
        self._advance(0)
        for entry in self._roster:
            try:
                files = _read(entry)
            except NeedsHuman as doubt:
                self._unread[entry.id] = Graded("needs_human", reason=str(doubt))
                self._advance(1)
                continue
            submission_hash = digest(files)
            key = self.journal.key(submission_hash, entry.adjustment.file)
            self._keys[entry.id] = key, submission_hash
            if earlier := self.journal.take(key):
                self._keep(key, earlier)
                self._earlier.add(key)
            if key in self.results:
                self.reused += key in self._earlier
                self._advance(1)
            else:
                self._waiting[key] += 1
                if self._waiting[key] == 1:
                    yield Job(key, files, entry.adjustment.file)

    def record(self, key: str, graded: Graded) -> None:
        self._keep(key, graded)
        self.journal.add(key, graded)
        self._advance(self._waiting.pop(key))

    def outcome(self, entry: Entry) -> tuple[Graded, str]:
        """The result, and the hash of the files that it is for."""
        if entry.id in self._unread:
            return self._unread[entry.id], ""
        key, submission_hash = self._keys[entry.id]
        return self.results[key], submission_hash

    def _keep(self, key: str, graded: Graded) -> None:
        # Most verdicts recur across a class, and one copy of each saves most of the memory.
        graded.rows = [self._verdicts.setdefault(verdict_fields(row), row) for row in graded.rows]
        self.results[key] = graded

    def _advance(self, count: int) -> None:
        self._done += count
        self._progress(self._done, len(self._roster))


def _read(entry: Entry) -> dict[str, bytes]:
    undecided = "" if entry.adjustment.attempt else entry.submission.doubt
    if doubt := undecided or entry.attempt.doubt:
        raise NeedsHuman(doubt)
    if files := read_nodes(entry.attempt.nodes):
        return files
    raise NeedsHuman("The submission is empty. Ask for it again, or give a `score`.")
