"""Keeps space for a customer while they pay."""

from datetime import timedelta

HOLD = timedelta(minutes=15)
LOCK_TIMEOUT = "2s"


class SoldOut(Exception):
    pass


def take(db, sailings: list[int], seats: int, now):
    with db.transaction(lock_timeout=LOCK_TIMEOUT):
        for sailing in sorted(sailings):
            db.lock_sailing(sailing)
            if db.free_seats(sailing, now) < seats:
                raise SoldOut(sailing)
        return db.insert_hold(sailings, seats, expires=now + HOLD)
