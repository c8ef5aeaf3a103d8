"""CSV as people save it, and written back the same way."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from charset_normalizer import from_bytes

from autograder.errors import InputError

# Left to choose among all code pages, the library takes a few accents for Chinese or Baltic.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_DELIMITERS = ",;\t|"
_MAX_TITLE_ROWS = 20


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
class CsvRow:
    line: int
    cells: list[str]  # As they were written.

    def text(self, column: int | None) -> str:
        """A cell without its padding. It is empty if there's no such column."""
        if column is None or column >= len(self.cells):
            return ""
        return unicodedata.normalize("NFC", self.cells[column]).strip()

    def texts(self, columns: Iterable[int]) -> list[str]:
        return list(filter(None, map(self.text, columns)))


@dataclass
class Table:
    path: Path
    dialect: Dialect
    header: CsvRow
    rows: list[CsvRow]

    @cached_property
    def headings(self) -> list[str]:
        return [self.header.text(column) for column in range(len(self.header.cells))]

    def headings_like(self, pattern: str) -> dict[int, re.Match[str]]:
        return {n: m for n, text in enumerate(self.headings) if (m := re.fullmatch(pattern, text))}

    def columns(self, *names: str) -> list[int]:
        """The columns with these headings, in this order, whatever their case and punctuation."""
        wanted, found = map(letters, names), list(enumerate(map(letters, self.headings)))
        return [n for name in wanted for n, heading in found if heading == name]

    def column(self, name: str) -> int | None:
        return next(iter(self.columns(name)), None)

    def error(self, row: CsvRow, problem: str) -> InputError:
        return InputError(f"{self.path}, line {row.line}: {problem}")


def letters(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def name_words(name: str) -> list[str]:
    return list(filter(None, map(letters, re.split(r"[\s,-]+", name))))


def decode(data: bytes) -> tuple[str, str]:
    """The text, and the encoding that writes it back as it was, byte-order mark included."""
    # Text that is valid UTF-8 is that. The library would take a lone "−" for three other signs.
    is_utf_8 = b"\0" not in data and data.decode(errors="ignore").encode() == data
    best = from_bytes(
        data, cp_isolation=["utf_8"] if is_utf_8 else _ENCODINGS, threshold=1.0
    ).best()
    if best is None:
        raise ValueError("it isn't text in UTF-8, UTF-16 or Windows-1252")
    return str(best), "utf_8_sig" if best.bom and best.encoding == "utf_8" else best.encoding


def read_table(path: Path, has_header: Callable[[Table], bool], expected: str) -> Table:
    """Reads with the delimiter, and from the row, at which `has_header` knows the table.

    `csv.Sniffer` can't do this: title rows and decimal commas mislead it.
    """
    text, encoding = _read_text(path)
    lines = io.StringIO(text, newline="").readlines()
    for delimiter in sorted(_DELIMITERS, key=text.count, reverse=True):
        rows, broken = _split(lines, delimiter)
        for index, header in enumerate(rows[:_MAX_TITLE_ROWS]):
            line = lines[header.line - 1]
            bare = line.rstrip("\r\n")
            quote_all = bare.count('"') >= 2 * len(header.cells)
            dialect = Dialect(encoding, delimiter, line[len(bare) :] or "\n", quote_all)
            table = Table(path, dialect, header, rows[index + 1 :])
            if has_header(table):
                if broken:
                    raise table.error(broken, "a quotation mark has no partner. Add or remove one.")
                return _checked(table)
    raise InputError(f"{path} {expected}")


def _read_text(path: Path) -> tuple[str, str]:
    try:
        data = path.read_bytes()
        if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            raise ValueError("it is a workbook or a zip")
        return decode(data)
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}. Check the path.") from error
    except ValueError as error:
        raise InputError(f"Can't read {path}: {error}. Save it as CSV in UTF-8.") from error


def _split(lines: list[str], delimiter: str) -> tuple[list[CsvRow], CsvRow | None]:
    """The rows that aren't empty, and the broken one that ended them, if any."""
    spaced = any(re.search(rf'{re.escape(delimiter)} +"[^"]', line) for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                rows.append(CsvRow(line, cells))
            line = reader.line_num + 1
    except csv.Error:
        return rows, CsvRow(line, [])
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
