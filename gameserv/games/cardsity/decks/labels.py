"""What a header, key, heading or file name says about the cards under it."""

import re
from contextlib import suppress
from enum import Enum
from functools import lru_cache

from gameserv.games.cardsity.decks.deck import BadDeck


class Colour(Enum):
    BLACK = "black"
    WHITE = "white"


_BLACK = "black prompt question call crna crne pitanje pitanja"
_WHITE = "white answer response bijela bijele odgovor odgovori"
_COLOURS = {
    **dict.fromkeys(_BLACK.split(), Colour.BLACK),
    **dict.fromkeys(_WHITE.split(), Colour.WHITE),
}
_INITIALS = {"b": Colour.BLACK, "q": Colour.BLACK, "w": Colour.WHITE, "a": Colour.WHITE}
_FIELDS = {
    keyword: field
    for field, keywords in {
        "type": "type kind color colour vrsta tip boja",
        "text": "text card content tekst karta",
        "blanks": "blank pick numblank numberofblank blankcount numanswer numresponse "
        "numpick pickcount",
        "special": "special",
        "pack": "pack packname set setname expansion deck",
        "id": "id",
    }.items()
    for keyword in keywords.split()
}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
_FILLER = {"card", "karte", "md", "html", "txt", "csv", "tsv", "json"}
_PICK = re.compile(r"\bpick\s*:?\s*(\d{1,3})\b", re.IGNORECASE)


@lru_cache(maxsize=256)
def keyword(label: str) -> str:
    """A label without its spelling: `Black_Cards:` gives `black`.

    A sentence is a card and never a label, so `Questions.` gives nothing.
    """
    if label.endswith((".", "!", "?")) or "__" in label:
        return ""
    letters = re.sub(r"[\W_]", "", label.casefold()).removesuffix("s")
    return letters.removesuffix("card").removeprefix("card") or letters


def colour_named(label: str) -> Colour | None:
    return _COLOURS.get(keyword(label))


def colour_of_type(value: str) -> Colour | None:
    """The value of a `type` field, which may be only an initial."""
    return colour_named(value) or _INITIALS.get(value.casefold())


def field_named(label: str) -> str | None:
    """type, text, blanks, special, pack, id, black or white; or None."""
    word = keyword(label)
    colour = _COLOURS.get(word.removesuffix("text").removesuffix("card"))
    return colour.value if colour else _FIELDS.get(word)


def colour_in_name(name: str) -> tuple[Colour | None, bool]:
    """The colour in a file's or sheet's name, and whether the name says only that."""
    words = [word for word in _WORD.findall(name) if keyword(word) not in _FILLER]
    colours = [colour_named(word) for word in words]
    named = set(filter(None, colours))
    return (named.pop(), all(colours)) if len(named) == 1 else (None, False)


def read_pick(note: str) -> int | None:
    """The count in a note such as `DRAW 2, PICK 3`."""
    found = _PICK.search(note)
    return int(found[1]) if found else None


def read_blanks(cell: str) -> int | None:
    """A count as a spreadsheet may write it. None if the cell gives none."""
    if cell.casefold() in ("", "-", "n/a", "na", "nan", "null", "none"):
        return None
    with suppress(ValueError):
        if (number := float(cell.replace(",", "."))).is_integer():
            return int(number) or None
    if pick := read_pick(cell):
        return pick
    raise BadDeck("blanks", f"{cell[:40]!r} is not a whole number of blanks.")
