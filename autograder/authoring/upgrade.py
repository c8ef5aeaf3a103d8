"""Bringing a course up to the bundled one, without touching what its instructor has changed."""

import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.version import Version

from autograder import __version__
from autograder.atomic_write import write_atomically
from autograder.authoring.audit import require_right_reference
from autograder.authoring.config import FILE
from autograder.authoring.course import Course, find_course
from autograder.authoring.course_files import files_under
from autograder.authoring.freeze import freeze
from autograder.authoring.origin import (
    LOCK,
    Origin,
    bundled_course,
    course_files,
    digest,
    origin_of,
)
from autograder.authoring.upgrade_points import with_new_tests
from autograder.errors import GraderFault, InputError

TO_MERGE = "to_merge"


@dataclass
class Upgrade:
    written: dict[str, bytes] = field(default_factory=dict)  # New files, and unchanged old ones.
    removed: list[str] = field(default_factory=list)
    to_merge: dict[str, bytes] = field(default_factory=dict)  # Both sides have changed these.
    points: list[str] = field(default_factory=list)  # A line for each question that is shared anew.


def upgrade_notice(root: Path) -> str:
    try:
        origin = origin_of(root)
    except InputError as problem:  # It changes no mark, so it stops nothing else.
        return str(problem)
    if origin and Version(origin.version) > Version(__version__):
        return _from_the_future(origin)
    if origin and origin.files != Origin.of_release(bundled_course()).files:
        return f"Version {__version__} has newer course files. Run `homework upgrade` to get them."
    if waiting := files_under(root / TO_MERGE):
        return f"Left to merge, in {TO_MERGE}/: {', '.join(waiting)}. Delete each when it is done."
    return ""


def _from_the_future(origin: Origin) -> str:
    return f"This course is of version {origin.version}, and you have {__version__}. Install that."


def upgrade(course: Course) -> str:
    """Tries the result in a copy first, so that a course that works still works afterwards."""
    root = course.root
    if not (origin := origin_of(root)):
        return "This course has no files from `homework init`, so there is nothing to upgrade."
    if Version(origin.version) > Version(__version__):
        raise InputError(_from_the_future(origin))
    own, latest = course_files(root), Origin.of_release(bundled_course())
    plan = _compare(own, origin, course_files(bundled_course()))
    _write(root / TO_MERGE, plan.to_merge)
    with tempfile.TemporaryDirectory(prefix="homework-") as folder:
        trial = Path(folder)
        _write(
            trial, {n: each for n, each in (own | plan.written).items() if n not in plan.removed}
        )
        try:
            text, plan.points = with_new_tests(find_course(trial), origin, latest)
            if plan.points:
                plan.written[FILE] = text.encode()
                _write(trial, {FILE: text.encode()})
            require_right_reference(freeze(replace(find_course(trial), fixed_seed=course.seed)))
        except (InputError, GraderFault) as problem:
            raise InputError(
                f"Nothing was upgraded, since the course wouldn't work with the new files:\n"
                f"{problem}\n{_merging(plan)}"
                f"Fix that, and run this again. The new files are in {bundled_course()}."
            ) from None
    backup = f"{FILE}.before-{__version__}"
    if plan.points and not (root / backup).exists():
        _write(root, {backup: own[FILE]})
    _write(root, plan.written)
    for name in plan.removed:
        (root / name).unlink()
    _write(root, {LOCK: latest.dumps()})  # Last, so that an interrupted run can be repeated.
    return _report(plan, backup) or upgrade_notice(root) or "The course is up to date."


def _compare(own: dict[str, bytes], origin: Origin, latest: dict[str, bytes]) -> Upgrade:
    plan = Upgrade()
    deleted = {Path(name).parent for name in origin.files} - {Path(name).parent for name in own}
    for name in sorted(origin.files.keys() | latest.keys()):
        theirs, ours = (digest(each[name]) if name in each else None for each in (own, latest))
        released = origin.files.get(name)
        if ours in (released, theirs) or (
            not theirs and (released or Path(name).parent in deleted)
        ):
            continue
        if theirs == released and ours:
            plan.written[name] = latest[name]
        elif theirs == released:
            plan.removed.append(name)
        elif ours and name != FILE:  # Its points are shared anew instead.
            plan.to_merge[name] = latest[name]
    return plan


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, content)


def _merging(plan: Upgrade) -> str:
    names = "".join(f"- {name}\n" for name in plan.to_merge)
    return (
        f"You have changed these files, so they stay as they are. Their new versions are in "
        f"{TO_MERGE}/. Copy over what you want, and then delete that folder.\n{names}"
    ) * bool(names)


def _report(plan: Upgrade, backup: str) -> str:
    if not (plan.written or plan.removed or plan.to_merge):
        return ""
    points = "".join(f"- {line}\n" for line in plan.points)
    return (
        f"Upgraded to {__version__}. Files written: {len(plan.written)}. "
        f"Removed: {', '.join(plan.removed) or 'none'}.\n"
        + f"Points were shared anew. Your old ones are in {backup}.\n{points}" * bool(points)
        + _merging(plan)
        + "Marks can change. Next: run `homework publish`, and give out both zips again."
    )
