"""A view, drawn as an image for video recorders. It needs no graphics library."""

import textwrap
import unicodedata
from typing import Any

import numpy as np

from .._core.arguments import Array
from .._shared.render import View, heading

#: Letters of 3 by 5 dots, with an octal digit for each row.
_FONT = {
    entry[0]: entry[1:]
    for entry in """
    A25755 B65656 C34443 D65556 E74647 F74644 G34553 H55755 I72227 J11152 K55655 L44447 M57755 N65555
    O25552 P65644 Q25563 R65655 S34216 T72222 U55557 V55552 W55775 X55255 Y55222 Z71247 075557 126227
    261247 361216 455711 574616 634757 771222 875757 975716 /11244 -00700 +02720 .00002 ,00024 :02020
    '22000 "55000 (12221 )42224 !22202 ?61202
    """.split()  # noqa: SIM905
} | {" ": "00000"}
_DOT = 2
_GLYPHS = {
    letter: np.kron([[int(row) >> bit & 1 for bit in (2, 1, 0)] for row in rows], np.ones((_DOT, _DOT))) > 0
    for letter, rows in _FONT.items()
}
_LETTER, _LINE = 4 * _DOT, 7 * _DOT
# Video codecs want multiples of 16.
_WIDTH, _HEIGHT, _MARGIN = 640, 480, 8
_CARD_WIDTH, _CARD_HEIGHT = 200, 68

_TABLE, _EMPTY, _INK = (24, 28, 36), (40, 46, 58), (240, 240, 240)
_COLORS = {
    "yellow": (150, 124, 20),
    "green": (36, 120, 64),
    "red": (164, 48, 48),
    "blue": (44, 84, 168),
    "purple": (116, 60, 152),
}
#: Each of the viewer's slots as a row and a column. The opponent's are turned by half a circle.
_PLACES = ((2, 0), (2, 1), (2, 2), (3, 0), (3, 2))


def picture(view: View) -> Array:
    """An array of (480, 640, 3) bytes, with the viewer's side at the bottom."""
    image = np.full((_HEIGHT, _WIDTH, 3), _TABLE, np.uint8)
    seat, stage_top = view["seat"], 4 * _LINE + _MARGIN
    _write(image, _MARGIN, _MARGIN, [heading(view), *_piles(view, 1 - seat)])
    for owner, player in enumerate(view["players"]):
        for character, (row, column) in zip(player["stage"], _PLACES, strict=True):
            if owner != seat:
                row, column = 3 - row, 2 - column
            top, left = stage_top + row * (_CARD_HEIGHT + 4), 12 + column * (_CARD_WIDTH + _MARGIN)
            _draw(image[top : top + _CARD_HEIGHT, left : left + _CARD_WIDTH], character)
    hand = ", ".join(view["names"][number] for number in view["players"][seat]["hand"] if number)
    question = [view["decision"]["text"]] if view["decision"] else []
    _write(
        image, stage_top + 4 * (_CARD_HEIGHT + 5), _MARGIN, [*_piles(view, seat), *question, f"Hand: {hand}"]
    )
    return image


def _piles(view: View, seat: int) -> list[str]:
    player = view["players"][seat]
    piles = ("level", "clock", "hand", "stock", "deck", "waiting_room", "memory")
    sizes = " ".join(f"{pile.replace('_', ' ')} {len(player[pile])}" for pile in piles)
    return [f"Seat {seat}: {sizes}", *(f"Climax: {view['names'][number]}" for number in player["climax"])]


def _draw(card: Array, character: dict[str, Any] | None) -> None:
    if character is None:
        card[:] = _EMPTY
        return
    card[:] = _COLORS[character["color"]]
    if character["state"] != "stand":
        card //= 2
    numbers = "L{level} {power}/{soul} {state}".format_map(character)
    _write(card, 6, 6, [numbers, character["name"]])


def _write(image: Array, top: int, left: int, paragraphs: list[str]) -> None:
    """Wraps the text, and leaves out what does not fit. Accents are dropped, and other scripts become "?"."""
    height, width, _ = image.shape
    lines = (
        line for text in paragraphs for line in textwrap.wrap(_capitals(text), (width - 2 * left) // _LETTER)
    )
    for y, line in zip(range(top, height - 5 * _DOT + 1, _LINE), lines, strict=False):
        for x, letter in zip(range(left, width, _LETTER), line, strict=False):
            image[y : y + 5 * _DOT, x : x + 3 * _DOT][_GLYPHS.get(letter, _GLYPHS["?"])] = _INK


def _capitals(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.upper()) if not unicodedata.combining(c))
