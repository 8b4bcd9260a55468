"""Everything that can be done to a room. Live rooms, sandboxes and arenas share it."""

from hashlib import blake2b
from typing import Any

from gameserv.engine.contract.choices import example_of
from gameserv.engine.contract.game import Timeout
from gameserv.engine.contract.result import Standing
from gameserv.engine.contract.values import Map
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.room import (
    admission,
    attendance,
    commands,
    events,
    forfeits,
    matches,
    seating,
    teams,
    turns,
    undo,
)
from gameserv.engine.room.entry import Entry
from gameserv.engine.room.fold import awaits
from gameserv.engine.room.names import ERASED_NAME
from gameserv.engine.room.roster import SMALL_ROOM, Hold, Leaver, Player
from gameserv.engine.room.state import PLAYING, Change, Receipt, Status

_ROOM_COMMANDS = frozenset(commands.ROOM_COMMANDS)
_MOST_IN_A_TURN = 50
"""How often a timeout moves for the awaited players, to finish a whole turn."""


class Transaction(Entry):
    """Collects operations into one entry. `finish` gives the change to store."""

    commands = 0
    """How many it has judged."""
    _receipt: Receipt | None = None
    _resent: Receipt | None = None
    _mover: int | None = None
    _timed_out = False

    def finish(self) -> Change:
        """The entry; or, if there is nothing to store, a change to the same state."""
        before, mover = self.before, self._mover
        if not self.events and self._receipt is None:
            return Change(before, (), before, (self._resent or before).seq)
        undoable_by = mover if undo.is_undoable(self, mover) else None
        after = self.room_state(self._receipt, True, undoable_by)
        if not turns.ends_turn(self, after, mover, self._timed_out):
            after = self.room_state(self._receipt, False, undoable_by)
        return Change(before, self.events, after, after.seq, self._receipt, undoable_by)

    def open(self, opened: events.Opened) -> None:
        self.emit(opened)
        matches.settle(self)

    def close(self, reason: str) -> None:
        matches.abort(self)
        self.emit(events.Closed(reason))

    def join(
        self,
        name: str,
        hold: Hold,
        token_hash: str = "",
        may_host: bool = True,
        traits: Map[str, str] | None = None,
        bot: str | None = None,
        key_hash: str = "",
    ) -> int:
        """The new player; or the one who has joined with this key already."""
        if (seated := self.meta.players.by_key.get(key_hash)) is not None:
            return int(seated)
        id, traits = self.meta.next_player, traits or Map()
        player = Player(id, name, hold, token_hash, may_host, 0, traits, bot, key_hash)
        seating.join(self, player)
        matches.settle(self)
        return id

    def join_as(
        self,
        person: str,
        name: str,
        device: str,
        token_hash: str,
        shown: bool = False,
        outside_bot: bool = False,
    ) -> None:
        """Seat a person, or give another of their devices the seat that they have."""
        key, id = admission.seat_key(person), self.meta.next_player
        if (seated := self.meta.players.by_key.get(key)) is not None:
            self.set_device(seated, device, token_hash)
            if self.meta.terms.together:
                matches.settle(self, seated)
            return
        devices = Map({device: token_hash})
        player = Player(
            id,
            name,
            Hold.TOKEN,
            # A challenger keeps the room, even if the bot is quicker to sit down.
            may_host=not (outside_bot and self.meta.terms.seats),
            key_hash=key,
            person=person,
            devices=devices,
            shows_person=shown,
            outside_bot=outside_bot,
        )
        seating.join(self, player)
        matches.settle(self)

    def give_up_seat(self, person: str) -> None:
        """The person's reserved seat is held no longer, so the others need not wait."""
        seating.give_up_seat(self, person)
        matches.settle(self)

    def seat_bots(self, people: list[str]) -> None:
        """Bots take the reserved seats that these have not, and any given up before."""
        if self.meta.status is not Status.WAITING:
            return
        for person in admission.missing_people(self.meta):
            if person in people:
                seating.give_up_seat(self, person)
        level = self.rules.read_level(None, self._context.settings)
        for _ in range(self.meta.terms.seats.count("") - len(self.meta.players.bots)):
            self._seat_bot(level)

    def set_device(self, player: int, device: str, token_hash: str) -> None:
        self.require_seated(player)
        if self.meta.players[player].devices.get(device, "") != token_hash:
            self.emit(events.DeviceChanged(player, device, token_hash))

    def erase(self, player: int) -> None:
        """The player leaves, and the room forgets their name."""
        if player in self.meta.players:
            self.leave(player)
        named: list[Leaver | Standing] = [*self.meta.left, *self.meta.standings]
        if (
            player in self.meta.barred
            or player in self.meta.muted
            or any(each.player == player and each.name != ERASED_NAME for each in named)
        ):
            self.emit(events.Anonymised(player))

    def leave(
        self, player: int, by: int | None = None, reason: str = "", kicked: bool = False
    ) -> None:
        """`player` leaves, or is removed: `by` the host, or `kicked` by an operator."""
        seating.leave(self, player, by, reason, kicked)
        matches.settle(self)

    def add_bot(self, by: int, level: str) -> int:
        self.require_host(by, "add a bot")
        if refusal := admission.why_no_bot(self.meta):
            raise refusal
        return self._seat_bot(level)

    def _seat_bot(self, level: str) -> int:
        name = f"Bot {self.meta.next_player}" + (f" ({level})" if level else "")
        return self.join(name, Hold.BOT, may_host=False, bot=level)

    def hand_over(self, by: int, player: int, level: str, connected: bool) -> None:
        """Have a bot stand in for a player who is not `connected`."""
        attendance.stand_in(self, by, player, level, connected)
        matches.settle(self)

    def hand_back(self, player: int) -> None:
        """The player is here again: not away, and with no stand-in."""
        attendance.mark_back(self, player)

    def mark_away(self, player: int) -> None:
        """The player has been absent for so long that the others may act."""
        attendance.mark_away(self, player)

    def warn_stallers(self, seconds: float) -> None:
        """The awaited players are away in `seconds`, unless the game moves on."""
        attendance.warn_stallers(self, seconds)

    def mark_stallers_away(self) -> None:
        for player in self.meta.stalling:
            attendance.mark_away(self, player)

    def tell(self, player: int | None, notice: object) -> None:
        """Give the game a notice about presence, if it hears that."""
        if attendance.tell(self, player, notice):
            matches.settle(self)

    def timeout(self) -> None:
        self._timed_out = True
        if self.game.deadline(self.state) is not None:
            self.decide(None, Timeout())
        else:
            setup = self.setup()
            # Skipping a player who is away does not end another's turn.
            is_out = self.at >= self.before.moved_at + (setup.turn_seconds or 0)
            self._move_for_the_awaited()
            for _ in range(_MOST_IN_A_TURN if setup.has_whole_turns and is_out else 0):
                if turns.has_passed(self) or not self._move_for_the_awaited():
                    break
        matches.settle(self)

    def _move_for_the_awaited(self) -> bool:
        # A player who is awaited only because of these moves keeps their own time.
        awaited = list(filter(self._awaits, self.meta.players.seats()))
        for player in awaited:
            if self._awaits(player):
                self.decide(player, Timeout())
        return bool(awaited)

    def command(
        self,
        player: int | None,
        command: Any,
        id: int | None = None,
        password_hash: str | None = None,
        turn: str | None = None,
    ) -> None:
        """Do `command` once. `password_hash` goes with a new password."""
        self.commands += 1
        if player is not None:
            if self.meta.players.get(player) is None:
                raise Refusal("unknown_token", "You are no longer in this room.")
            if id is not None and self._is_resent(player, id, command):
                return
        if turn is not None and turn != str(self.before.turn):
            raise Refusal("too_late", "That turn has ended.")
        if type(command) not in _ROOM_COMMANDS:
            self._play(player, command)
        elif player is None:
            raise Refusal("forbidden", "Only a player may do that.")
        else:
            self._manage(player, command, password_hash)
        matches.settle(self)

    def _is_resent(self, player: int, id: int, command: Any) -> bool:
        digest = _digest(command)
        last = self.before.receipts.get(player)
        if last is None or id > last.id:
            self._receipt = Receipt(player, id, digest, self.before.seq + 1)
            return False
        if id == last.id and digest == last.digest:
            self._resent = last
            return True
        raise Refusal(
            "stale_id",
            f"Your last command had id {last.id}; a new one needs a higher id.",
            last_id=last.id,
        )

    def _play(self, player: int | None, command: Any) -> None:
        meta = self.meta
        if meta.status is not PLAYING and not (
            meta.status is Status.OVER
            and type(command) in self.game.anytime
            and (player is None or meta.in_match(player))
        ):
            self.require_playing()
        if not self.events:
            self._mover = player
        is_small = meta.players.count <= SMALL_ROOM
        if is_small and ("undoable" in self.rules.hooks or self.setup().free_undo):
            self.random = undo.WatchedRandom(self.random)
        self.decide(player, example_of(command))
        if (
            player not in self.movers
            and self.moved
            and player is not None
            and type(command) not in self.game.anytime
            and is_small
        ):
            self.movers |= {player}

    def _manage(self, player: int, command: Any, password_hash: str | None) -> None:
        match command:
            case commands.Start():
                matches.ask_to_start(self, player)
            case commands.Rematch():
                matches.ask_for_rematch(self, player)
            case commands.Configure(options):
                matches.configure(self, player, options, password_hash)
            case commands.Arrange(seats):
                seating.arrange(self, player, seats)
            case commands.Rename(name):
                self.emit(events.PlayerRenamed(player, name))
            case commands.SetJoinable(joinable):
                seating.set_joinable(self, player, joinable)
            case commands.Mute(other, muted):
                seating.mute(self, player, other, muted)
            case commands.PickSeat():
                teams.pick_seat(self, player, command)
            case commands.Resign():
                forfeits.resign(self, player)
            case commands.Claim(absent):
                forfeits.claim(self, player, absent)
            case commands.StandIn(absent):
                level = self.rules.read_level(None, self._context.settings)
                attendance.stand_in(
                    self, player, absent, level, self.is_present(absent)
                )
            case commands.Undo():
                undo.ask(self, player)
            case commands.DeclineUndo():
                undo.decline(self, player)

    def _awaits(self, player: int) -> bool:
        undecided = self.game.result(self.state) is None
        return undecided and awaits(self.game, self.state, player)


def _digest(command: Any) -> str:
    if isinstance(command, commands.Configure):
        # A quick hash of a password would be a quick way to guess it.
        command = commands.Configure(
            dict(sorted(command.options.items())), command.password and "*"
        )
    return blake2b(codec.encode(codec.tagged(command)), digest_size=8).hexdigest()
