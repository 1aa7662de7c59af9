"""Which kinds of program part have a test of their outcome. rules/test_kinds.py checks that all do."""

#: For each kind, a class of `program` or a word such as a flag, the invented cards that tests show it by.
SHOWN = {}


def note(card, *kinds):
    for kind in kinds:
        SHOWN.setdefault(kind, []).append(card)
    return card
