"""weiss-sim's four preset decks: a count and a card number for each card, whose set carries over."""

_LISTS = {
    "aggro_deck_5hy_nino_v1": "2:5HY/W101-E058 3:E066 3:E077 1:E089 2:E090 3:5HY/W83-E066 4:E107 1:E113 "
    "4:E121 1:E127 1:5HY/W90-E049 3:E051 2:E052 1:E056 4:E070 1:E078 4:E080 4:E088 4:5HY/WE43-E23 2:E33",
    "control_deck_jj_s66_v1": "3:JJ/S66-E001 3:E028 4:E030 4:E031 4:E035 1:E038 4:E039 4:E040 4:E046 4:E073 "
    "3:E083 4:E093 4:E100 4:TE13",
    "main_deck_5hy_yotsuba_v1": "1:5HY/W101-E004 3:E005 4:E024 4:E025 4:E026 4:E048 4:E049 4:5HY/W83-E032 "
    "2:E038 2:E039 4:5HY/W90-E004 2:E008 4:E023 1:PE05 4:5HY/WE43-E01 3:E15",
    "starter_deck_ws02_v1": "4:Gds/WS02-TE16 4:Gem/WS02-TE19 4:Ghm/WS02-TE03 2:Gid/WS02-TE04 4:TE06 4:TE10 "
    "3:Gny/WS02-TE12 4:Goi/WS02-TE13 4:TE20 4:TE21 3:Gss/WS02-TE01 2:TE07 4:Gtd/WS02-TE08 4:TE11",
}
STARTER = "starter_deck_ws02_v1"


def _counts(text: str) -> dict[str, int]:
    counts, latest = {}, ""
    for count, number in (entry.split(":") for entry in text.split()):
        card_set, _, code = number.rpartition("-")
        latest = card_set or latest
        counts[f"{latest}-{code}"] = int(count)
    return counts


PRESETS = {name: _counts(text) for name, text in _LISTS.items()}
