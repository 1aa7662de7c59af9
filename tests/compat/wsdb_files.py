"""Writes WSDB files of version 1."""

CHARACTER, EVENT, CLIMAX = range(3)
RED, COLORLESS = 2, 4


def unsigned(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + unsigned(value >> 7)


def signed(value):
    return unsigned(2 * value if value >= 0 else -2 * value - 1)


def listed(items):
    return unsigned(len(items)) + b"".join(map(bytes, items))


def card(card_id, kind=CHARACTER, color=RED, level=0, cost=0, power=1000, icons=(), abilities=(), defs=()):
    head = unsigned(card_id) + b"\x01\x03SET" + bytes([kind, color, level, cost]) + signed(power) + b"\x01"
    lists = listed([[icon] for icon in icons]), listed([unsigned(300)]), listed(abilities), listed(defs)
    return head + b"".join(lists) + b"\x01\x00"


def write(path, *special):
    """Adds plain cards 101 to 112, for `decks`."""
    path.write_bytes(b"WSDB\x01\0\0\0" + listed([*special, *map(card, range(101, 113))]))
    return path


def decks(card_id):
    return [[card_id] * 4 + ([*range(101, 113)] * 4)[:46]] * 2
