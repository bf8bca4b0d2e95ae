from slipway import holds


def test_opposite_returns_do_not_deadlock(db, clock, at_once):
    at_once(
        lambda: holds.take(db, [1, 2], 1, clock.now),
        lambda: holds.take(db, [2, 1], 1, clock.now),
    )
    assert db.count_holds() == 2


def test_an_expired_hold_frees_its_seats(db, clock):
    free = db.free_seats(1, clock.now)
    holds.take(db, [1], 2, clock.now)
    clock.advance(holds.HOLD)
    assert db.free_seats(1, clock.now) == free
