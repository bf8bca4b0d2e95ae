"""Offers freed deck space to those who wait for it."""

from datetime import timedelta

from slipway.deck import lane_cm

OFFER = timedelta(hours=2)
LAST_OFFER = timedelta(hours=3)


def next_in_line(waiting, free_cm: int):
    return next((w for w in waiting if lane_cm(w.length_cm) <= free_cm), None)
