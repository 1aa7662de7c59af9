"""Getting decks ready to send. The client reads the files, and the daemon makes sense of them."""

import hashlib
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import msgspec

from .._shared import protocol
from .._shared.errors import DeckError, UsageError
from .._shared.inputs import MAX_DECK_BYTES, check_sendable, plain, printable, read_limited, user_path
from .mix import Mix


@dataclass(frozen=True)
class DeckFile:
    """A file as it was when it was read."""

    name: str
    content: bytes


@dataclass(frozen=True)
class LinedUp:
    """A deck that is to be dealt as another version of it is, but for the cards that differ."""

    deck: "Deck"
    beside: "Deck"


#: A built-in name, a file's path or content, a list of card numbers, or a dict of number to count.
Deck: TypeAlias = str | os.PathLike[str] | DeckFile | LinedUp | Sequence[str] | Mapping[str, int]
DeckPair: TypeAlias = Sequence[Deck | Mix[Deck]]


class Packed(NamedTuple):
    decks: protocol.Decks
    #: Each distinct deck as it was given, and what tells it from the others.
    given: list[Deck]
    keys: list[bytes]


def _is_pair(value: object) -> bool:
    # No list of two cards is a deck.
    return isinstance(value, list) and len(value) == 2


def pairs_in(decks: DeckPair | Sequence[DeckPair]) -> list[Any]:
    """The option `decks` as a list of pairs."""
    given = plain(decks, "decks", DeckError)
    if _is_pair(given) and not any(map(_is_pair, given)):
        given = [given]
    if not (isinstance(given, list) and given and all(map(_is_pair, given))):
        raise DeckError(
            f"decks must be a pair of decks, or a list of pairs, not {printable(repr(decks), 100)}"
        )
    return given


def for_pool(decks: DeckPair | Sequence[DeckPair], builtin: list[str]) -> Packed:
    return pack(pairs_in(decks), builtin)


def pack(pairs: list[Any], builtin: list[str]) -> Packed:
    """Each entry is a pair of decks, or None."""
    packed, given = protocol.Decks([], [], []), []
    indices: dict[bytes, int] = {}
    mixes: dict[int, int] = {}

    def index_of(deck: Any, label: str) -> int:
        if (key := _key(deck)) not in indices:
            indices[key] = len(packed.distinct)
            packed.distinct.append(_read(deck, label, builtin))
            given.append(deck)
        return indices[key]

    def side_of(deck: object, label: str) -> int:
        if not isinstance(deck, Mix):
            return index_of(deck, label)
        if id(deck) not in mixes:
            mixes[id(deck)] = len(packed.mixes)
            choices = [(plain(choice, label, DeckError), weight) for choice, weight in deck.items()]
            packed.mixes.append(
                [
                    (index_of(one, f"choice {at} for {label}"), weight)
                    for at, (one, weight) in enumerate(choices)
                ]
            )
        return ~mixes[id(deck)]

    for number, pair in enumerate(pairs):
        if pair is None:
            packed.pairs.append(None)
        elif _is_pair(pair):
            where = f" in pair {number}" if len(pairs) > 1 else ""
            first, second = (side_of(deck, f"seat {seat}'s deck{where}") for seat, deck in enumerate(pair))
            packed.pairs.append((first, second))
        else:
            raise DeckError(f"decks[{number}] must be a pair of decks, not {printable(repr(pair), 100)}")
    return Packed(packed, given, list(indices))


def read_once(decks: Sequence[Deck], builtin: list[str]) -> list[Deck]:
    """The decks as they are now, for pools that open later. No change to a file or a list reaches them."""
    read: dict[bytes, Deck] = {}
    keys = [_key(deck) for deck in decks]
    for key, deck in zip(keys, decks, strict=True):
        if key not in read:
            read[key] = _kept(_read(plain(deck, "a deck", DeckError), "a deck", builtin))
    return [read[key] for key in keys]


def read_pairs(decks: DeckPair | Sequence[DeckPair], builtin: list[str]) -> list[DeckPair]:
    """As `read_once`, for the option `decks`."""
    return as_read(for_pool(decks, builtin).decks)


def as_read(packed: protocol.Decks) -> list[DeckPair]:
    read = [_kept(deck) for deck in packed.distinct]
    mixes = [Mix([(read[index], weight) for index, weight in mix]) for mix in packed.mixes]
    return [[read[side] if side >= 0 else mixes[~side] for side in pair] for pair in packed.pairs if pair]


def _key(deck: object) -> bytes:
    """It is short, since a pool may have thousands of decks."""
    return hashlib.sha256(repr(deck).encode(errors="surrogatepass")).digest()


def _kept(sent: protocol.Deck) -> Deck:
    deck: Deck = sent.cards if sent.file is None else DeckFile(sent.label, sent.file)
    return LinedUp(deck, _kept(sent.beside)) if sent.beside else deck


def _read(deck: object, label: str, builtin: list[str]) -> protocol.Deck:
    if isinstance(deck, LinedUp):
        own, beside = (
            _read(plain(one, label, DeckError), label, builtin) for one in (deck.deck, deck.beside)
        )
        return msgspec.structs.replace(own, beside=beside)
    if isinstance(deck, DeckFile):
        return protocol.Deck(deck.name, file=deck.content)
    if deck in builtin or isinstance(deck, list | dict):
        check_sendable(deck, label, DeckError)
        return protocol.Deck(label, cards=deck)
    if not isinstance(deck, str | os.PathLike):
        raise DeckError(
            f"{label} must be a built-in name, a path, a list or a dict, not {type(deck).__name__}"
        )
    name = printable(str(deck), 300)
    if name.startswith(("http://", "https://")):
        raise DeckError(f"{label} is a link, and nothing is downloaded; save the site's list as a file")
    try:
        return protocol.Deck(name, file=read_limited(user_path(deck, "the path"), MAX_DECK_BYTES))
    except UsageError as error:
        reason = printable(str(error), 400)
        raise DeckError(
            f"{name!r} is not a built-in deck ({', '.join(builtin)}) or a deck file: {reason}"
        ) from None


def warn_of(blanked: list[str], depth: int = 1) -> None:
    """Points at the user's line, which is `depth` calls above the caller."""
    if blanked:
        heading = f"allow_unsupported=True: these {len(blanked)} abilities will do nothing"
        warnings.warn("\n  ".join([heading, *map(printable, blanked)]), stacklevel=2 + depth)
