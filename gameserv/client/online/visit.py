"""A bot's stay in one room. Each has a thread, so that a slow match delays no other."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from gameserv.client.rest import PASSING_REFUSALS
from gameserv.client.seat import Json, Seat
from gameserv.engine.errors import Refusal

LONELY_SECONDS = 120
"""How long a bot waits for a human, before a match or after one."""

_NOT_ITS_FAULT = *PASSING_REFUSALS, "kicked", "left", "no_such_room", "banned"

log = logging.getLogger("gameserv.client")


def why_not(wanted: Json, options: Json) -> str | None:
    """Why a bot that wants these options does not play with a room's."""
    wrong = [f"{k}={v}" for k, v in wanted.items() if options.get(k) != v]
    return f"I play only with {', '.join(wrong)}."[:200] if wrong else None


class Visit(Thread):
    def __init__(
        self, seat: Seat, choose: Callable[[Json], Json], wanted: Json
    ) -> None:
        super().__init__(name=seat.room, daemon=True)
        self._seat = seat
        self._choose = choose
        self._wanted = wanted
        self._ended = False
        self._needed_at = time.monotonic()

    @property
    def is_busy(self) -> bool:
        """A rival who has gone must not use up a place."""
        state = self._seat.state
        return state["status"] != "over" and any(e["connected"] for e in _others(state))

    def leave_if_unneeded(self) -> None:
        """Call it often, since no new state marks the end of a wait."""
        state, now = self._seat.state, time.monotonic()
        humans = [each for each in _others(state) if _is_human(each)]
        is_over = state["status"] == "over"
        is_bound = state["status"] == "playing" or not (state["hosted"] or is_over)
        if is_bound or any(each["connected"] for each in humans):
            self._needed_at = now
        elif (is_over and not humans) or now - self._needed_at > LONELY_SECONDS:
            self._leave()

    def hang_up(self) -> None:
        """The seat stays, for the next run."""
        self._ended = True
        self._seat.close()

    def run(self) -> None:
        seat = self._seat
        try:
            for state in seat:
                self._answer(state)
        except (ConnectionError, Refusal) as error:
            # If the seat is still ours, the next look at our rooms finds it again.
            if not self._ended:
                log.warning("room %s: %s", seat.room, error)
        except Exception:
            if not self._ended:
                log.exception("room %s: the bot failed, and leaves", seat.room)
                self._leave()
        finally:
            seat.close()

    def _answer(self, state: Json) -> None:
        seat = self._seat
        if state["status"] == "playing":
            if state["legal"]:
                self._move()
            elif claim := next((e for e in state["may"] if e["type"] == "claim"), None):
                seat.try_send(claim, state)
        elif state["hosted"] and (reason := why_not(self._wanted, state["options"])):
            with suppress(Refusal):  # the host may have muted us
                seat.say(reason)
            self._leave()
        elif state["legal"] and (state["status"] == "waiting" or _wants_more(state)):
            seat.try_send(state["legal"][0], state)

    def _move(self) -> None:
        def choose(state: Json) -> Json:
            try:
                return self._choose(state)
            except ConnectionError as error:  # its own, and not ours
                raise RuntimeError("the function failed") from error

        try:
            self._seat.move(choose)
        except Refusal as refusal:
            if refusal.code in _NOT_ITS_FAULT:
                raise
            raise RuntimeError(f"its command was refused: {refusal}") from None

    def _leave(self) -> None:
        self._ended = True
        with suppress(ConnectionError, Refusal):
            self._seat.leave()
            log.info("room %s: left", self._seat.room)


def _others(state: Json) -> list[Json]:
    return [e for e in state["players"] if e["player"] != state["you"]["player"]]


def _is_human(player: Json) -> bool:
    return not (player.get("outside_bot") or (player["bot"] and not player["stand_in"]))


def _wants_more(state: Json) -> bool:
    """Only a human gets a rematch, or two bots would play for ever."""
    agreed = state["rematch"]["agreed"] if state["rematch"] else ()
    return any(e["player"] in agreed and _is_human(e) for e in _others(state))
