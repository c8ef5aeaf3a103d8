"""Each submission's graded code as one file, for MOSS or JPlag; and which of them are the same."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from autograder.classroom.model.result import Student
from autograder.classroom.run.outcome import RunOutcome


def code_name(page: str) -> str:
    return f"code/{PurePosixPath(page).stem}.py"


def code_files(run: RunOutcome, pages: dict[str, str]) -> Iterator[tuple[str, bytes]]:
    for student in _senders(run):
        parts = (f"# {' '.join(name.split())}\n{text}\n" for name, text in student.code.items())
        yield code_name(pages[student.id]), "\n".join(parts).encode(errors="replace")


def same_code(run: RunOutcome) -> list[list[Student]]:
    """Submissions that differ only in comments and spacing, largest set first."""
    sets = defaultdict(list)
    for student in _senders(run):
        sets[student.code_hash].append(student)
    return sorted((s for hash, s in sets.items() if hash and len(s) > 1), key=len, reverse=True)


def _senders(run: RunOutcome) -> list[Student]:
    """One student for each graded submission, since a group's members share their files."""
    senders: dict[int, Student] = {}
    for entry, student in run.pairs():
        if student.file and entry.sender_id == entry.id:
            senders.setdefault(id(entry.attempt.nodes[0]), student)
    return list(senders.values())
