"""Hints: what the game's best bot would send in a player's place."""

import secrets
from collections import deque
from typing import Annotated, Any

from attrs import frozen

from gameserv.api.callers import Call, Caller
from gameserv.api.messages import Object
from gameserv.api.routing import route
from gameserv.bots.driver import legal_commands, optional_commands, takes_notes
from gameserv.bots.seat import for_worker
from gameserv.bots.seat_job import Question, SeatJob, States
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.bot import SEARCH, Bot, Budget, why_no_search
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.room.state import PLAYING, RoomMeta, RoomState
from gameserv.net.limits import RateLimiters
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.live.room import Room
from gameserv.rooms.registry import Rooms
from gameserv.workers.jobs import JobFailed

HINTS_PER_MINUTE = 20
_MOST_RECALLED = 256
"""The latest states that a bot takes notes of, since pickling blocks the reactor."""


@frozen
class Hint:
    command: Annotated[Object, "Ready to send"]
    turn: Annotated[str, "The turn that it is meant for"]


def why_no_hints(rules: Rulebook, meta: RoomMeta) -> Refusal | None:
    if meta.terms.is_contest:
        return Refusal("rated", "A rated or tournament match has no hints.")
    if not _has_own_bot(rules) and why_no_search(rules.game, rules.bot):
        return Refusal("forbidden", "This game has no bot that could give a hint.")
    return None


def _has_own_bot(rules: Rulebook) -> bool:
    return (rules.bot.choose, rules.bot.choose_with) != (Bot.choose, Bot.choose_with)


def _best_level(room: Room) -> str:
    if not _has_own_bot(room.rules):
        return SEARCH
    return ("", *room.rules.bot.levels_for(room.settings))[-1]


class HintRoutes:
    def __init__(self, rooms: Rooms, gateway: Gateway) -> None:
        self._rooms = rooms
        self._pool = gateway.pool
        self._asked = RateLimiters(rooms.clock, "hints", HINTS_PER_MINUTE, 60)

    @route("GET", "/rooms/<room>/hint", Caller.PLAYER, refusals=[403, 409])
    async def hint(self, call: Call) -> Hint:
        """What the game's best bot would send in your place."""
        room, player = call.room, call.player
        await room.settled()
        rules, now = room.rules, room.committed
        if refusal := why_no_hints(rules, now.meta):
            raise refusal
        with room.calling_game():
            if now.meta.status is not PLAYING or not legal_commands(rules, now, player):
                raise Refusal("not_your_turn", "The game is not waiting for your move.")
            may = optional_commands(rules, now, player, may_resign=False)
            level = _best_level(room)
        self._asked.charge((room.id, player))
        budget = Budget(self._rooms.settings.bots.budget_seconds)
        question = Question(for_worker(now, player), may, room.settings, budget)
        seen = States(await self._seen(room, now, player))
        job = SeatJob(
            rules, player, level, secrets.randbits(64), None, [seen], question
        )
        command = await self._run(room, job, 2 * budget.seconds + 2)
        return Hint(codec.tagged(command), str(now.turn))

    async def _seen(self, room: Room, now: RoomState, player: int) -> list[Any]:
        """The states of this match since the player joined, if the bot takes notes."""
        if not takes_notes(room.rules.bot):
            return []
        seen: deque[Any] = deque(maxlen=_MOST_RECALLED)
        async for change in self._rooms.history.match_changes(room):
            meta = change.after.meta
            theirs = meta.match == now.meta.match and player in meta.players
            if theirs and change.seq < now.seq and not change.streamed:
                seen.append(change.after.state)
        return [*seen, now.state]

    async def _run(self, room: Room, job: SeatJob, seconds: float) -> Any:
        share = self._rooms.shares.current()
        try:
            answer = await self._pool.run(job, key=share, seconds=seconds)
            # A bot that fails moves at random, which must not pass for advice.
            if answer.fault is not None:
                raise answer.fault.as_error()
        except JobFailed as error:
            room.report(error)
            raise _no_hint() from None
        if answer.fallback is not None:
            raise _no_hint()
        return answer.command


def _no_hint() -> Refusal:
    return Refusal("no_hint", "The game's bot has no hint for this position.")
