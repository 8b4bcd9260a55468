"""The messages that a committed change causes. Nothing here does I/O."""

from collections.abc import Iterator
from html import escape
from typing import Any

from gameserv.classic import Change, Player, RoomState, events
from gameserv.games.memory import model as m
from gameserv.games.memory.colours import PALETTE
from gameserv.games.memory.views import open_cards

Message = dict[str, Any]

_NOBODY = -1
_PUBLIC = (m.Dragged, m.Flipped, m.Missed, m.Matched, m.TurnPassed, m.ClockSet)
"""When players take turns, everybody gets the same messages for these."""
_LOOK_ALIKES = str.maketrans("<>", "‹›")


def harmless(name: str) -> str:
    """The original page shows a name both as HTML and as text, so no entities."""
    return name.translate(_LOOK_ALIKES)


def chat(sender: Player, text: str, original: bool) -> Message:
    return {
        "msg": "chat",
        "from": str(sender.id) if original else harmless(sender.name),
        "content": escape(text, quote=False) if original else text,
        "pid": sender.id,
    }


def same_for_all(change: Change) -> bool:
    """Whether `pushes` would not look at the viewer."""
    if change.after.meta is not change.before.meta or change.after.state.rush:
        return change.streamed
    return all(isinstance(event, _PUBLIC) for event in change.events)


def pushes(change: Change, viewer: int, original: bool) -> list[Message]:
    """All that one player is told of a change."""
    translator = _Translator(change.after, viewer, original)
    if viewer not in change.before.meta.players or any(
        isinstance(event, events.MatchStarted) for event in change.events
    ):
        return list(translator.greeting())
    return [
        *(message for event in change.events for message in translator.on_event(event)),
        *(
            translator.turns(event.player)
            for event in change.events
            if isinstance(event, m.Missed | m.Matched)
        ),
    ]


class _Translator:
    def __init__(self, room_state: RoomState, viewer: int, original: bool) -> None:
        self._players = room_state.meta.players
        self._state: m.State = room_state.state
        self._viewer = viewer
        self._original = original

    def greeting(self) -> Iterator[Message]:
        state, card_set = self._state, self._state.options.card_set
        yield {
            "msg": "initBoard",
            "boardWidth": state.board.width,
            "boardHeight": state.board.height,
            "cardCount": len(state.places),
            "maxPlayers": state.options.max_players,
            "cardType": list(m.CardSet).index(card_set),
            "colors": PALETTE if card_set is m.CardSet.PALETTE else (),
        }
        yield from map(self._player, state.order)
        held = open_cards(state)
        for card, place in enumerate(state.places):
            yield self._card_move(card, place)
            if card in state.scored or card in held:
                yield _card_open(
                    card, state.faces[card], state.scored.get(card, _NOBODY)
                )

    def on_event(self, event: object) -> Iterator[Message]:
        state, viewer = self._state, self._viewer
        match event:
            case m.Dragged(card, place):
                yield self._card_move(card, place)
            case m.Flipped(_, card, face):
                yield _card_open(card, face, _NOBODY)
            case m.Peeked(player, card, face) if player == viewer:
                yield _card_open(card, face, _NOBODY)
            case m.Missed(player) if player == viewer or not state.rush:
                yield {"msg": "cardsClose", "ids": state.attempts[player].cards}
            case m.PutBack(_, card):
                yield {"msg": "cardsClose", "ids": (card,)}
            case m.Matched():
                yield from self._match(event)
            case m.TurnPassed(int(giver), int(taker)):
                yield {"msg": "canplay", "pid": giver, **_can_play(False)}
                yield {"msg": "canplay", "pid": taker, **_can_play(True)}
            case m.Won(player):
                yield {"msg": "end", "winner": str(player)}
            case m.Seated(player) | m.Recoloured(player) | events.PlayerRenamed(player):
                yield self._player(player)
            case m.Unseated(player):
                yield {"msg": "leaver", "pid": str(player)}

    def turns(self, player: int) -> Message:
        return {"msg": "turns", "pid": player, **_counters(self._state.seats[player])}

    def _match(self, event: m.Matched) -> Iterator[Message]:
        state, player = self._state, event.player
        for card in event.cards:
            yield _card_open(card, state.faces[card], player)
        if event.combo:
            yield {"msg": "combo"}
        for card, place in event.scattered.items():
            yield self._card_move(card, place)
        yield {"msg": "points", "pid": player, "points": state.seats[player].points}

    def _player(self, player: int) -> Message:
        seat = self._state.seats[player]
        return {
            "msg": "player",
            "pid": player,
            "itsyou": player == self._viewer,
            "name": harmless(self._players[player].name),
            "color": seat.colour,
            "points": seat.points,
            **_counters(seat),
            **_can_play(self._state.may_play(player)),
        }

    def _card_move(self, card: int, place: m.Place) -> Message:
        board, x, y = self._state.board, place.x, place.y
        if not self._original:
            # Rounding undoes the error of the way through pixels.
            x, y = round(x / board.width, 10), round(y / board.height, 10)
        return {
            "msg": "cardMove",
            "id": card,
            "x": _plain(x),
            "y": _plain(y),
            "phi": _plain(place.angle),
        }


def _card_open(card: int, face: int, scored_by: int) -> Message:
    return {"msg": "cardOpen", "id": card, "type": face, "scoredBy": scored_by}


def _can_play(may: bool) -> Message:
    return {"canplay": may, "canPlay": may}


def _counters(seat: m.Seat) -> Message:
    return {"turns": seat.misses, "flips": seat.attempts}


def _plain(number: float) -> float:
    """30 and not 30.0, which a typed client may refuse for an angle."""
    return int(number) if number % 1 == 0 and abs(number) < 2**53 else number
