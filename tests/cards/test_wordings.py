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
    "{【CONT】|【AUTO】} When this card attacks, draw 1 card.",
    "{【ACT】|【AUTO】} [(1)] When this card attacks, you may pay the cost. If you do, draw 1 card.",
    "{【ACT】|【CONT】} This card gets +1 soul.",
    "{【AUTO】|【CONT】} During your turn, this card gets +1 soul.",
    "【AUTO】 [(1){|]} When this card attacks, you may pay the cost. If you do, draw 1 card.",
    ACT + "Put 2 cards {form|from} the top of your deck into your stock.",
    ACT + "You may {STAND|【STAND】} this card.",
    ACT + 'Choose 1 of your {"Owl"|《Owl》} characters, and 【STAND】 it.',
    "【AUTO】 When {you|your} other character attacks, {your|you} may draw 1 card.",
    "【CONT】 During your {opponents|opponent's} turn, all of your {own |}characters get +1 soul.",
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
    "【AUTO】 When your {CX|climax} is placed on your {CX|climax} area, draw 1 card.",
    "【AUTO】 When a climax is placed on your climax area, if {the climax placed|that card} is red, draw 1 "
    "card.",
    "【AUTO】 At the {start|beginning} of your climax phase, draw 1 card.",
    "【AUTO】 At the end of {your other character's attack|the attack of your other character}, draw 1 card.",
    "【AUTO】 When this card is {returned to|put into} your hand from the stage, draw 1 card.",
    '【AUTO】 When you use {a |}"Backup", draw 1 card.',
    "【CONT】 {If it is|During} your turn, this card gets +1 soul.",
    "【CONT】 If {your clock does not have an event|an event is not in your clock}, this card gets +1 soul.",
    "【CONT】 If {there is not|you do not have} an event in your clock, this card gets +1 soul.",
    "【CONT】 If {this card has 2 or more markers|there are 2 or more markers underneath this card}, this "
    "card gets +1 soul.",
    "【CONT】 All characters in the left {or right position|and right positions} of your center stage get +1 "
    "soul.",
    ACT + "You may draw 1 card. If {so|you do}, you may draw 2 cards. If you {did|do}, 【STAND】 this card.",
    "【AUTO】 When this card is {|frontal }attacked, draw 1 card.",
    "【AUTO】 When {another|your other} red character is placed on the stage from your hand, draw 1 card.",
    "【AUTO】 When the damage you received is canceled or {|when }the damage dealt by this card is not "
    "canceled, draw 1 card.",
    "【AUTO】 When your character attacks, {reduce the soul of that attacking character by 1|that character "
    "gets -1 soul} until end of turn.",
    "【CONT】 All of your {back stage characters|characters in your back stage} get +1 soul.",
    "【CONT】 {Your events|Events} get -1 cost while in your hand.",
    "【CONT】 This card gets +1 soul{|,} and {|this card }cannot 【STAND】 during your stand phase.",
    "【CONT】 If your stock has 2 or more cards, this card gets +1 soul. If {there are|your stock has} 4 or "
    "more cards, this card gets +500 power.",
    '【CONT】 If {"Ada" is underneath this card as a marker|there is a "Ada" marker underneath this card}, '
    "this card gets +1 soul.",
    '【CONT】 If {"Ada" is|there is a "Ada"} in your marker area, this card gets +1 soul.',
    "【CONT】 If {the number of red characters and blue characters you have is 2 or more for each color|you "
    "have 2 or more red characters and you have 2 or more blue characters}, this card gets +1 soul.",
    "【CONT】 If {you or your opponent has 2 or more events in the waiting room|your waiting room has 2 or "
    "more events or your opponent's waiting room has 2 or more events}, this card gets +1 soul.",
    "【CONT】 If {all players do not have any open positions on their stage|the number of your characters is "
    "5 and the number of your opponent's characters is 5}, this card gets +1 soul.",
    ACT + "Choose 1 of your opponent's 【STAND】 {cards|characters}, and 【REST】 it.",
    ACT
    + "Choose 1 {of your opponent's climax in the|climax in your opponent's} climax area, and {add|put} it "
    "to their hand.",
    ACT
    + 'Choose 1 of your {《Owl》 or characters with|characters with 《Owl》 or} "Ada" in its card name, and '
    "【REST】 it.",
    ACT + 'Choose 1 character {with level 2 and with "Ada" in its card name in your clock|in your clock with '
    'level 2 with "Ada" in its card name}, and put it into your hand.',
    ACT + "{This card may|You may have this card} get -1 soul until end of turn.",
    ACT + "This card gets +1 soul {|until end of turn, }and your opponent cannot play events from hand until "
    "end of turn.",
    ACT
    + "Put {the same number of cards as this card's soul from the top of your deck into your stock|X cards "
    "from the top of your deck into your stock. X is equal to this card's soul}.",
    ACT
    + "Choose 1 of your characters, and 【STAND】 it. If {the character chosen by this card's effect|that "
    "character} is red, draw 1 card.",
    ACT + "{Put 1 face up card in your level|Choose 1 face up card in your level, and put it} face down.",
    ACT + "Choose 1 of your characters, and {【STAND】 and move it|【STAND】 it, and move it} to an open "
    "position of your stage.",
    ACT + "Choose 1 of your characters, and {move it|【STAND】 and move it} to an open position of your "
    "stage{ as 【STAND】|}.",
    ACT + 'Perform the following effects {in order|1 time each}. "Draw 1 card." "Shuffle your deck."',
    MILL + "If there is a climax among those cards, draw 1 card. {If there is none|Otherwise}, draw 2 cards.",
    MILL + "Draw X cards. X is equal to the number of events {that were |}put into your waiting room by this "
    "effect.",
    MILL
    + "If there is a level 1 card {|among those cards }and {|there is }a level 2 card among those cards, "
    "draw 1 card.",
    ACT + "Draw X cards. X is equal to 3 if your level is 2 or higher, {otherwise it is equal to 1|and X is "
    "equal to 1 if the number is 1 or lower}.",
    ACT + "Your opponent declares 0 or 1. Reveal the top card of your deck. If {that card is the level|that "
    "card's level is the number} your opponent declared, draw 1 card.",
    ACT + "All players reveal the top card of their deck. {If the level of your revealed card is higher than "
    "your opponent's|Of the cards revealed by this effect, if your card has level higher than your "
    "opponent's "
    "card}, draw 1 card.",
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


def test_a_name_may_leave_out_the_space_before_its_own_quotation(compiled):
    (ability,) = compiled('【CONT】 All of your "Ada"Night Owl"" or "Bo・Peep" get +1 soul.').abilities
    assert ability.body.clauses[0].targets.filter == p.IsAny((p.Named('Ada"Night Owl"'), p.Named("Bo・Peep")))


def test_a_quoted_trait_must_be_one_that_a_card_has(add_cards, entry):
    text = '【CONT】 All of your "{}" characters get +1 soul.'
    library, _ = add_cards(
        entry("A/1-1", text.format("Owl"), attributes=["Owl"]), entry("A/1-2", text.format("Ada"))
    )
    assert not library.unread(library.find("A/1-1"))
    assert "quotes a trait that no card has" in str(library.unread(library.find("A/1-2"))[0])
