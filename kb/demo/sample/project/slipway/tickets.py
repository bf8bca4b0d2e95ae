"""Tickets that a scanner can verify offline."""

import struct


def issue(key_id: int, key, booking: int, sailing: int, plate: str, short: bool) -> bytes:
    body = struct.pack(">BQQ", key_id, booking, sailing)
    if not short:
        body += plate.encode()
    return body + key.sign(body)
