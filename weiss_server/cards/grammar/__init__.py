"""The grammar of card text. Each module registers the rules of one part of speech when it is imported."""

from . import (  # noqa: F401
    abilities,
    changes,
    conditions,
    costs,
    effects,
    keywords,
    nouns,
    places,
    pronouns,
    quantities,
    sentences,
    statements,
    triggers,
)
