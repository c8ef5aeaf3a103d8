"""Numbers and times as people write them. An ambiguous one is a ValueError that gives the fix."""

import re
import unicodedata
from datetime import datetime, time, timedelta

from dateutil import parser

_TIME_EXAMPLE = "Write it like 2031-03-04 23:59"
_DURATION = re.compile(r"\+?([\d.,]+)\s*(d|days?|h|hrs?|hours?|mins?|minutes?|w|weeks?)", re.I)
_UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes"}


def parse_number(text: str) -> float:
    """A number that isn't negative, with a decimal point or a decimal comma."""
    digits = unicodedata.normalize("NFKC", text).strip().removeprefix("+")
    digits = re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", digits)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        whole, rest = re.split("[.,]", digits)
        raise ValueError(f"could be two numbers. Write {whole}{rest} or {whole}.{rest}0")
    if grouped := re.fullmatch(r"\d{1,3}([.,])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+", digits):
        digits = digits.replace(grouped[1], "")
    if not re.fullmatch(r"(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d\d?)?", digits):
        raise ValueError("isn't a number of zero or more. Write it like 87.5")
    return float(digits.replace(",", "."))


def parse_signed(text: str) -> float:
    signed = re.fullmatch(
        r"([+\-−–]?)\s*([\d.,]*\d(?:[eE][+-]?\d+)?)", unicodedata.normalize("NFKC", text)
    )
    if not signed:
        raise ValueError("isn't a number. Write it like 5 or -2.5")
    return parse_number(signed[2]) * (1 if signed[1] in ("", "+") else -1)


def parse_duration(text: str) -> timedelta | None:
    """A length such as "2 days" or "36h", or None if the text is something else."""
    match = _DURATION.fullmatch(text)
    if not match:
        return None
    length = timedelta(**{_UNITS[match[2][0].lower()]: min(parse_number(match[1]), 1e6)})
    if length > timedelta(days=365):
        raise ValueError("is more than a year. Write a shorter one")
    return length


def parse_time(text: str, default_clock: time | None = None) -> datetime:
    """A date and time, naive unless it has an offset. A bare date needs `default_clock`."""
    # dateutil reads "UTC+2" the POSIX way, as two hours behind.
    text = re.sub(r"(?:UTC|GMT)(?=[+-]\d)", "", text, flags=re.IGNORECASE)
    year_first = re.match(r"\d{4}", text)
    try:
        # dateutil fills in what is missing or ambiguous without saying so. Two readings show it.
        one = parser.parse(text, default=datetime(2000, 1, 1, 0), tzinfos=_offset)
        other = parser.parse(
            text, default=datetime(2004, 3, 2, 1), tzinfos=_offset, dayfirst=not year_first
        )
        one.utcoffset()  # Raises if the offset is impossible.
    except (ValueError, OverflowError) as error:
        raise ValueError(
            f"isn't a date and time. {_TIME_EXAMPLE}, with any zone as an offset like -05:00"
        ) from error
    if one.year != other.year or str(one.year) not in text:
        raise ValueError(f"has no four-digit year. {_TIME_EXAMPLE}")
    # A weekday alone also gives a date, and both readings may agree on it.
    if one.date() != other.date() or str(one.day) not in text.replace(str(one.year), "", 1):
        raise ValueError(f"could be more than one day. {_TIME_EXAMPLE}")
    if one.hour == other.hour:
        return one
    if default_clock is None:
        raise ValueError(f"has no time of day. {_TIME_EXAMPLE}")
    return datetime.combine(one.date(), default_clock, one.tzinfo)


def time_or_none(text: str) -> datetime | None:
    """For a time that an LMS wrote, perhaps in another language."""
    try:
        return parse_time(text)
    except ValueError:
        return None


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:  # CST is three different zones.
        raise ValueError(name)
    return seconds
