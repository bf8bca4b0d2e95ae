"""Sends the notices that transactions have left."""

BATCH = 25


def drain(db, gateway):
    with db.transaction():
        notices = db.claim_notices(BATCH)
    for notice in notices:
        db.record_attempt(notice, gateway.send(notice))
