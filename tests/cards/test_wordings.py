"""Other wordings, and slips of typing, have the program of the usual wording. All the text is our own."""

import pytest
from msgspec.structs import replace

from weiss_server.cards import program as p
from weiss_server.cards.program.tree import rewrite

ACT = "【ACT】 [(1)] "
LOOK = ACT + "Look at 3 cards from the top of your deck, "
MILL = ACT + "Put the top 3 cards of your deck into your waiting room. "
CHECK = "【AUTO】 When this card's trigger check reveals a climax, "
FREE = "can be played from your hand without fulfilling color requirements"

#: In each text, {one|other} gives the unusual words and then the usual ones.
SLIPS = [
    "【ACT】 [{REST|【REST】} this card] Draw 1 card.",
    "【ACT】 [{Rest|【REST】} two of your characters] Draw 1 card.",
    "【ACT】 [{2|(2)}] Draw 1 card.",
    "【ACT】 [{2|(2)} 【REST】 this card] Draw 1 card.",
    ACT + "{@STAND|【STAND】} this card.",
    ACT + "{【STAND】' />|【STAND】} this card.",
    CHECK + "if that card's trigger icon is {Treasure@|【TREASURE】}, draw 1 card.",
    ACT + "Draw 1 card.{ (スペースを直してください)|}",
    ACT + "Choose 1 {of of|of} your characters, and 【STAND】 it.",
    ACT + "Choose 1 character in your clock, and put {in|it} on any position of your stage.",
    "【CONT】 If this card {in|is} on your back stage, this card gets +1 soul.",
    ACT + "Reveal the top card of your deck.{ (Return it to its original state)|}",
]
WORDINGS = [
    ACT + "This card gets {|the color }blue until end of {this |}turn.",
    "【CONT】 This card {does not become|cannot become} 【REVERSE】.",
    "【CONT】 This card {does not|cannot} 【STAND】 during your stand phase.",
    "【CONT】 This card gets -1 cost while {it is |}in your hand.",
    ACT + "{-2 soul to this card|This card gets -2 soul} until end of turn.",
    ACT + "{Have this card get|This card gets} -2 soul until end of turn.",
    ACT + "Choose {in your clock, 2 events|2 events in your clock}, and {place|put} them into your hand.",
    ACT + "Choose 1 event in your {hand or clock|hand or 1 event in your clock}, and put it into your stock.",
    ACT + "Choose {2 of your characters|1 of your characters and 1 of your characters}, and exchange them.",
    ACT + "Choose 1 of your characters {with 2000 power or below|with power 2000 or less}, and 【STAND】 it.",
    ACT + "Choose 1 of your characters {that is|with} level 2 or higher, and 【STAND】 it.",
    LOOK + "and put them {in any order on the top of your deck|on the top of your deck in any order}.",
    MILL + "If all of {the|those} cards are red, draw 1 card.",
    MILL + "Draw X cards. X is equal to the number of 【SOUL】 {in the |}trigger icons among those cards.",
    ACT + "Your opponent may draw 1 card. If {he or she does|they do}, draw 2 cards.",
    "【AUTO】 [(1)] When you level up, you may pay the cost. If you do not{ pay the cost|}, draw 1 card.",
    ACT + "You may draw 1 card. If you do, and {|if }your level is 2, 【STAND】 this card.",
    ACT + "{For each of your characters, choose 1 character in your clock, and put it on separate positions "
    "of your stage|Choose X characters in your clock, and put them on separate positions of your stage. X is "
    "equal to the number of your characters}.",
    ACT + 'Perform the following effects {once|1 time} each in any order. "Draw 1 card." "Draw 2 cards."',
    ACT + "{This card gets 1 of the following abilities of your choice|Choose 1 of the following abilities, "
    'and this card gets that ability} until end of turn. "【AUTO】 Encore [(1)]" "【AUTO】 Encore [(2)]"',
    '【ACT】 [Put 1 "Ada" {and|from your hand into your clock & Put} 1 "Bo" from your hand into your clock] '
    "Draw 1 card.",
    "【ACT】 [Put 1 event or {1 |}climax from your hand into your clock] Draw 1 card.",
    "【AUTO】 When you level up, if this card is in your memory, {move this card to|put this card on} an "
    "open "
    "position of your stage.",
    "【ACT】 [【REST】 this {character|card}] Draw 1 card.",
    "【AUTO】 {When you level up during your turn|During your turn, when you level up}, draw 1 card.",
    "【AUTO】 When {the battle opponent of this card|this card's battle opponent} becomes 【REVERSE】, draw "
    "1 "
    "card.",
    "【AUTO】 When {the|a} character in the middle position of your center stage attacks, draw 1 card.",
    "【AUTO】 When this card is put into your clock {or|from the stage or is put into your} memory from the "
    "stage, draw 1 card.",
    "【AUTO】 When a climax is placed on {your climax area or your opponent's|the} climax area, draw 1 card.",
    "【CONT】 {This card gets +1 soul during your turn|During your turn, this card gets +1 soul}.",
    "【CONT】 During your turn, this card gets +1 soul{, and during|. During} your opponent's turn, this "
    "card "
    "gets +500 power.",
    "【CONT】 {You can play events|Your events can be played} from your hand without fulfilling color "
    "requirements.",
    f"【CONT】 Your events {{|{FREE} }}and {{|your }}climax {FREE}.",
    f"【CONT】 This card gets -1 level while in your hand, and {{|this card }}{FREE}.",
    "【CONT】 If this card is in your back stage and {|this card }is not 【REST】, this card gets +1 soul.",
]


def meaning(card):
    def bare(part):
        return replace(part, text="") if isinstance(part, p.Ability | p.Mode) else part

    return rewrite(card.abilities, bare)


@pytest.mark.parametrize("text", SLIPS + WORDINGS, ids=lambda text: text[text.index("{") :][:50])
def test_both_wordings_have_one_program(compiled, text):
    first, *choices = text.split("{")
    unusual = usual = first
    for choice in choices:
        words, rest = choice.split("}")
        unusual, usual = unusual + words.split("|")[0] + rest, usual + words.split("|")[1] + rest
    assert unusual != usual
    assert meaning(compiled(unusual)) == meaning(compiled(usual))
