"""The JSON of the classic deck route, and the community's with `black` and `white`."""

import json
from collections.abc import Iterator
from typing import Any

from gameserv.games.cardsity.decks.deck import (
    BadDeck,
    Collector,
    Colour,
    Deck,
    colour_named,
    keyword,
    read_blanks,
)

_STRAIGHT = str.maketrans("“”", '""')


def write(id: int, deck: Deck) -> dict[str, Any]:
    return {
        "id": id,
        "name": deck.name,
        "black_cards": [{"text": p.text, "blanks": p.blanks} for p in deck.prompts],
        "white_cards": [{"text": text} for text in deck.cards],
    }


def read(text: str, cards: Collector) -> str | None:
    """Collect the cards of a deck, or of a list of them; and give a lone one's name."""
    document = _parse(text)
    packs = document if isinstance(document, list) else [document]
    for pack in packs:
        for key, colour, items in _card_lists(pack):
            for number, item in enumerate(items, 1):
                wording = _field(item, "text") if isinstance(item, dict) else item
                try:
                    _add(cards, wording, colour, item)
                except BadDeck as error:
                    place = f"{_line_of(wording, text)}card {number} of {key[:40]!r}"
                    raise BadDeck(error.problem, place) from None
    name = _field(packs[0], "name") if len(packs) == 1 else None
    return name.strip() if isinstance(name, str) else None


def _parse(text: str) -> Any:
    errors = []
    # A word processor curls the quotes of the syntax too.
    for attempt in text, text.translate(_STRAIGHT):
        try:
            return json.loads(attempt, object_pairs_hook=_object, strict=False)
        except json.JSONDecodeError as error:
            errors.append(error)
        except (RecursionError, ValueError):
            raise BadDeck("The JSON is too deep, or has too long a number.") from None
    last = max(errors, key=lambda error: error.pos)
    raise BadDeck(
        f"this is not JSON ({last.msg}, at column {last.colno}).", f"line {last.lineno}"
    )


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields and fields[key] != value:
            raise BadDeck(f"The key {key[:40]!r} comes twice in one object.")
        fields[key] = value
    return fields


def _card_lists(pack: object) -> Iterator[tuple[str, Colour, list[Any]]]:
    fields = pack if isinstance(pack, dict) else {}
    colours = {key: colour for key in fields if (colour := colour_named(key))}
    if not colours:
        raise BadDeck(
            'A deck in JSON is an object with "black" and "white", or with '
            '"black_cards" and "white_cards".'
        )
    for key, colour in colours.items():
        if not isinstance(fields[key], list | None):
            raise BadDeck(f"{key[:40]!r} must be a list of cards.")
        yield key, colour, fields[key] or []


def _add(cards: Collector, wording: object, colour: Colour, item: object) -> None:
    if not isinstance(wording, str):
        raise BadDeck('a card is a string, or an object with a string for "text".')
    blanks = _field(item, "blank", "pick") if colour is Colour.BLACK else None
    cards.add("", wording, colour, read_blanks("" if blanks is None else str(blanks)))


def _field(item: object, *names: str) -> Any:
    fields = item if isinstance(item, dict) else {}
    return next((value for key, value in fields.items() if keyword(key) in names), None)


def _line_of(wording: object, text: str) -> str:
    """The parser keeps no positions, so look for the card as it may be written."""
    for escaped in (False, True) if isinstance(wording, str) else ():
        if (at := text.find(json.dumps(wording, ensure_ascii=escaped))) >= 0:
            line = text.count("\n", 0, at) + 1
            return f"line {line}, "
    return ""
