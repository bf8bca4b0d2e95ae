from datetime import UTC, date, datetime

from slipway.timetable import departure


def test_departure_after_midnight():
    assert departure(date(2030, 5, 3), "24:35", UTC) == datetime(2030, 5, 4, 0, 35, tzinfo=UTC)
