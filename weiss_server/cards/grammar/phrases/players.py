"""Who is meant, who acts, and what both players do."""

from collections.abc import Iterator
from contextlib import contextmanager

from ... import program as p
from ...program.tree import walk
from ..build import opponent_of
from ..parser import Phrase, rule, words
from ..scope import Scope, Unreadable, require

rule("whose", "your")(lambda scope: scope.you)
rule("whose", "[your|a] opponent's")(lambda scope: opponent_of(scope.you))
# Outside "all players", card text says "their" only of the opponent.
rule("whose", "their")(lambda scope: scope.they)


@rule("whose", "that player's")
def that_player(scope: Scope) -> p.Who:
    if scope.that_player is None:
        raise Unreadable("no player was mentioned")
    return scope.that_player


rule("player", "you")(lambda scope: scope.you)
rule("player", "your opponent")(lambda scope: opponent_of(scope.you))
words("players", {"you": ("you",), "your opponent": ("opponent",), "all players": ("you", "opponent")})


def verb(category: str, *forms: str) -> None:
    """A verb means who does it. The third person is that of "their"."""
    plain, third = "|".join(forms), "|".join(f"{form}s" for form in forms)
    rule(category, f"({plain})")(lambda scope: scope.agent)
    rule(category, f"you ({plain})")(lambda scope: scope.you)
    rule(category, f"[your opponent] ({third})")(lambda scope: scope.they)


for form in ("choose", "draw", "shuffle", "exchange", "reveal", "declare"):
    verb(form, form)
verb("put", "put", "return", "place", "add")

# The other effects are always performed by the ability's master.
_ANYONES = (p.Choose, p.Move, p.Take, p.Shuffle, p.Reveal, p.Bind, p.If, p.Exchange)


@contextmanager
def acting(scope: Scope, agent: p.Who, you: p.Who, they: p.Who) -> Iterator[None]:
    before = scope.agent, scope.you, scope.they
    require(before == ("you", "you", "opponent"), "the players change places twice")
    scope.agent, scope.you, scope.they = agent, you, they
    yield
    scope.agent, scope.you, scope.they = before


def anyones(effects: p.Effects) -> p.Effects:
    for part in walk(effects):
        is_masters = isinstance(part, p.Effect) and not isinstance(part, _ANYONES)
        require(
            not is_masters or (isinstance(part, p.Look) and part.reveal and not part.up_to),
            "only the ability's master can do that",
        )
    return effects


@rule("clauses", "your opponent will <~clauses>")
def by_opponent(scope: Scope, clauses: Phrase) -> p.Effects:
    with acting(scope, "opponent", "you", "opponent"):
        return anyones(clauses.read(scope))


@rule("clauses", "your opponent may <~clauses>")
def opponent_may(scope: Scope, clauses: Phrase) -> p.Effects:
    return (p.May(by_opponent(scope, clauses), by="opponent"),)


@rule("clauses", "that player may <~clauses:first>. (if not|otherwise), that player <~clauses:second>")
def that_player_chooses(scope: Scope, first: Phrase, second: Phrase) -> p.Effects:
    who = that_player(scope)
    with acting(scope, who, "you", who):
        return p.May(anyones(first.read(scope)), who), p.If(p.Not(p.Done()), anyones(second.read(scope)))


def _in_turn(scope: Scope, phrase: Phrase, quoted: bool) -> p.Effects:
    parts = []
    mentioned = len(scope.mentioned)
    for who in ("you", "opponent"):
        with acting(scope, who, who if quoted else "you", opponent_of(who) if quoted else who):
            parts.append(anyones(phrase.read(scope)))
        del scope.mentioned[mentioned:]
    named = [
        {part.who for part in walk(effects) if isinstance(part, p.Pile | p.Take | p.Look | p.Shuffle)}
        for effects in parts
    ]
    require(
        named == [{"you"}, {"opponent"}] and p.This() not in walk(parts[0]),
        "it is not the same for both players",
    )
    scope.batch = None
    return (p.InTurn(*parts),)


@rule("clauses", "(all players|each player) <~clauses>")
def all_players(scope: Scope, clauses: Phrase) -> p.Effects:
    return _in_turn(scope, clauses, quoted=False)


@rule("clauses", "all players <~effect>, [and] <~clauses>")
def all_players_and_then(scope: Scope, effect: Phrase, clauses: Phrase) -> p.Effects:
    """A clause with a subject of its own is not what all players do."""
    require(clauses.first_word in ("you", "this", "all"), "all players may do the next thing too")
    effects: p.Effects = _in_turn(scope, effect, quoted=False) + clauses.read(scope)
    return effects


@rule("effect", "all players perform the following action <~quoted_script>")
def all_perform(scope: Scope, quoted_script: Phrase) -> p.Effects:
    return _in_turn(scope, quoted_script, quoted=True)
