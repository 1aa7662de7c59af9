"""Tables with a header that names the count's column: Encore Decks' CSV, and spreadsheets."""

import csv
import re

from ...typography import tidy
from .listing import Known, Line, Listing
from .plain import numbers_in, pass_over, words_of

_COUNT_COLUMNS = {"quantity", "qty", "count", "copies", "amount"}
_NUMBER_COLUMNS = {"code", "cardcode", "cardnumber", "cardno", "cardid", "number", "card", "id"}
_NAME_COLUMNS = {"name", "cardname", "card"}


def read(lines: list[Line], known: Known) -> Listing | None:
    for at, line in enumerate(lines):
        if numbers_in(words_of(line.text), known):
            break
        for separator in ",;\t|":
            names = [re.sub("[^a-z]", "", cell.lower()) for cell in _cells(line, separator)]
            counts = [column for column, name in enumerate(names) if name in _COUNT_COLUMNS]
            if len(counts) == 1 and (_NUMBER_COLUMNS | _NAME_COLUMNS).intersection(names):
                return _read_rows(lines[at + 1 :], names, counts[0], separator, known)
    return None


def _cells(line: Line, separator: str) -> list[str]:
    # Encore Decks quotes nothing, so a name's stray quotation mark must not reach past its line.
    return [tidy(cell) for cell in next(csv.reader([line.text], delimiter=separator, skipinitialspace=True))]


def _read_rows(
    lines: list[Line], names: list[str], count: int, separator: str, known: Known
) -> Listing | None:
    if not any(separator in line.text for line in lines):
        return None
    listing = Listing()
    for line in lines:
        cells = _cells(line, separator) + [""] * len(names)
        named = [cell for name, cell in zip(names, cells, strict=False) if name in _NUMBER_COLUMNS]
        numbers = numbers_in(words_of(" ".join(named)), known) or numbers_in(words_of(line.text), known)
        card_names = (cell for name, cell in zip(names, cells, strict=False) if name in _NAME_COLUMNS)
        copies = cells[count].partition("#")[0].strip("'")
        if numbers and words_of(line.text):
            listing.add(line.place, numbers[0], copies, line.text)
        elif card_name := next(filter(known.name, card_names), None):
            listing.add(line.place, card_name, copies, by_name=True)
        else:
            pass_over(line, listing, among_cards=True)
    return listing
