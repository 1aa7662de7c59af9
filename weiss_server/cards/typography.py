"""Typed text, with its typography made plain."""

import unicodedata

_TYPOGRAPHY = str.maketrans(
    {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}
    | dict.fromkeys("\u00a0\u202f\u3000", " ")
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\ufeff")
)


def tidy(text: str) -> str:
    """Without full-width forms, typographic dashes, invisible marks and outer spaces."""
    return text.translate(_TYPOGRAPHY).strip(" \t")


def letters_of(text: str) -> str:
    """Just the letters and digits, in one case and form, for comparing names."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))
