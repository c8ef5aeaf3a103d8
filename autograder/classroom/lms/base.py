"""What the rest of the grader may ask of an LMS, with the usual answers."""

import re
from collections.abc import Sequence
from typing import Literal

from autograder.classroom.model.gradebook_export import Export, Match, id_key
from autograder.classroom.model.submission import Attempt, Piece, Submission, assemble
from autograder.classroom.sheets.csv_table import Table
from autograder.judge.submission.file_tree import Node


class Lms:
    name: str
    entry_name: re.Pattern[str]  # How it names a file or folder in a download.
    # Whether a download's ids are known only to this LMS, to other systems too, or may be either.
    ids: Literal["internal", "shared", "any"] = "shared"
    export_name = ""  # What it calls the gradebook file that we fill in.
    times_in_export = False  # That file has the times of submission, and the download has none.
    takes_feedback_zip = False  # It takes feedback back as a zip, laid out like the download.
    group_advice = ""  # What to do if the download doesn't name a group's members.
    import_advice = ""  # What can go wrong in an import, and doesn't show in the export.
    late_advice = ""  # Said when a late penalty goes into its gradebook.
    skips_over_maximum = False  # Its import leaves out a grade above the column's maximum.
    over_maximum = "they are entered in full"  # What becomes of such grades.

    def own_entries(self, nodes: Sequence[Node]) -> list[Node]:
        """Which of a folder's entries this LMS made, judged by their names alone."""
        return [node for node in nodes if self.entry_name.fullmatch(node.name)]

    def read_download(self, nodes: Sequence[Node]) -> list[Submission]:
        entries = ((node, self.entry_name.fullmatch(node.name)) for node in nodes)
        return assemble(self.read_entry(node, entry) for node, entry in entries if entry)

    def read_entry(self, node: Node, entry: re.Match[str]) -> Piece:
        """Needed unless `read_download` is replaced."""
        raise NotImplementedError

    def download_advice(self, submissions: Sequence[Submission]) -> str:
        return ""

    def read_export(self, table: Table) -> Export | None:
        """None if the table isn't this LMS's gradebook."""
        return None

    def match(self, submission: Submission, export: Export) -> Match:
        """Whose work it is, when both the download and the export come from this LMS."""
        return Match(export.by_own_id.get(id_key(submission.id), []))

    def complete(self, attempt: Attempt, match: Match, sender: Match, table: Table) -> Attempt:
        """The attempt, with whatever this LMS's own export adds to it."""
        return attempt
