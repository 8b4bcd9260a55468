"""The decks of a server: two that are built in, and the rest on the game's shelf."""

import secrets
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import TypeVar

from attrs import frozen

from gameserv.engine import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.values import Map
from gameserv.games.cardsity import model as m
from gameserv.games.cardsity.decks.deck import Deck
from gameserv.games.cardsity.decks.reading import read_deck
from gameserv.store.keyvalue import KeyValueStore

T = TypeVar("T")

_BUILT_IN = {1: "Base", 2: "Extra"}
_EVERYBODY = "*"
# An uploaded deck's id is its only key, so it is too long to guess; but short enough
# for JavaScript to count exactly.
_PRIVATE_IDS = range(10**14, 10**15)
_MOST_DEALT = m.MOST_PLAYERS * (m.HAND_SIZE + m.MOST_ROUNDS * m.MOST_BLANKS)


@frozen
class Summary:
    id: int
    name: str
    black: int
    white: int
    official: bool = False
    room: str | None = None
    """The room whose host uploaded it; None for a public deck."""


class Library:
    """`deck/ID` makes a deck exist, so it is written last and removed first."""

    def __init__(self, key_values: KeyValueStore) -> None:
        self._key_values = key_values

    def add(self, deck: Deck, room: str | None = None) -> Summary:
        if room is None:
            id = max(_BUILT_IN) + self._key_values.count("deck")
        else:
            id = secrets.choice(_PRIVATE_IDS)
        summary = Summary(id, deck.name, len(deck.prompts), len(deck.cards), room=room)
        self._key_values.put(f"cards/{id}", codec.encode(deck), room)
        self._key_values.put(f"offer/{room or _EVERYBODY}/{id}", b"", room)
        self._key_values.put(f"deck/{id}", codec.encode(summary), room)
        return summary

    def upload(self, deck: Deck, room: str, most_megabytes: float) -> Summary:
        """`add`, unless all the uploads together would then be too large."""
        size = self._key_values.size() + len(codec.encode(deck))
        if 0 < most_megabytes * 10**6 < size:
            raise Refusal(
                "uploads_full", "This server has no space for more uploaded decks."
            )
        return self.add(deck, room)

    def remove(self, id: int) -> Summary:
        summary = self.summary(id)
        if summary.official:
            raise Refusal("forbidden", f"Deck {id} is built in, and stays.")
        self._key_values.remove(f"deck/{id}")
        self._key_values.remove(f"offer/{summary.room or _EVERYBODY}/{id}")
        self._key_values.remove(f"cards/{id}")
        return summary

    def summary(self, id: int) -> Summary:
        for found in self.summaries([id]):
            return found
        raise no_such_deck(id)

    def summaries(self, ids: Iterable[int]) -> list[Summary]:
        """Of those that exist, by id."""
        found = []
        for id in sorted(set(ids)):
            if id in _BUILT_IN:
                deck = _built_in(id)
                found.append(
                    Summary(id, deck.name, len(deck.prompts), len(deck.cards), True)
                )
            elif stored := self._key_values.get(f"deck/{id}"):
                found.append(codec.structure(codec.parse(stored), Summary))
        return found

    def everything(self) -> list[Summary]:
        return self.summaries([*_BUILT_IN, *self._ids("deck/")])

    def public(self) -> list[Summary]:
        return self.summaries([*_BUILT_IN, *self._ids(f"offer/{_EVERYBODY}/")])

    def offered_to(self, room: str, chosen: Iterable[int]) -> list[Summary]:
        public, own = self._ids(f"offer/{_EVERYBODY}/"), self._ids(f"offer/{room}/")
        return self.summaries([*_BUILT_IN, *public, *own, *chosen])

    def deck(self, id: int) -> Deck:
        if id in _BUILT_IN:
            return _built_in(id)
        stored = self._key_values.get(f"deck/{id}") and self._key_values.get(
            f"cards/{id}"
        )
        if not stored:
            raise no_such_deck(id)
        # By hand: the strict codec would hold up the store for a large deck.
        raw = codec.parse(stored)
        prompts = tuple(m.Prompt(**prompt) for prompt in raw["prompts"])
        return Deck(raw["name"], prompts, tuple(raw["cards"]))

    def _ids(self, prefix: str) -> list[int]:
        return [int(key.removeprefix(prefix)) for key in self._key_values.keys(prefix)]


def no_such_deck(id: object) -> Refusal:
    return Refusal("not_found", f"There is no deck {id}.")


def supply_for(options: m.Options, key_values: KeyValueStore) -> m.Supply:
    """The chosen decks as one, for `Cardsity.start`."""
    try:
        decks = {id: Library(key_values).deck(id) for id in options.decks}
    except Refusal as missing:
        raise _bad_choice(f"{missing.message} Choose other decks.") from None
    prompts = {p.text: p for deck in decks.values() for p in deck.prompts}
    cards = dict.fromkeys(card for deck in decks.values() for card in deck.cards)
    if not prompts or not cards:
        lacking = "white" if prompts else "black"
        raise _bad_choice(f"These decks have no {lacking} cards; add one that has.")
    return m.Supply(
        options,
        Map((id, deck.name) for id, deck in decks.items()),
        _at_most(m.MOST_ROUNDS * 10, list(prompts.values())),
        _at_most(_MOST_DEALT, list(cards)),
    )


def _bad_choice(problem: str) -> Refusal:
    return Refusal("invalid", problem, field="options.decks")


def _at_most(count: int, items: Sequence[T]) -> tuple[T, ...]:
    """A room keeps its supply in memory, so it gets a fair sample of huge decks."""
    if len(items) > count:
        items = secrets.SystemRandom().sample(items, count)
    return tuple(items)


@cache
def _built_in(id: int) -> Deck:
    name = _BUILT_IN[id]
    file = files("gameserv.games.cardsity.decks") / f"{name.lower()}.txt"
    return read_deck(file.read_bytes(), name=name)
