"""A place in a room, which outlasts its connections."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from copy import deepcopy
from typing import Any, Self, TypeVar
from urllib.parse import quote

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.frames import CloseCode
from websockets.sync.client import ClientConnection, connect

from gameserv.client.patch import apply_patch
from gameserv.client.rest import ANSWER_SECONDS, Retries, call, error_in, refusal_in
from gameserv.engine.errors import Refusal

T = TypeVar("T")
Json = dict[str, Any]

_QUEUED_MESSAGES = 1024


class Seat:
    """Made by a `Client`. Use it from one thread."""

    state: Json
    """The newest state that has been read."""
    log: list[Json]
    """The lines of the game's log so far, with no gap after a lost connection."""

    def __init__(
        self,
        url: str,
        patience: float,
        token: str | None = None,
        password: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self._headers = dict(headers or {})
        self.token = token
        self.room = url.rpartition("/")[2]
        self._url = url
        self._patience = patience
        self._password = password
        self._socket: ClientConnection | None = None
        self._open = ExitStack()
        self._closed = False
        self._base: Json = {}
        self._last_id = 0
        self._acked_seq = 0
        self.log, self._logged = [], 0
        self._shown: Json | None = None
        self._persist(lambda socket: None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Json]:
        """The present state, then the newest whenever there is a newer one."""
        self._shown = None
        while not self._closed:
            self._persist(self._await_news)
            self._shown = self.state
            yield self.state

    def send(self, command: Json, turn: str | None = None) -> int:
        """Have a command done exactly once, and get its `seq`; or raise `Refusal`.

        With a state's `turn`, it is refused as `too_late` once that turn has ended.
        """
        self._last_id = id = self._last_id + 1
        fields = {"type": "command", "id": id, "command": command}
        message = json.dumps(fields if turn is None else fields | {"turn": turn})

        def ask(socket: ClientConnection) -> int:
            socket.send(message)
            give_up = time.monotonic() + ANSWER_SECONDS
            while True:
                answer = self._read(socket, max(give_up - time.monotonic(), 0))
                if answer.get("ack", answer.get("id")) == id:
                    return int(answer["seq"])

        self._acked_seq = self._persist(ask)
        return self._acked_seq

    def play(self, bot: Callable[[Json], Json]) -> Json:
        """Send `bot(state)` whenever a move is awaited, and get the match's last state.

        As the host, it starts the match as soon as it may.
        """
        for state in self:
            if state["status"] == "over":
                break
            if state.get("legal"):
                self.move(bot)
        return self.state

    def move(self, bot: Callable[[Json], Json]) -> None:
        """One step of `play`. The bot gets the match's `log`, and all of `legal`."""
        state = self.state
        if state["status"] == "waiting":
            self.try_send({"type": "start"}, state)
            return
        state["log"] = [each for each in self.log if each["match"] == state["match"]]
        if state["legal_truncated"]:
            state |= self._call("GET", "legal", repeatable=True)
        if state["legal"]:
            self.try_send(bot(state), state)

    def try_send(self, command: Json, state: Json) -> None:
        """Send a command for a state, and ignore a refusal if the room has moved on."""
        try:
            self.send(command, state.get("turn"))
        except Refusal as refusal:
            if not self._overtaken(state, refusal):
                raise

    def say(self, text: str, channel: str | None = None) -> Json:
        """Write a chat message, and get it as it is stored."""
        said: Json = self._call("POST", "chat", {"text": text, "channel": channel})
        return said

    def chat(self) -> list[Json]:
        """The latest chat messages, oldest first."""
        return list(self._call("GET", "chat")["messages"])

    def hint(self) -> Json:
        """The command that the game's best bot would send in your place."""
        command: Json = self._call("GET", "hint")["command"]
        return command

    def add_bot(self, level: str | None = None, player: int | None = None) -> int:
        """Seat a bot, or have one stand in for an absent `player`."""
        body = {"level": level, "player": player}
        return int(self._call("POST", "bots", body)["player"])

    def leave(self) -> None:
        """Give up the seat for good."""
        self.close()
        if you := self.state["you"]:
            self._call("DELETE", f"players/{you['player']}")

    def close(self) -> None:
        """Hang up. The token keeps the seat."""
        self._closed = True
        self._hang_up()

    def _call(
        self, method: str, path: str, body: object = None, repeatable: bool = False
    ) -> Any:
        headers = {"Room-Password": quote(self._password)} if self._password else {}
        url, headers = f"{self._url}/{path}", self._headers | headers
        return call(method, url, self._patience, body, self.token, headers, repeatable)

    def _overtaken(self, state: Json, refusal: Refusal) -> bool:
        """Whether a clock or another player moved on while the bot was thinking."""
        final = ("kicked", "left", "no_such_room")
        if refusal.code in ("invalid", "too_large", "game_error", *final):
            return False
        # A new connection is greeted with the present, even where states are merged.
        if self.state["seq"] == state["seq"]:
            self._hang_up()
            self._persist(lambda socket: None)
        return bool(self.state["seq"] > state["seq"])

    def _await_news(self, socket: ClientConnection) -> None:
        # A state from before our last command would ask for that move again.
        while self.state is self._shown or self.state["seq"] < self._acked_seq:
            self._read(socket, None)
        with suppress(TimeoutError):
            for _ in range(_QUEUED_MESSAGES):
                self._read(socket, 0)

    def _read(self, socket: ClientConnection, timeout: float | None) -> Json:
        message: Json = json.loads(socket.recv(timeout))
        if message["type"] == "error":
            self._last_id = max(self._last_id, message.get("last_id", 0))
            raise refusal_in(message)
        if message["type"] == "log":
            self.log += message["lines"]
            self._logged = message["seq"]
        elif message["type"] == "patch":
            apply_patch(self._base, message.pop("patch"))
            # A copy, since the caller may change what it is given.
            message = deepcopy(self._base) | message | {"type": "state"}
        elif message["type"] == "state":
            self._base = {k: deepcopy(v) for k, v in message.items() if k != "ack"}
        if message["type"] == "state":
            self.state = message
            if message["you"]:
                self._last_id = max(self._last_id, message["you"]["last_id"])
        return message

    def _persist(self, action: Callable[[ClientConnection], T]) -> T:
        """Do it on a live connection, again and again until it is done or refused."""
        retries = None
        while True:
            if self._closed:  # perhaps by another thread, to end a wait
                raise ValueError("this seat is closed")
            socket = None
            try:
                socket = self._socket or self._connect()
                began = time.monotonic()
                return action(socket)
            except Refusal as refusal:
                error: Refusal | ConnectionError = refusal
            except (OSError, WebSocketException) as failure:
                self._hang_up()
                error = self._explain(failure)
            # A wait for news may outlast many outages, and each gets all our patience.
            lasted = socket and time.monotonic() - began > 2 * ANSWER_SECONDS
            if retries is None or lasted:
                retries = Retries(self._patience)
            retries.wait_or_raise(error)

    def _connect(self) -> ClientConnection:
        self._hang_up()
        url = f"ws{self._url.removeprefix('http')}/ws"
        hello = {"token": self.token, "password": self._password, "legal": True}
        with ExitStack() as opening:
            socket = opening.enter_context(
                connect(
                    url,
                    additional_headers=self._headers,
                    max_size=None,
                    max_queue=_QUEUED_MESSAGES,
                    close_timeout=1,
                )
            )
            wanted = {"deltas": True, "log": self._logged}
            socket.send(json.dumps({"type": "hello", **hello, **wanted}))
            while self._read(socket, ANSWER_SECONDS)["type"] != "state":
                pass
            self._socket, self._open = socket, opening.pop_all()
        return socket

    def _hang_up(self) -> None:
        self._socket = None
        self._open.close()

    def _explain(self, failure: Exception) -> Refusal | ConnectionError:
        if isinstance(failure, InvalidStatus):
            answer = failure.response
            return error_in(self._url, answer.status_code, bytes(answer.body or b""))
        closing = failure.rcvd if isinstance(failure, ConnectionClosed) else None
        if closing and closing.code == CloseCode.MESSAGE_TOO_BIG:
            return Refusal("too_large", "That command is too large for this server.")
        return ConnectionError(f"no answer from {self._url}: {failure}")
