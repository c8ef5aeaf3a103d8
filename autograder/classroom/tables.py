"""CSV as people save it, and written back the same way."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from autograder.errors import InputError

# Left to choose among all code pages, the library takes a few accents for Chinese or Baltic.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_DELIMITERS = ",;\t|"
_MAX_TITLE_ROWS = 20


class Decoded(NamedTuple):
    text: str
    encoding: str  # The one that writes it back as it was, byte-order mark included.


@dataclass(frozen=True, slots=True)
class Dialect:
    encoding: str
    delimiter: str
    line_end: str
    quote_all: bool

    def write(self, rows: Iterable[Sequence[str]]) -> bytes:
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=self.delimiter,
            lineterminator=self.line_end,
            quoting=csv.QUOTE_ALL if self.quote_all else csv.QUOTE_MINIMAL,
        ).writerows(rows)
        return text.getvalue().encode(self.encoding)


@dataclass(slots=True)
class Row:
    line: int
    cells: list[str]  # As they were written.

    def text(self, column: int | None) -> str:
        """A cell without its padding. It is empty if there's no such column."""
        if column is None or column >= len(self.cells):
            return ""
        return unicodedata.normalize("NFC", self.cells[column]).strip()


@dataclass(slots=True)
class Table:
    path: Path
    dialect: Dialect
    header: Row
    rows: list[Row]

    @property
    def headings(self) -> list[str]:
        return [self.header.text(column) for column in range(len(self.header.cells))]

    def columns(self, *names: str) -> list[int]:
        """The columns with any of these headings, whatever their case and punctuation."""
        wanted = set(map(letters, names))
        return [n for n, heading in enumerate(self.headings) if letters(heading) in wanted]

    def column(self, *names: str) -> int | None:
        return next(iter(self.columns(*names)), None)

    def error(self, row: Row, problem: str) -> InputError:
        return InputError(f"{self.path}, line {row.line}: {problem}")


def letters(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def decode(data: bytes) -> Decoded:
    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if best is None:
        raise ValueError("it isn't text in UTF-8, UTF-16 or Windows-1252")
    return Decoded(
        str(best), "utf_8_sig" if best.bom and best.encoding == "utf_8" else best.encoding
    )


def read_table(path: Path, has_header: Callable[[Table], bool], expected: str) -> Table:
    """Reads with the delimiter, and from the row, at which `has_header` knows the table."""
    text, encoding = _read_text(path)
    lines = io.StringIO(text, newline="").readlines()
    problem = f"{path} {expected}"
    for delimiter in sorted(_DELIMITERS, key=text.count, reverse=True):
        rows, broken_line = _split(lines, delimiter)
        for index, header in enumerate(rows[:_MAX_TITLE_ROWS]):
            line = lines[header.line - 1]
            bare = line.rstrip("\r\n")
            quote_all = bare.count('"') >= 2 * len(header.cells)
            dialect = Dialect(encoding, delimiter, line[len(bare) :] or "\n", quote_all)
            table = Table(path, dialect, header, rows[index + 1 :])
            if has_header(table):
                if broken_line:
                    raise table.error(
                        Row(broken_line, []), "a quotation mark is unpaired. Mend it."
                    )
                return _checked(table)
    raise InputError(problem)


def _read_text(path: Path) -> Decoded:
    try:
        data = path.read_bytes()
        if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            raise ValueError("it is a workbook or a zip")
        return decode(data)
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}. Check the path.") from error
    except ValueError as error:
        raise InputError(f"Can't read {path}: {error}. Save it as CSV in UTF-8.") from error


def _split(lines: list[str], delimiter: str) -> tuple[list[Row], int | None]:
    """The rows that aren't empty, up to the line of the first broken one."""
    spaced = any(re.search(rf'{re.escape(delimiter)} +"[^"]', line) for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error:
        return rows, line
    return rows, None


def _checked(table: Table) -> Table:
    headings = table.headings
    width = max(n for n, heading in enumerate(headings, 1) if heading)
    # Pasting two exports together repeats the header.
    table.rows = [row for row in table.rows if row.cells != table.header.cells]
    for row in table.rows:
        if "".join(row.cells[width:]).strip():
            raise table.error(
                row,
                "this row has more cells than there are headings. Add the missing heading, or "
                f"put quotation marks around a value that holds {table.dialect.delimiter!r}.",
            )
        row.cells += [""] * (width - len(row.cells))
    return table
