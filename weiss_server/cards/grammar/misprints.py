"""Slips of typing and encoding in the card data. Each has one possible meaning."""

import re
from collections.abc import Callable

#: Words that mean nothing but another word.
MISSPELLINGS = {
    "afterward": "afterwards",
    "charaters": "character",
    "charcacter": "character",
    "charcter": "character",
    "charcters": "character",
    "chracter": "character",
    "chracters": "character",
    "oponent": "opponent",
    "oppponent": "opponent",
    "positin": "position",
    "postion": "position",
    "postition": "position",
    "resonance": "resonate",
    "seperate": "separate",
    "seach": "search",
    "shuflle": "shuffle",
    "thte": "the",
    "tihs": "this",
    "unitl": "until",
    "waitimg": "waiting",
}

_TAGS = "AUTO|CONT|ACT|COUNTER|REST|STAND|REVERSE|CLOCK|CXCOMBO|REPLAY"
_REPAIRS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"\[\[(\w+)\.gif\]\]": lambda icon: f"【{icon[1].upper()}】",
    rf"(?i)\[({_TAGS}|COME BACK)\]": r"【\1】",
    rf"(?i)\b({_TAGS}|\d/TURN)D?[@＠]": r"【\1】",
    # Nothing marks where a Link's name ends but the end of its line.
    r"(?<=^【CONT】 )LINK@ ([\w ]+)$": r'【LINK】 "\1"',
    r"\b(becomes) (?:REVERSE|reverse)\b": r"\1 【REVERSE】",
    r"(?:\bREST|(?<=\[)Rest)(?= (?:this card|it\b|one of|two of))": "【REST】",
    r"(?<=may )(REVERSE|STAND)(?= th(?:at|is) )": r"【\1】",
    r"@(REST|STAND)\b": r"【\1】",
    r"(?i)(?<=trigger icon is )(ComeBack|Draw|Treasure)@": r"【\1】",
    # The end of an icon's HTML tag.
    r"(?<=】)' ?/>": "",
    # A circled digit that has lost its circle.
    r"\[([1-9]) ?(?=\]|Put |【REST】)": r"[(\1) ",
    # A cost that has lost its closing bracket.
    r"(\[\([1-9]\)) (?=When |At the )": r"\1] ",
    # A proofreader's note about spaces, in Japanese.
    r" ?[({｛【](?:【STAND】)?[^(){}｛｝【】]*(?:ください。?|空きすぎ)[)}｝】]$": "",
    # In some sets every 0 became a dash.
    r"((?:[+×-]|Backup )\d\d?)(-{2,3})(?![\w-])": lambda number: number[1] + "0" * len(number[2]),
    r"\b(level|cost) -(?= or lower)": r"\1 0",
    r"\bWhen\?this\?card\?attacks": "When this card attacks",
    r"(?<= )\?(\w+)\?(?= character)": r"《\1》",
    r"\byou (?=deck\b|hand\b|climax area|opponent\b|other\b)": "your ",
    r"\byour (?=(?:do|have|may)\b)": "you ",
    r"\byour own (?=hand|char)": "your ",
    r"\bopponents (?=[a-z])": "opponent's ",
    r"\b(the|is|as|by|of|with) \1\b": r"\1",
    r"\b(put|return) in (?=on any|to your)": r"\1 it ",
    r"\b(this card) in on\b": r"\1 is on",
    r"\bform (?=the top|your )": "from ",
    r"\bon to (?=separate)": "on ",
    r"\buntil of turn": "until end of turn",
    r"characters'(?= )": "characters's",
    r"players'(?= )": "players's",
}
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _REPAIRS.items()]


def repair(line: str) -> str:
    for pattern, replacement in _COMPILED:
        line = pattern.sub(replacement, line)
    return line
