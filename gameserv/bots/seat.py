"""A bot's seat in one match of a live room: when it moves, and what it has seen."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from attrs import evolve
from twisted.logger import Logger

from gameserv.bots.driver import legal_commands, optional_commands, takes_notes
from gameserv.bots.live_room import RETRY_SECONDS, BotServices, LiveRoom, RoomTask
from gameserv.bots.seat_job import Answer, Question, SeatJob, States
from gameserv.engine.contract.bot import Budget
from gameserv.engine.contract.choices import is_offered
from gameserv.engine.errors import Refusal
from gameserv.engine.room import allowed
from gameserv.engine.room.events import RandomMovesChanged
from gameserv.engine.room.roster import Hold, Roster
from gameserv.engine.room.state import PLAYING, RoomMeta, RoomState
from gameserv.engine.room.transaction import Transaction
from gameserv.workers.jobs import JobFailed, JobUnsendable
from gameserv.workers.pool import InlinePool

MOST_FAILURES = 3
"""After this many failed jobs in a row, the seat moves at random for the match."""
_STATES_IN_A_JOB = 32
_LEAST_BUDGET = Budget(0.01)
_MOST_PLAYERS_SENT = 100

_log = Logger()


class BotSeat:
    def __init__(
        self,
        room: LiveRoom,
        services: BotServices,
        player: int,
        level: str,
        resumed: bool,
    ) -> None:
        """A `resumed` seat was played before the room was loaded."""
        self.match = room.committed.meta.match
        self._room = room
        self._services = services
        self._player = player
        self._level = level
        self._task = RoomTask(room, services.clock)
        self._inline = False
        self._explained = False
        self._warned = False
        self._failures = 0
        self._takes_notes = takes_notes(room.rules.bot)
        self._missed_until = room.committed.seq if resumed else 0
        self._seq = -1
        self._unseen: list[Any] = []
        self._unsaved: list[States] = []
        """What the bot has seen since `_saved`: all, if its notes do not pickle."""
        self._saved: bytes | None = None

    def stir(self) -> None:
        room_state = self._room.committed
        playing = room_state.meta.status is PLAYING
        if self._takes_notes and playing and room_state.seq != self._seq:
            self._seq = room_state.seq
            self._unseen.append(room_state.state)
        if not self._task.running:
            self._task.start(self._run())

    def stop(self) -> None:
        self._task.stop()

    async def _run(self) -> None:
        with suppress(Refusal):  # the server is stopping, so the next one will move
            await self._play()

    async def _play(self) -> None:
        while True:
            await self._catch_up()
            if not self._awaited():
                return
            await self._task.sleep(self._services.think_seconds)
            await self._recall()
            await self._catch_up()
            if self._awaited():
                await self._move()

    def _awaited(self) -> bool:
        """A bot rests while nobody is there, unless it would lose on time."""
        room, now = self._room, self._room.committed
        timed = now.meta.status is PLAYING and room.rules.game.clock_decides(now.state)
        return (room.attended or timed) and any(
            True for _ in allowed.legal(room.rules, now, self._player)
        )

    async def _recall(self) -> None:
        """Put the states from before the room was loaded in front of the newer ones."""
        until, self._missed_until = self._missed_until, 0
        room = self._room
        if not (until and self._unseen and room.committed.meta.status is PLAYING):
            return
        try:
            changes = await self._task.wait_for(room.match_changes())
        except Refusal:  # trimmed or unreadable: the bot plays on with what it sees
            return
        self._unseen[:0] = [
            change.after.state
            for change in changes
            if change.seq < until
            and not change.streamed
            and change.after.meta.match == self.match
            and self._player in change.after.meta.players.bots
        ]

    async def _catch_up(self) -> None:
        """Send unseen states a few at a time, since pickling blocks the reactor."""
        while len(self._unseen) > _STATES_IN_A_JOB:
            if self._missed_until:
                await self._recall()
            await self._ask(None)

    async def _move(self) -> None:
        room, random = self._room, self._services.random
        asked = room.committed
        legal = legal_commands(room.rules, asked, self._player)
        if asked.meta.status is not PLAYING:
            # All that is asked of a bot is to agree to a rematch.
            command, at_random = legal[0], False
        elif answer := await self._ask(self._question(asked)):
            command, at_random = answer.command, answer.at_random
        else:
            command, at_random = random.choice(legal), True
        refusal = await self._send(command, asked, legal, at_random)
        if refusal and refusal.code != "unavailable" and not is_offered(command, legal):
            room.report(refusal)
            refusal = await self._send(random.choice(legal), asked, legal, True)
        if refusal:
            await self._task.sleep(RETRY_SECONDS)

    async def _send(
        self, command: Any, asked: RoomState, legal: Sequence[Any], at_random: bool
    ) -> Refusal | None:
        rules, player = self._room.rules, self._player
        if at_random and not self._warned:
            self._warned = True
            self._warn("makes a random move in place of its own")

        def operation(transaction: Transaction) -> None:
            # Meanwhile the game may have moved on, or the seat's owner come back.
            now = transaction.before
            if player in now.meta.players.bots and (
                now.seq == asked.seq
                or (
                    now.turn == asked.turn
                    and is_offered(command, legal)
                    and is_offered(command, legal_commands(rules, now, player))
                )
            ):
                if now.meta.players[player].moves_at_random != at_random:
                    transaction.emit(RandomMovesChanged(player, at_random))
                transaction.command(player, command)

        try:
            await self._task.wait_for(self._room.ask(operation))
        except Refusal as refusal:
            return refusal
        return None

    def _warn(self, what: str) -> None:
        _log.warn(
            "The bot of player {player} in {game}, in room {room}, {what}",
            player=self._player,
            game=self._room.rules.name,
            room=self._room.id,
            what=what,
        )

    def _question(self, room_state: RoomState) -> Question:
        room, services = self._room, self._services
        # On a busy server, moves get weaker rather than slower.
        seconds = services.budget_seconds / (1 + services.pool.load)
        if room_state.due is not None:
            seconds = min(seconds, (room_state.due - room.now()) / 4)
        budget = Budget(max(seconds, _LEAST_BUDGET.seconds))
        # A stand-in must not give up a person's match.
        own_seat = room_state.meta.players[self._player].hold is Hold.BOT
        may = optional_commands(room.rules, room_state, self._player, own_seat)
        slim = for_worker(room_state, self._player)
        return Question(slim, may, room.settings, budget)

    async def _ask(self, question: Question | None) -> Answer | None:
        """Show the bot some unseen states. There is no answer if its job fails."""
        states = self._unseen[:_STATES_IN_A_JOB]
        del self._unseen[:_STATES_IN_A_JOB]
        if self._failures >= MOST_FAILURES:
            return None
        if states:
            self._unsaved.append(States(states))
        job = SeatJob(
            self._room.rules,
            self._player,
            self._level,
            self._services.random.getrandbits(64),
            self._saved,
            tuple(self._unsaved),
            question,
        )
        try:
            answer = await self._do(job)
        except JobFailed as error:
            self._room.report(error)
            self._failures += 1
            if self._failures == MOST_FAILURES:
                self._warn("keeps failing, and moves at random until the match ends")
            return None
        self._failures = 0
        if answer.fault is not None:
            self._room.report(answer.fault.as_error())
        if answer.fallback is not None and not self._explained:
            self._explained = True
            _log.warn(
                "The level search falls back in {game}, in room {room}: {reason}",
                game=self._room.rules.name,
                room=self._room.id,
                reason=answer.fallback,
            )
        if answer.saved is not None:
            self._saved, self._unsaved = answer.saved, []
        return answer

    async def _do(self, job: SeatJob) -> Answer:
        pool, key = self._services.pool, self._services.share_key(self._room)
        seconds = self._services.limit_seconds
        if not self._inline:
            try:
                return await self._task.wait_for(
                    pool.run(job, key=key, seconds=seconds, patient=True)
                )
            except JobUnsendable as error:
                self._room.report(error)
                self._inline = True
        # No worker can import this game, as when a function defines its classes.
        if job.question is not None:
            job = evolve(job, question=evolve(job.question, budget=_LEAST_BUDGET))
        return await InlinePool().run(job, key=key, seconds=seconds)


def for_worker(room_state: RoomState, player: int) -> RoomState:
    """Only what a bot needs, since a crowd's roster is slow to pickle."""
    meta = room_state.meta
    players = meta.players
    if len(players) > _MOST_PLAYERS_SENT:
        players = Roster.of([players[player]])
    slim = RoomMeta(
        meta.options,
        players=players,
        host=meta.host,
        status=meta.status,
        match=meta.match,
    )
    return RoomState(at=room_state.at, meta=slim, state=room_state.state)
