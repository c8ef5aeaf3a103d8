"""The late policy: a share of the earned score for each started day after the due time."""

import math
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple

from autograder.classroom.adjustments import Extension
from autograder.errors import NeedsHuman

if TYPE_CHECKING:
    from autograder.authoring.config import Late


class Penalty(NamedTuple):
    percent: float = 0.0
    note: str = ""  # For the student.


def penalty(
    policy: "Late", submitted: datetime | None, marked_late: bool, extension: Extension | None
) -> Penalty:
    if extension == "waive":
        return Penalty()
    if submitted is None:
        if marked_late:
            raise NeedsHuman(
                "The LMS marks it late but gives no time. In the adjustments, give the time as "
                "`submitted`, or write `waive` as the `extension`."
            )
        return Penalty()
    due = _local(extension if isinstance(extension, datetime) else policy.due, policy)
    if isinstance(extension, timedelta):
        # Whole days keep the time on the clock, even if the clocks change meanwhile.
        due += timedelta(days=extension.days)
        due = _local(due.astimezone(UTC) + extension % timedelta(days=1), policy)
    submitted = _local(submitted, policy)
    lateness = submitted.astimezone(UTC) - due.astimezone(UTC)
    if lateness <= timedelta(minutes=policy.grace_minutes):
        return Penalty()
    days = math.ceil(lateness / timedelta(days=1))
    percent = min(days * policy.percent_per_day, policy.max_percent, 100)
    return Penalty(
        percent,
        f"Submitted {submitted:%Y-%m-%d %H:%M:%S %Z} and due {due:%Y-%m-%d %H:%M:%S %Z}: "
        f"{days} day{'s' if days > 1 else ''} late, so {percent:g}% is taken off.",
    )


def _local(time: datetime, policy: "Late") -> datetime:
    return time.astimezone(policy.zone) if time.tzinfo else time.replace(tzinfo=policy.zone)
