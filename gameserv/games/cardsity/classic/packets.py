"""The packets that a change causes. Nothing here does I/O."""

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import frozen

from gameserv import Map
from gameserv.classic import Change, Fold, Player, RoomMeta, Status, events
from gameserv.games.cardsity import model as m
from gameserv.games.cardsity.rules import Cardsity

Packet = dict[str, Any]
Push = tuple[int | None, Packet]
"""The one player whom it is for, or None for all; and the packet."""

_GAME = Cardsity()
_NOBODY = {"owner": {"id": 0, "lobbyId": 0, "name": "", "color": ""}, "points": 0}
_NO_PROMPT = m.Prompt("", 1)
_RESTATED = (m.RoundOpened, m.RoundWon, m.Departed, events.MatchEnded)
# Logins are counted from 1, so those who join by the native API go far above them.
_NATIVE_IDS, _NATIVE_IDS_A_LOBBY = 10**9, 10**6
_NATIVE_COLOURS = ("#F44336", "#2196F3", "#4CAF50", "#FF9800", "#9C27B0", "#009688")


@frozen
class Identity:
    id: int
    name: str
    color: str

    def traits(self) -> Map[str, str]:
        return Map({"id": str(self.id), "color": self.color})

    def connection(self, lobby: int) -> Packet:
        return {"id": self.id, "lobbyId": lobby, "name": self.name, "color": self.color}


def identity_of(player: Player, lobby: int) -> Identity:
    if "id" in player.traits:
        return Identity(int(player.traits["id"]), player.name, player.traits["color"])
    id = _NATIVE_IDS + lobby * _NATIVE_IDS_A_LOBBY + player.id
    return Identity(id, player.name, _NATIVE_COLOURS[player.id % len(_NATIVE_COLOURS)])


@frozen
class Translator:
    """Makes packets from the room's state and from what its connections remember."""

    number: int
    password: str
    deck_names: Mapping[int, str]
    owners: Mapping[int, Packet]
    """All who began this game, since the client goes on naming those who left."""

    def pushes(self, change: Change) -> Iterator[Push]:
        before, after = change.before.meta, change.after.meta
        if after is before:  # a move, whose last event alone is told with its state
            for event in change.events:
                yield from self._tell(event, after, change.after.state)
            return
        # One entry may hold a departure and the end, each with its own LobbyStatus.
        fold = Fold(_GAME, change.before, change.after.at)
        for event in change.events:
            fold.apply(event)
            yield from self._tell(event, fold.meta, fold.state)
        if Status.PLAYING not in (before.status, after.status):
            yield None, self.lobby_status(after, None)

    def lobby_status(self, lobby: RoomMeta, state: m.State | None) -> Packet:
        options: m.Options = lobby.options
        state = state if lobby.status is Status.PLAYING else None
        # The client takes the first for the host, whom a native room may seat anywhere.
        seats = sorted(lobby.players.seats(), key=lambda seat: seat != lobby.host)
        czar = state.czar if state else None
        return {
            "id": self.number,
            "name": options.name,
            "password": self.password,
            "decks": [
                {"id": id, "name": self.deck_names.get(id, f"Deck {id}")}
                for id in options.decks
            ],
            "players": [self._player(seat, state) for seat in seats],
            "currentRound": state.round if state else 0,
            "blackCard": (state and state.prompt) or _NO_PROMPT,
            "czar": _NOBODY if czar is None else self._player(czar, state),
            "pickLimit": round(options.pick_seconds * 1000),
            "maxPlayers": options.max_players,
            "maxRounds": options.max_rounds,
            "maxPoints": options.max_points,
            "maxJokerRequests": options.jokers,
            "winnerBecomesCzar": options.winner_becomes_czar,
            "jokerCardsToDeck": options.jokers_to_deck,
        }

    def _tell(self, event: Any, lobby: RoomMeta, state: m.State) -> Iterator[Push]:
        match event:
            case m.Answered(player, cards, late) if not late:
                for _ in cards:
                    yield None, {"unrevealedCardOwnerId": self._id(player)}
            case events.PlayerLeft(player, kicked, reason) if kicked:
                yield player, {"kickReason": reason}
            case m.RoundOpened():
                for seat in state.seats:
                    yield seat, self._hand(seat, state, by_joker=False)
            case m.JokerWritten(player):
                yield player, self._hand(player, state, by_joker=True)
            case m.Revealed(answers, authors):
                pairs = zip(authors, answers, strict=True)
                yield None, {"cards": [c for p in pairs for c in self._whites(*p)]}
            case m.RoundWon(win):
                yield None, {"winnerId": self._id(win.player)}
            case m.Finished(winner) if winner is not None:
                yield None, self._game_end(winner, state)
        if isinstance(event, _RESTATED):
            yield None, self.lobby_status(lobby, state)

    def _game_end(self, winner: int, state: m.State) -> Packet:
        history = [
            [self.owners[win.player], win.prompt, self._whites(win.player, win.cards)]
            for win in state.history
        ]
        return {"winner": self._player(winner, state), "cardHistory": history}

    def _hand(self, player: int, state: m.State, by_joker: bool) -> Packet:
        return {
            "newHand": self._whites(player, state.hands[player]),
            "isCausedByJokerRequest": by_joker,
            "jokerRequestsRemaining": state.jokers[player],
        }

    def _whites(self, player: int, cards: m.Cards) -> list[Packet]:
        owner = self._id(player)
        return [{"text": text, "ownerId": owner} for text in cards]

    def _player(self, player: int, state: m.State | None) -> Packet:
        points = state.points[player] if state else 0
        return {"owner": self.owners[player], "points": points}

    def _id(self, player: int) -> Any:
        return self.owners[player]["id"]
