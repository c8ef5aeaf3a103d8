"""The late policy: a share of the earned score for each started day after the due time."""

import math
from datetime import UTC, datetime, timedelta

from autograder.authoring.config import Late


def penalty(
    policy: Late, submitted: datetime, extension: timedelta | datetime | None
) -> tuple[float, str]:
    """The percentage to take off, and a note for the student."""
    due = _local(extension if isinstance(extension, datetime) else policy.due, policy)
    if isinstance(extension, timedelta):
        # Whole days keep the time on the clock, even if the clocks change meanwhile.
        due += timedelta(days=extension.days)
        due = _local(due.astimezone(UTC) + extension % timedelta(days=1), policy)
    submitted = _local(submitted, policy)
    lateness = submitted.astimezone(UTC) - due.astimezone(UTC)
    if lateness <= timedelta(minutes=policy.grace_minutes):
        return 0, ""
    days = math.ceil(lateness / timedelta(days=1))
    percent = min(days * policy.percent_per_day, policy.max_percent, 100)
    return percent, (
        f"Submitted {submitted:%Y-%m-%d %H:%M:%S %Z} and due {due:%Y-%m-%d %H:%M:%S %Z}: "
        f"{days} day{'s' if days > 1 else ''} late, so {percent:g}% is taken off."
    )


def _local(time: datetime, policy: Late) -> datetime:
    return time.astimezone(policy.zone) if time.tzinfo else time.replace(tzinfo=policy.zone)
