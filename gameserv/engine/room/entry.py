"""An entry of the journal while it is built. The room's rules all work on one."""

from collections.abc import Callable, Mapping
from typing import Any

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.chance import NoChance
from gameserv.engine.contract.game import Context, with_chance
from gameserv.engine.contract.result import Departure
from gameserv.engine.contract.values import Map
from gameserv.engine.errors import Refusal
from gameserv.engine.room.fold import Fold
from gameserv.engine.room.state import PLAYING, RoomState, Status


def _everybody(player: int) -> bool:
    return True


class Entry(Fold):
    """Dropping it, as after a refusal, changes nothing."""

    forfeited: Mapping[int, Departure] = Map()
    """Who gives up the match in this entry, or loses it to a claim."""

    def __init__(
        self,
        rules: Rulebook,
        room_state: RoomState,
        context: Context,
        supplies: Mapping[Any, Any],
        connected: Callable[[int], bool] = _everybody,
    ) -> None:
        """`supplies` has what the game's `prepare` made, by its options."""
        Fold.__init__(self, rules.game, room_state, context.now)
        self.rules = rules
        self.supplies = supplies
        self.random = context.random
        self.events: list[Any] = []
        self._context = context
        self._connected = connected

    def emit(self, event: Any) -> None:
        try:
            self.apply(event)
        except NoChance:
            self.apply(event := with_chance(event, self.random))
        self.events.append(event)

    def context(self) -> Context:
        given, meta = self._context, self.meta
        contest = meta.terms.is_contest
        return Context(
            given.now,
            self.random,
            given.settings,
            None if contest else meta.host,
            meta.standing,
            given.attended,
            meta.away,
            meta.players,
            contest,
            given.unix_time,
        )

    def decide(self, player: int | None, command: Any) -> None:
        # The default `decide` does not look at its context.
        context = self.context() if "decide" in self.rules.hooks else self._context
        for event in list(self.game.decide(self.state, player, command, context)):
            self.emit(event)

    def hears(self, notice: type) -> bool:
        status = self.meta.status
        return notice in self.game.hears and (
            status is PLAYING or (status is Status.OVER and notice in self.game.anytime)
        )

    def is_present(self, player: int) -> bool:
        """A player who joins in this entry is present, though not yet connected."""
        return player >= self.before.meta.next_player or (
            player not in self.meta.away and self._connected(player)
        )

    def require_host(self, player: int | None, action: str) -> None:
        if player != self.meta.host:
            raise Refusal("not_host", f"Only the host may {action}.")

    def require_seated(self, player: int) -> None:
        if player not in self.meta.players:
            raise Refusal("no_such_player", f"There is no player {player} here.")

    def require_playing(self) -> None:
        if self.meta.status is Status.WAITING:
            raise Refusal("not_started", "The match has not begun yet.")
        if self.meta.status is Status.OVER:
            raise Refusal("game_over", "The match is over.")

    def require_no_match(self) -> None:
        if self.meta.status is PLAYING:
            raise Refusal("already_started", "A match is being played.")
