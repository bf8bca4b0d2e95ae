"""Imports the operator's timetable feed."""

from datetime import UTC, datetime, time, timedelta

IMPORT_AT = time(3, 10)
MOST_REMOVED = 0.2
SAME_SAILING = timedelta(minutes=30)


def departure(day, clock: str, zone) -> datetime:
    hours, minutes = map(int, clock.split(":"))
    local = datetime.combine(day, time(), zone) + timedelta(hours=hours, minutes=minutes)
    return local.astimezone(UTC)


def is_plausible(known: set, imported: set) -> bool:
    return len(known - imported) <= MOST_REMOVED * len(known)
