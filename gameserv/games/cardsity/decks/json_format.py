"""Decks in JSON and JSON5: a list of each colour, packs, or one list of cards."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import json5

from gameserv.games.cardsity.decks.collector import Card, Collector
from gameserv.games.cardsity.decks.deck import BadDeck
from gameserv.games.cardsity.decks.labels import (
    Colour,
    colour_named,
    colour_of_type,
    field_named,
    keyword,
    read_blanks,
    read_pick,
)
from gameserv.games.cardsity.model import Deck

_STRAIGHT = str.maketrans("“”", '""')
_DEEPEST_PACK = 4
_NOT_A_CARD = 'a card is a string, or an object with a string for "text".'


def write(id: int | None, deck: Deck) -> dict[str, Any]:
    return {
        **({} if id is None else {"id": id}),
        "name": deck.name,
        "black_cards": [{"text": p.text, "blanks": p.blanks} for p in deck.prompts],
        "white_cards": [{"text": text} for text in deck.cards],
    }


def read(text: str, cards: Collector) -> str | None:
    """Collect the cards, and return the deck's name if the file gives one."""
    document = _parse(text)
    packs = list(_packs(document))
    reader = _Reader(text, cards)
    if not packs:
        reader.read_mixed(_mixed_list(document))
    for label, pack in packs:
        reader.read_pack(pack, _name_of(pack) or label if len(packs) > 1 else "")
    return _name_of(document) or (_name_of(packs[0][1]) if len(packs) == 1 else None)


class _Reader:
    def __init__(self, text: str, cards: Collector) -> None:
        self._text = text
        self._cards = cards
        # A collection may list every card once, and give its packs indexes into that.
        self._indexed: dict[Colour, list[Card | None]] = {}

    def read_pack(self, pack: dict[str, Any], name: str) -> None:
        for key, items in pack.items():
            if (colour := colour_named(key)) is None or items is None:
                continue
            if not isinstance(items, list):
                raise BadDeck("json_shape", f"{key[:40]!r} must be a list of cards.")
            found = [
                self._add(item, colour, name, f"card {number} of {key[:40]!r}")
                for number, item in enumerate(items, 1)
            ]
            self._indexed.setdefault(colour, found)

    def read_mixed(self, items: list[Any]) -> None:
        fields = [_fields(item) for item in items]
        untyped = [str(each.get("text")) for each in fields if "type" not in each]
        usual = self._cards.colour_by_name(untyped) if untyped else None
        for number, (item, each) in enumerate(zip(items, fields, strict=True), 1):
            kind, place = str(each.get("type")), f"card {number}"
            colour = colour_of_type(kind) if "type" in each else usual
            if "type" in each and colour is None:
                raise BadDeck(
                    "type", f"the type {kind[:40]!r} is not black or white.", place
                )
            pack = each.get("pack")
            self._add(item, colour, pack if isinstance(pack, str) else "", place)

    def _add(
        self, item: Any, colour: Colour | None, pack: str, place: str
    ) -> Card | None:
        indexed = self._indexed.get(colour, []) if colour else []
        if type(item) is int and 0 <= item < len(indexed):
            if (card := indexed[item]) is not None:
                self._cards.put_in_pack(card, pack)
            return card
        fields = _fields(item)
        try:
            text, blanks = _text_of(fields.get("text"), colour), None
            if colour is not Colour.WHITE:
                blanks = read_blanks(str(fields.get("blanks", "")))
                blanks = blanks or read_pick(str(fields.get("special", "")))
        except BadDeck as error:
            line = _line_of(fields.get("text"), self._text)
            raise BadDeck(error.reason, error.problem, line + place) from None
        return self._cards.add(place, text, colour, blanks, pack)


def _parse(text: str) -> Any:
    errors = []
    try:
        # A word processor curls the quotes of the syntax too.
        for attempt in text, text.translate(_STRAIGHT):
            try:
                return json.loads(attempt, object_pairs_hook=_object, strict=False)
            except json.JSONDecodeError as error:
                errors.append(error)
        # It comes last because it is a thousand times slower.
        return _parse_json5(text, max(errors, key=lambda error: error.pos))
    except (RecursionError, ValueError):
        raise BadDeck(
            "json", "The JSON is too deep, or has too long a number."
        ) from None


def _parse_json5(text: str, as_json: json.JSONDecodeError) -> Any:
    # Valid JSON that only stops early is a cut-off download.
    is_cut_off = as_json.pos >= len(text.rstrip()) or "Unterminated" in as_json.msg
    if is_cut_off:
        raise BadDeck("cut_off", "the JSON ends too early.", f"line {as_json.lineno}")
    try:
        return json5.loads(text, object_pairs_hook=_object)
    except ValueError as error:
        line, _, problem = str(error).removeprefix("<string>:").partition(" ")
        place = f"line {line if line.isdigit() else as_json.lineno}"
        raise BadDeck(
            "json", f"this is not JSON or JSON5 ({problem[:80]}).", place
        ) from None


def _object(pairs: Any) -> dict[str, Any] | list[Any]:
    """An object whose keys are all numbers is a list."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields and fields[key] != value:
            raise BadDeck("json", f"The key {key[:40]!r} comes twice in one object.")
        fields[key] = value
    return list(fields.values()) if fields and all(map(str.isdigit, fields)) else fields


def _packs(node: Any, label: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Every object that has a list of one colour, with a name for want of its own."""
    if depth > _DEEPEST_PACK:
        return
    if isinstance(node, list):
        for number, item in enumerate(node, 1):
            yield from _packs(item, f"Pack {number}", depth + 1)
    elif isinstance(node, dict):
        if any(colour_named(key) and isinstance(node[key], list) for key in node):
            yield ("" if keyword(label) == "card" else label), node
        for key, value in node.items():
            if colour_named(key) is None:
                yield from _packs(value, key, depth + 1)


def _mixed_list(document: Any) -> list[Any]:
    if isinstance(document, dict):
        lists = (v for key, v in document.items() if keyword(key) in ("card", "master"))
        document = next(lists, None)
    if not isinstance(document, list):
        raise BadDeck(
            "json_shape",
            'A deck in JSON has lists named "black" and "white", or "calls" and '
            '"responses"; or it is one list of cards.',
        )
    return document


def _fields(item: Any) -> dict[str | None, Any]:
    if isinstance(item, list) and list(map(type, item)) == [str, int]:
        return {"text": item[0], "blanks": item[1]}
    if not isinstance(item, dict):
        return {"text": item}
    fields: dict[str | None, Any] = {}
    for key, value in item.items():
        if value is not None:
            fields.setdefault(field_named(key), value)
    return fields


def _text_of(value: Any, colour: Colour | None) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, list):
        raise BadDeck("json_shape", _NOT_A_CARD)
    if all(isinstance(piece, str) for piece in value):
        # Cardcast: the pieces around the blanks.
        text = (" " if colour is Colour.WHITE else "____").join(value)
    else:
        # Massive Decks: lines of parts.
        lines = value if all(isinstance(line, list) for line in value) else [value]
        text = " ".join("".join(map(_part, line)) for line in lines)
    if text.count("____") == 1:
        # These formats need a blank even after a plain question.
        text = re.sub(r"(?<=\?)\s*____\.?\s*$", "", text)
    # Two blanks side by side would read as one long one.
    return re.sub("____(?=____)", "____ ", text)


def _part(part: Any) -> str:
    """A string, an object with styled `text`, or any other object for a blank."""
    text = part.get("text", "____") if isinstance(part, dict) else part
    if not isinstance(text, str):
        raise BadDeck("json_shape", _NOT_A_CARD)
    return text


def _name_of(node: Any) -> str:
    fields = node if isinstance(node, dict) else {}
    names = (value for key, value in fields.items() if keyword(key) == "name")
    return next((name.strip() for name in names if isinstance(name, str)), "")


def _line_of(wording: object, text: str) -> str:
    """The parser keeps no positions, so look for the card as it may be written."""
    for escaped in (False, True) if isinstance(wording, str) else ():
        with suppress(ValueError):
            at = text.index(json.dumps(wording, ensure_ascii=escaped))
            line = text.count("\n", 0, at) + 1
            return f"line {line}, "
    return ""
