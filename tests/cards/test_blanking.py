"""A blanking library plays the abilities that were read, and says which it left out."""

import pytest

from weiss_client._shared.errors import DeckError

GOOD = "【CONT】 This card cannot attack."


@pytest.mark.parametrize(
    "bad",
    [
        "【AUTO】 When this card attacks, juggle three torches.",
        '【CONT】 This card gets "【CONT】 This card cannot attack.',
        '【CONT】 All of your "Ada, Night-Wacher" get +1 soul.',
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_just_the_unread_ability_is_blanked(add_cards, entry, bad, order):
    library, _ = add_cards(
        entry("A/1-1", GOOD, name="Ada, Night-Watcher"), entry("A/1-2", *[bad, GOOD][::order], name="Odd")
    )
    exact, odd = library.imported
    blanking = library.blanking()
    assert blanking.program(odd).abilities == library.program(exact).abilities
    assert blanking.blanked(odd) == (f"A/1-2 (Odd): {bad}",)
    assert blanking.blanked(exact) == ()
    assert (blanking.cards, blanking.digest) == (library.cards, library.digest)
    with pytest.raises(DeckError, match=r"A/1-2 \(Odd\) is unsupported"):
        library.program(odd)


def test_a_reason_names_the_ability_and_the_words(add_cards, entry):
    text = "【AUTO】 When this card attacks, juggle three torches, and draw 1 card."
    library, _ = add_cards(entry("A/1-1", GOOD, text))
    assert library.unread(library.imported[0]) == (("not understood", "juggle three torches", text),)


def test_an_event_keeps_its_counter_icon(add_cards, entry):
    library, _ = add_cards(entry("A/1-1", "【COUNTER】 Hum.", type="Event"))
    program = library.blanking().program(library.imported[0])
    assert (program.counter, program.abilities) == (True, ())


def test_faulty_data_stays_refused(add_cards, entry):
    library, _ = add_cards(entry("A/1-1", GOOD, power="-"))
    with pytest.raises(DeckError, match="its data is faulty: the character has no power"):
        library.blanking().program(library.imported[0])
    assert library.blanked(library.imported[0]) == ()
