"""Text with no exact program is refused, with the reason."""

import contextlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from weiss_server.cards import Library
from weiss_server.cards.compiler import Unsupported

ACT = "【ACT】 [(1)] "
MILL = "Put the top 3 cards of your deck into your waiting room"
REFUSED = {
    ACT + "Draw 1 card, juggle three torches, and draw 1 card.": "not understood: juggle three torches$",
    ACT + "Draw 1 card. (Then draw another)": "Then draw another",
    ACT + "Draw 1 card. (Damage may be canceled. You win)": "not understood",
    ACT + "This card gets +500 power.": "not understood",
    ACT + "Return it to your hand.": "refers to nothing",
    ACT + "Draw X cards.": "X is not defined",
    ACT + "Draw 1 card. X is equal to your level.": "not used",
    ACT + "If you do, draw 1 card.": "follows no instruction",
    "【AUTO】 When this card attacks, if you have no other characters, draw 1 card. "
    "If you do not, this card gets +1 soul until end of turn.": "may answer a test or an instruction",
    ACT + "Choose 1 card in your stock, and put it into your hand.": "hidden",
    ACT + "Choose 1 of your opponent's characters, and put it into your hand.": "not its owner's",
    ACT + "Choose 1 character in your waiting room, and 【STAND】 it.": "not on the stage",
    ACT + "Search your deck for up to 1 event, and put it into your hand.": "not shuffled",
    ACT + "Choose 1 red character or event in your clock.": "one alternative or both",
    ACT + "If your level is 1, draw 1 card. Deal 1 damage to your opponent.": "may or may not depend",
    ACT + f"{MILL}, draw 2 cards, and for each climax among those cards, draw 1 card.": "either of two sets",
    ACT + "Reveal the top card of your deck. If that card is red, draw 1 card. If that card is blue, deal 1 "
    "damage to your opponent.": "either of two cards",
    ACT + "Reveal the top card of your deck, choose 1 of your characters, and that character gets +X soul "
    "until end of turn. X is equal to that card's level.": "two meanings",
    ACT + "Choose 1 card in your hand. " * 9: "more than 8 variables",
    ACT + "Choose 1 climax with in its trigger icon in your hand.": "with in its trigger icon",
    ACT + "Draw 1 card. " * 400: "over 4,000 characters",
    ACT + "Choose 1 of your characters, and put it on any position of your stage.": "on the stage already",
    ACT + "Draw 1 card. Otherwise, draw 2 cards.": 'follows no "if"',
    ACT + "Draw 1 card. If this damage is canceled, draw 1 card.": "no damage was dealt",
    ACT + "Search your stock for up to 1 event, and shuffle your deck.": "stock is not shuffled",
    ACT + "Your opponent cannot play events from your hand until end of turn.": "another player's",
    ACT + "Your opponent may deal 1 damage to your opponent.": "only the ability's master",
    ACT + "If you have a 《Owl》 character and a 《Cat》 character, draw 1 card.": "counted twice",
    ACT + "Choose 1 of your red characters, 【REST】 it, choose another of your characters, and 【STAND】 "
    "it.": "the one chosen before",
    ACT + f"{MILL}, and at the end of the turn, draw X cards. X is equal to the number of climax among those "
    "cards.": "counts earlier cards",
    ACT + "If your level is 1, draw 2 cards, otherwise draw 1 card, and shuffle your deck.": "not understood",
    ACT + "Choose 1 character in your clock, and put it on separate positions of your stage.": "beyond the "
    "one card",
    '【CONT】 This card gets "【CONT】 This card gets -1 level while in your hand."': "does not work where",
    ACT + "Choose 1 character in your clock, and return it to your hand. If that card is level 2, draw 1 "
    "card.": "gone to the hand",
    ACT + "Choose 1 event and 1 climax in your hand, and put them into your stock. If you do, draw 1 "
    "card.": "follows several choices",
    ACT + "Draw 1 card. If your level is 2, deal 1 damage to your opponent instead.": '"instead" replaces',
    ACT + "Choose 1 event in your hand and your clock, and put it into your stock.": "not understood",
    ACT + "If your card has level higher than your opponent's card, draw 1 card.": "a card each",
    ACT + "If there are 2 or more markers, draw 1 card.": "no pile was counted",
    ACT
    + "Choose 1 of your characters, and move it to the stage position that this card is in.": "no one has",
    "【AUTO】 When your opponent's character is placed on the stage from your hand, draw 1 card.": "another "
    "player's zone|two masters",
    "【AUTO】 When this card attacks, 【REST】 that character's battle opponent.": "refers to nothing",
    ACT + "Declare any number, and draw X cards. X is equal to the number you declared.": "not understood",
    ACT + 'Perform the following action. "Draw 1 card." You may perform that action as many times as you '
    "like.": "repeated for ever",
    ACT + "This card gets this ability until end of turn.": '"this ability"',
    ACT + "Draw 1 card. If performed 2 times, draw 1 card.": "nothing was to be performed",
    ACT + "All of that player's characters get +1 soul until end of turn.": "no player was mentioned",
    ACT + "Your opponent looks at the top card of their deck, choose 1 card from among them, and put it into "
    "their clock.": "may not have seen",
    "【ACT】 [Put all markers underneath this card into your waiting room] Draw 1 card.": "for ever",
    "【AUTO】 When your character is put into your hand from your deck, draw 1 card.": "not watched",
    '【CONT】 All of your characters with "【AUTO】 Encore [(1)]" get +500 power.': "that Encore",
    "【CONT】 If this card is in your memory, you get +1 to the limit on the number of cards in your "
    "hand.": "only a character on the stage",
    ACT + "This card gets +1 until end of turn.": "what the card gets",
    "【AUTO】 When this card is put into your opponent's waiting room from the stage, draw 1 card.": "two "
    "masters",
    "【AUTO】 When this card attacks, deal the same damage to your opponent.": "no damage set",
    "【REPLAY】 Take a Bow Draw 1 card.": "nothing calls the Replay",
    "【CONT】 All of your level 1 characters get 《Owl》.": "settled no earlier",
    "【ACT】 [Reveal 1 event in your hand] Draw 1 card.": "for ever",
    "【AUTO】 [(1)] When this card attacks, draw 1 card.": "never paid",
    "【AUTO】 When this card attacks, you may pay the cost. If you do, draw 1 card.": "no cost",
    "【CONT】 If the character facing this card is level 2, this card gets +1 level.": "settled no earlier",
    "【CONT】 This card gets +500 power and the character facing this card gets -1 soul for each card in "
    "your memory.": "one claim or both",
    '【CONT】 This card gets "【CONT】 This card cannot attack.': "does not end",
    "【CONT】 This card " + 'gets "【CONT】 This card ' * 9 + "cannot attack." + '"' * 9: "more than 8 deep",
}


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: text[-60:])
def test_refused(compiled, text):
    with pytest.raises(Unsupported, match=REFUSED[text]):
        compiled(text)


CANNOT_ATTACK = '"【CONT】 This card cannot attack."'


@pytest.mark.parametrize(
    "text",
    [
        ACT + "Draw 1 card, «and this card gets +500 power, and draw 1 card.»",
        ACT + "Draw 1 card, «and this card gets +500 power.» Draw 1 card.",
        '«【CONT】 If "Owl" in your memory, this card gets +500 power.»',
        ACT + f"Draw 1 card, «and this card gets +1 soul and the following ability. {CANNOT_ATTACK}»",
        ACT + f"Draw 1 card, «and this card gets {CANNOT_ATTACK} for ever», and draw 1 card.",
        ACT + f"Draw 1 card, «and this card hums the following ability». {CANNOT_ATTACK}",
        ACT + 'This card gets the following ability until end of turn. "«【CONT】 This card hums.»"',
        ACT + 'This card gets "«【CONT】 During your turn»" until end of turn.',
        ACT + "Draw 1 card. «(Then, if you like (or not), draw another)» Draw 1 card.",
        ACT + "Draw 1 card. «(Then draw, and draw»",
        "【ACT】 [(1)] Draw 1 card, «[(1) Put this card into your clock]» and draw 1 card.",
    ],
)
def test_the_words_that_are_blamed(compiled, text):
    """They stand between « and »."""
    before, blamed, after = re.split("[«»]", text)
    with pytest.raises(Unsupported) as caught:
        compiled(before + blamed + after)
    assert caught.value.reasons == (f"not understood: {blamed}",)


def test_every_failing_ability_is_reported(compiled):
    with pytest.raises(Unsupported) as caught:
        compiled("【CONT】 Sing.", "【CONT】 This card cannot attack.", "【AUTO】 Dance.")
    assert [reason.split()[-1] for reason in caught.value.reasons] == ["Sing.", "Dance."]


TEXTS = [card.text.split(" ") for card in Library.builtin().cards if card.text and card.kind == "character"]
WORDS = sorted({word for text in TEXTS for word in text})


@settings(deadline=None, max_examples=300)
@given(
    st.sampled_from(TEXTS),
    st.integers(0, 99),
    st.integers(0, 3),
    st.sampled_from(WORDS) | st.text(max_size=4),
)
def test_damaged_text_compiles_or_is_refused(compiled, words, at, removed, inserted):
    at %= len(words)
    with contextlib.suppress(Unsupported):
        card = compiled(" ".join([*words[:at], inserted, *words[at + removed :]]))
        assert all(ability.text for ability in card.abilities)


@pytest.mark.parametrize("words", TEXTS[::4], ids=lambda words: " ".join(words)[:40])
def test_no_word_is_swallowed(compiled, words):
    """A strange word makes the card unsupported, or changes the name or trait that it lands in."""
    bodies = [ability.body for ability in compiled(" ".join(words)).abilities]
    for at in range(len(words) + 1):
        with contextlib.suppress(Unsupported):
            changed = compiled(" ".join([*words[:at], "zork", *words[at:]]))
            assert [ability.body for ability in changed.abilities] != bodies


def test_a_climax_with_only_its_link_has_lost_text(compiled):
    with pytest.raises(Unsupported, match="cut short"):
        compiled("【CONT】 LINK@ Harbour Lights", type="Climax")
