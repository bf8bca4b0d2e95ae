"""Prices, in cents."""


def total_cents(fares_cents: list[int], discount_percent: int) -> int:
    return (sum(fares_cents) * (100 - discount_percent) + 50) // 100


def refund_cents(paid_cents: int, kept_cents: list[int], discount_percent: int) -> int:
    return max(0, paid_cents - total_cents(kept_cents, discount_percent))
