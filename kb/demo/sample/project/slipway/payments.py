"""Charges, and what the card provider tells us about them."""


def charge(provider, hold, attempt: int):
    return provider.charge(hold.price_cents, idempotency_key=f"{hold.id}-{attempt}")


def on_webhook(db, provider, event):
    payment = provider.payment(event.payment_id)
    db.set_payment_state(payment.id, payment.state)
