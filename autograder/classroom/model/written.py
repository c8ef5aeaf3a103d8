"""Written questions, and a student's answer to one."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class MarkingGuide:
    """What the course says of its written questions."""

    questions: dict[str, str] = field(default_factory=dict)  # Markdown, by question.
    notes: dict[str, str] = field(default_factory=dict)  # Model answers and marking points.
    # What students were given, to tell it from what they wrote.
    handed_out_lines: frozenset[str] = frozenset()
    handed_out_files: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Answer:
    max_score: float
    fingerprint: str  # Equal between two answers that must get the same mark.
    text: str = ""  # Markdown, from under the question's heading.
    stray: str = ""  # Other text of theirs, which may belong to it.
    documents: tuple[str, ...] = ()  # Files that may hold it, and that can't be shown.

    @property
    def is_blank(self) -> bool:
        """Whether there is nothing for a human to read."""
        return not (self.text or self.stray or self.documents)
