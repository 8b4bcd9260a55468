"""The decks of a server: two that are built in, and the rest in the store."""

import secrets
from collections.abc import Iterable
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from weakref import WeakValueDictionary

from attrs import frozen

from gameserv import DeckFormat, Map, Refusal
from gameserv.engine.encoding import codec
from gameserv.games.cardsity import model as m
from gameserv.games.cardsity.decks.reading import File, read_deck
from gameserv.games.cardsity.model import Deck
from gameserv.store.keyvalue import KeyValueStore

_BUILT_IN = {1: "Base", 2: "Extra"}
_EVERYBODY = "*"
# An uploaded deck's id is its only key, so it is too long to guess; but short enough
# for JavaScript to count exactly.
_PRIVATE_IDS = range(10**14, 10**15)
# By a hash of the stored bytes, so that a deck is in memory once while rooms use it.
_LOADED: WeakValueDictionary[bytes, Deck] = WeakValueDictionary()


@frozen
class Summary:
    id: int
    name: str
    black: int
    white: int
    official: bool = False
    room: str | None = None
    """The room whose host uploaded it; None for a public or a saved deck."""


class Library:
    """`deck/ID` makes a deck exist, so it is written last and removed first."""

    def __init__(self, key_values: KeyValueStore) -> None:
        self._key_values = key_values

    def add(
        self, deck: Deck, room: str | None = None, by: int | None = None
    ) -> Summary:
        if room is None:
            id = max(_BUILT_IN) + self._key_values.count("deck")
        else:
            id = secrets.choice(_PRIVATE_IDS)
        summary = Summary(id, deck.name, len(deck.prompts), len(deck.cards), room=room)
        uploader = b"" if by is None else b"%d" % by
        self._key_values.put(f"cards/{id}", codec.encode(deck), room)
        self._key_values.put(f"offer/{room or _EVERYBODY}/{id}", uploader, room)
        self._key_values.put(f"deck/{id}", codec.encode(summary), room)
        return summary

    def upload(self, deck: Deck, room: str, by: int, most_megabytes: float) -> Summary:
        """`add`, unless all the uploads together would then be too large."""
        size = self._key_values.size() + len(codec.encode(deck))
        if 0 < most_megabytes * 10**6 < size:
            raise Refusal(
                "uploads_full", "This server has no space for more uploaded decks."
            )
        return self.add(deck, room, by)

    def uploaded_by(self, room: str, player: int) -> list[int]:
        """An upload that names nobody belongs to the player who made the room."""
        return [
            id
            for id in self._ids(f"offer/{room}/")
            if int(self._key_values.get(f"offer/{room}/{id}") or 0) == player
        ]

    def remove(self, id: int) -> Summary:
        summary = self.summary(id)
        if summary.official:
            raise Refusal("forbidden", f"Deck {id} is built in, and stays.")
        if not self._key_values.remove(f"deck/{id}"):
            raise Refusal("forbidden", f"Deck {id} is one that a person has saved.")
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
            elif stored := self._key_values.get(DeckFormat.keys(id)[0]):
                saved = DeckFormat.summary_in(stored)
                black, white = saved.counts["black"], saved.counts["white"]
                found.append(Summary(id, saved.name, black, white))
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
        is_own = self._key_values.get(f"deck/{id}")
        key = f"cards/{id}" if is_own else DeckFormat.keys(id)[1]
        if not (stored := self._key_values.get(key)):
            raise no_such_deck(id)
        digest = blake2b(stored).digest()
        return _LOADED.get(digest) or _LOADED.setdefault(digest, decode(stored))

    def public_deck(self, id: int) -> Deck:
        if id in _BUILT_IN or id in self._ids(f"offer/{_EVERYBODY}/"):
            return self.deck(id)
        raise no_such_deck(id)

    def _ids(self, prefix: str) -> list[int]:
        return [int(key.removeprefix(prefix)) for key in self._key_values.keys(prefix)]


def no_such_deck(id: object) -> Refusal:
    return Refusal("not_found", f"There is no deck {id}.")


def supply_for(options: m.Options, key_values: KeyValueStore) -> m.Supply:
    """The chosen decks, for `Cardsity.start`."""
    try:
        decks = {id: Library(key_values).deck(id) for id in options.decks}
    except Refusal as missing:
        raise _bad_choice(f"{missing.message} Choose other decks.") from None
    has_prompts = any(deck.prompts for deck in decks.values())
    if not has_prompts or not any(deck.cards for deck in decks.values()):
        lacking = "white" if has_prompts else "black"
        raise _bad_choice(f"These decks have no {lacking} cards; add one that has.")
    return m.Supply(options, Map(decks))


def _bad_choice(problem: str) -> Refusal:
    return Refusal("invalid", problem, field="options.decks")


def decode(stored: bytes) -> Deck:
    # The validating codec would hold up the store's thread for a large deck.
    raw = codec.parse(stored)
    prompts = tuple(m.Prompt(**prompt) for prompt in raw["prompts"])
    return Deck(raw["name"], prompts, tuple(raw["cards"]))


@cache
def _built_in(id: int) -> Deck:
    name = _BUILT_IN[id]
    file = files("gameserv.games.cardsity.decks") / f"{name.lower()}.txt"
    return read_deck([File("", file.read_bytes())], name, "utf-8").deck
