"""Cockatrice's XML."""

import re
from xml.parsers import expat

from .listing import Listing


class _Refused(Exception):
    pass


def read(text: str) -> Listing | None:
    if not re.match(r"\s*<(?:[?!]|cockatrice_deck|html)", text, re.IGNORECASE):
        return None
    listing = Listing()
    parser = expat.ParserCreate()
    #: The open elements, and for a zone its name.
    path: list[tuple[str, str]] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        tag, name = tag.rpartition(":")[2], attributes.get("name", "")
        if not path and tag != "cockatrice_deck":
            raise _Refused("it is XML or HTML, but not a Cockatrice deck")
        if tag == "card" and path[-1] == ("zone", "main"):
            place = f"line {parser.CurrentLineNumber}: "
            listing.add(place, name.partition(" - ")[0], attributes.get("number"), japanese=True)
        path.append((tag, name.strip().lower()))

    def doctype(name: str, system: str | None, public: str | None, has_declarations: bool) -> None:
        # Entities can be declared nowhere else, and expat fetches nothing unless it is given a handler.
        if has_declarations:
            raise _Refused("its XML has declarations in a DOCTYPE, which are not read")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: path.pop()
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(text.lstrip(), True)
    except _Refused as error:
        return Listing.refused(str(error))
    except expat.ExpatError as error:
        return Listing.refused(f"line {error.lineno}: it is not valid XML: {expat.ErrorString(error.code)}")
    return listing
