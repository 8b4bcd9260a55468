"""How events change a room's state. New entries and stored ones both go through it."""

import math
from typing import Any

import attrs

from gameserv.engine.contract.game import Game, Streamed, rewound
from gameserv.engine.contract.result import Reason
from gameserv.engine.contract.room_setup import Setup
from gameserv.engine.contract.values import Map, evolve
from gameserv.engine.room import events
from gameserv.engine.room.names import ERASED_NAME
from gameserv.engine.room.roster import SMALL_ROOM, Roster
from gameserv.engine.room.state import (
    PLAYING,
    Receipt,
    RoomMeta,
    RoomState,
    Status,
    UndoState,
)

SKIP_SECONDS = 2
"""The pause before away players are skipped, so that the others can follow."""
CORRESPONDENCE_SECONDS = 3600
"""With so long for a move, being away is normal."""

_ROOM_EVENTS = frozenset(events.STORED_NAMES)


class Fold:
    """Applies the events of one entry, and then builds the new `RoomState` once."""

    def __init__(self, game: Game[Any], room_state: RoomState, at: float) -> None:
        self.game = game
        self.before = room_state
        self.at = at
        self.meta = room_state.meta
        self.state = room_state.state
        self.undo = room_state.undo
        self.movers = room_state.movers
        self.moved = False
        """Whether the game's state has changed, other than by `Streamed` events."""
        self._receipts = room_state.receipts

    def apply(self, event: Any) -> None:
        if type(event) not in _ROOM_EVENTS:
            self.state = self.game.evolve(self.state, rewound(event))
            if not isinstance(event, Streamed):
                self.moved, self.undo = True, None
                if self.meta.stalling:
                    self.meta = _without_stalling(self.meta)
            return
        self.meta = _evolve_meta(self.meta, event, self.before.seq + 1)
        if self.meta.stalling and isinstance(event, (events.Undone, events.MatchEnded)):
            self.meta = _without_stalling(self.meta)
        if self.undo is not None:
            self.undo = _evolve_undo(self.undo, event)
        if isinstance(event, (events.MatchStarted, events.Undone)):
            self.state, self.moved = event.state, True
            if isinstance(event, events.MatchStarted):
                self.movers = frozenset()
        elif isinstance(event, events.PlayerLeft):
            self._receipts = self._receipts.without(event.player)

    def room_state(
        self,
        receipt: Receipt | None = None,
        new_turn: bool = False,
        undoable_by: int | None = None,
    ) -> RoomState:
        before, receipts, undo = self.before, self._receipts, self.undo
        if receipt is not None:
            receipts = receipts.set(receipt.player, receipt)
        if undoable_by is not None:
            checkpoints = (before.undo or UndoState()).checkpoints
            if undoable_by not in checkpoints or not self.setup().free_undo:
                checkpoints = checkpoints.set(undoable_by, before.state)
            undo = UndoState(checkpoints)
        seq, moved_at = before.seq + 1, before.moved_at
        if self.moved and (new_turn or not self.setup().has_whole_turns):
            moved_at = self.at
        return RoomState(
            seq,
            self.at,
            self.meta,
            self.state,
            moved_at,
            receipts,
            self._due(moved_at),
            seq if new_turn else before.turn,
            undo,
            self.movers,
        )

    def setup(self) -> Setup:
        return self.meta.setup(self.game)

    def _due(self, moved_at: float) -> float | None:
        meta = self.meta
        if meta.status is not PLAYING or meta.closed:
            return None
        due = self.game.deadline(self.state)
        if due is None:
            turn_seconds = meta.setup(self.game).turn_seconds
            if not turn_seconds:
                return None
            due = moved_at + turn_seconds
        elif not math.isfinite(due):
            raise ValueError("a deadline must be a finite number, or None")
        if (
            meta.away
            and due - moved_at < CORRESPONDENCE_SECONDS
            and self._skips_the_away()
        ):
            return min(due, moved_at + SKIP_SECONDS)
        return due

    def _skips_the_away(self) -> bool:
        meta = self.meta
        if not meta.setup(self.game).skip_absent or meta.players.count > SMALL_ROOM:
            return False
        # With nobody left to wait, skipping would only rush through the match.
        if len(meta.away | meta.players.bots) == meta.players.count:
            return False
        awaited = {p for p in meta.players.seats() if awaits(self.game, self.state, p)}
        return bool(awaited) and awaited <= meta.away


def awaits(game: Game[Any], state: Any, player: int) -> bool:
    """Whether the game has a legal move for this player."""
    try:
        for _ in game.legal(state, player):
            return True
    except Exception:
        # Showing this state reports the fault. It must not stop anybody from leaving.
        return False
    return False


def _evolve_undo(undo: UndoState, event: Any) -> UndoState | None:
    match event:
        case events.UndoAsked(player):
            asker = player if undo.asker is None else undo.asker
            return UndoState(undo.checkpoints, asker, undo.agreed | {player})
        case events.UndoDeclined() if undo.asker is not None:
            # So nobody can ask again and again about one move.
            return UndoState(undo.checkpoints.without(undo.asker))
        case events.Undone() | events.MatchEnded():
            return None
        case events.PlayerJoined() | events.PlayerLeft():
            return None
    return undo


def _evolve_meta(meta: RoomMeta, event: Any, seq: int) -> RoomMeta:
    match event:
        case events.MatchStarted():
            return evolve(
                meta,
                status=PLAYING,
                match=meta.match + 1,
                winners=(),
                forfeit=False,
                agreed=frozenset(),
                reason=Reason.PLAYED,
                standings=(),
                left=(),
                rated_result=False,
                changed_options=frozenset(),
                moved_to="",
            )
        case events.MatchEnded(winners, forfeit, reason, standings, rated):
            return evolve(
                meta,
                status=Status.OVER,
                winners=winners,
                forfeit=forfeit,
                reason=reason,
                standings=standings,
                rated_result=rated,
                wins=_wins_after(meta, winners),
            )
        case events.Stalled(players, until):
            return evolve(meta, stalling=Map((each, until) for each in players))
        case events.RematchAgreed(player):
            return evolve(meta, agreed=meta.agreed | {player})
        case events.Opened(options, listed, password_hash, standing, terms):
            meta = RoomMeta(options, listed, password_hash, standing, terms=terms)
            return evolve(meta, personal=bool(terms.seats))
        case events.SeatGivenUp(place):
            seats = meta.terms.seats
            terms = evolve(meta.terms, seats=(*seats[:place], "", *seats[place + 1 :]))
            return evolve(meta, terms=terms)
        case events.Anonymised(player):
            return _anonymised(meta, player)
        case events.Configured(options, password_hash):
            return _configured(evolve(meta, password_hash=password_hash), options)
        case events.JoinableChanged(joinable):
            return evolve(meta, joinable=joinable)
        case events.MovedOn(to):
            return evolve(meta, moved_to=to)
        case events.Closed(why):
            return evolve(meta, closed=why)
        case events.UndoAsked() | events.UndoDeclined() | events.Undone():
            return meta
    return _evolve_players(meta, event, seq)


def _without_stalling(meta: RoomMeta) -> RoomMeta:
    return evolve(meta, stalling=Map(), away=meta.away.difference(meta.stalling))


def _configured(meta: RoomMeta, options: Any) -> RoomMeta:
    old, new = (attrs.asdict(each, recurse=False) for each in (meta.options, options))
    if not (changed := {name for name in new if new[name] != old[name]}):
        return meta
    # Those who had agreed, agreed to other options.
    changed_options = meta.changed_options | changed
    return evolve(
        meta, options=options, agreed=frozenset(), changed_options=changed_options
    )


def _wins_after(meta: RoomMeta, winners: tuple[int, ...]) -> Map[int, int]:
    wins = meta.wins
    if meta.players.count <= SMALL_ROOM:
        for winner in filter(meta.players.get, winners):
            wins = wins.set(winner, wins.get(winner, 0) + 1)
    return wins


def _anonymised(meta: RoomMeta, player: int) -> RoomMeta:
    return evolve(
        meta,
        left=tuple(
            evolve(each, name=ERASED_NAME, person="") if each.player == player else each
            for each in meta.left
        ),
        standings=tuple(
            evolve(each, name=ERASED_NAME) if each.player == player else each
            for each in meta.standings
        ),
        barred=meta.barred.without(player),
        muted=meta.muted.without(player),
    )


def _evolve_players(meta: RoomMeta, event: Any, seq: int) -> RoomMeta:
    players = meta.players
    match event:
        case events.PlayerJoined(joiner):
            muted = meta.muted
            if joiner.muted:
                muted = Map((p, k) for p, k in muted.items() if k != joiner.key_hash)
            return evolve(
                meta,
                muted=muted,
                players=players.add(joiner),
                next_player=joiner.id + 1,
                personal=meta.personal or joiner.person is not None,
            )
        case events.DeviceChanged(player, device, token_hash):
            held = players[player].devices
            held = held.set(device, token_hash) if token_hash else held.without(device)
            changed = evolve(players[player], devices=held)
            return evolve(meta, players=players.replace(changed))
        case events.PlayerLeft(player, leaver=leaver):
            key = players[player].key_hash
            if leaver.removed:
                meta = evolve(meta, barred=meta.barred.set(player, key))
            elif key and players[player].muted:
                meta = evolve(meta, muted=meta.muted.set(player, key))
            return evolve(
                meta,
                players=players.remove(player),
                agreed=meta.agreed - {player},
                away=meta.away - {player},
                absent_host=None if player == meta.absent_host else meta.absent_host,
                wins=meta.wins.without(player),
                left=(*meta.left, leaver)[-SMALL_ROOM:],
            )
        case events.PlayerRenamed(player, name):
            shows = players[player].shows_person and name == players[player].name
            renamed = evolve(players[player], name=name, shows_person=shows)
            return evolve(meta, players=players.replace(renamed))
        case events.PersonHidden(player):
            hidden = evolve(players[player], shows_person=False)
            return evolve(meta, players=players.replace(hidden))
        case events.StandInChanged(player, bot):
            since = seq if bot is not None else (players[player].stood_in or (seq,))[0]
            changed = evolve(
                players[player], bot=bot, stood_in=(since, seq), moves_at_random=False
            )
            return evolve(
                meta, players=players.replace(changed), away=meta.away - {player}
            )
        case events.RandomMovesChanged(player, at_random):
            changed = evolve(players[player], moves_at_random=at_random)
            return evolve(meta, players=players.replace(changed))
        case events.MuteChanged(player, muted):
            changed = evolve(players[player], muted=muted)
            return evolve(meta, players=players.replace(changed))
        case events.SeatPicked(player, team, role):
            picked = evolve(players[player], team=team, role=role)
            return evolve(meta, players=players.replace(picked))
        case events.AwayChanged(player, away):
            others = meta.away - {player}
            return evolve(meta, away=others | {player} if away else others)
        case events.HostChanged(host, acting):
            absent = meta.host if meta.absent_host is None else meta.absent_host
            return evolve(meta, host=host, absent_host=absent if acting else None)
        case events.Arranged(seats):
            # The order can decide who is whose partner in a rated rematch.
            if meta.terms.rated and meta.match and seats != players.seats():
                meta = evolve(meta, agreed=frozenset())
            return evolve(meta, players=Roster.of(players[seat] for seat in seats))
    raise TypeError(f"{event!r} is not a room's event")
