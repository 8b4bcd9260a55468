"""The real games, played through their classic wires. Each checks all that it hears."""

import asyncio
from collections import deque
from random import Random

import orjson

from gameserv.games.bela.cards import playable
from gameserv.games.bela.declarations import declarable
from tests.bench.connections import Http, JsonSocket, fetch
from tests.bench.seats import SocketIo


class Inbox:
    def __init__(self):
        self._messages = deque()
        self._waiter = None

    def put(self, message):
        self._messages.append(message)
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    async def until(self, is_last):
        """The messages up to and with one that `is_last`."""
        found = []
        while not found or not is_last(found[-1]):
            while not self._messages:
                self._waiter = asyncio.get_running_loop().create_future()
                await self._waiter
            found.append(self._messages.popleft())
        return found


class Scripted:
    """A table for `load.flat_out`. A `step` is one command, and all that follows it."""

    CYCLE = 1
    """After about so many moves it is where it was."""

    async def open(self, port, number):
        raise NotImplementedError

    async def step(self):
        raise NotImplementedError

    def move(self, done):
        def finished(task):
            task.result()
            done()

        self._task = asyncio.create_task(self.step())
        self._task.add_done_callback(finished)


class Memory(Scripted):
    """Two take turns at 80 cards. They leave the last ten, so the game never ends."""

    CYCLE = 2

    async def open(self, port, number):
        options = {"pairs": 40, "card_set": "palette", "turn_seconds": 0}
        room = await fetch(
            port, "/api/v1/rooms", {"game": "memory", "options": options}
        )
        self._random, self._cards, self._faces = Random(number), [*range(70)], {}
        self._inboxes, self._sockets = [Inbox(), Inbox()], []
        self._turn, self._held = 0, None
        for inbox in self._inboxes:
            path = f"/memory/ws?g={room['id']}"
            self._sockets.append(await JsonSocket(inbox.put).connect(port, path))
            await inbox.until(lambda message: message.get("id") == 79)

    async def step(self):
        held = self._held
        while (card := self._random.choice(self._cards)) == held:
            pass
        self._sockets[self._turn].send({"wantFlip": card})
        for inbox in self._inboxes:
            *_, opened = await inbox.until(lambda told: told["msg"] == "cardOpen")
            face = self._faces.setdefault(card, opened["type"])
            assert (opened["id"], opened["type"]) == (card, face), opened
            if held is not None:
                told = await inbox.until(lambda told: told["msg"] == "turns")
                scored = any(each["msg"] == "points" for each in told)
                assert scored == (face == self._faces[held]), told
        self._held = card if held is None else None
        if held is not None and scored:
            self._cards = [each for each in self._cards if each not in (held, card)]
        elif held is not None:
            self._turn = 1 - self._turn


class _Guest(Inbox):
    async def log_in(self, port, name):
        self.socket = await JsonSocket(self.put).connect(port, "/cardsity/")
        self.id = (await self.ask(name=name, color="#2196F3"))["you"]["id"]
        return self

    def put(self, packet):
        assert packet["success"], packet
        if "newHand" in packet:
            self.hand = [card["text"] for card in packet["newHand"]]
        super().put(packet)

    async def ask(self, **request):
        self.socket.send({"requestId": "0.5", **request})
        return (await self.until(lambda packet: "requestId" in packet))[-1]


class Cardsity(Scripted):
    """Four play game after game. An answer, a pick and a start are each a move."""

    CYCLE = 40

    async def open(self, port, number):
        self._guests = [await _Guest().log_in(port, f"G{number} {n}") for n in range(4)]
        host, *others = self._guests
        limits = {"pickLimit": 5, "maxPlayers": 10, "maxRounds": 10, "maxPoints": 10}
        self._lobby = await host.ask(name="Porch", decks=[], password="", **limits)
        for guest in others:
            await guest.ask(lobbyId=self._lobby["id"])

    async def step(self):
        round_ = self._lobby["currentRound"]
        if not round_:
            await self._guests[0].ask(startGame=True)
        elif self._awaited:
            await self._answer(self._awaited.pop())
            return
        else:
            await self._czar.ask(winnerId=self._winner)
            for picked in await self._heard(lambda packet: "winnerId" in packet):
                assert picked["winnerId"] == self._winner, picked
        self._lobby, *_ = await self._heard(
            lambda packet: packet.get("currentRound", round_) != round_
        )
        czar = self._lobby["czar"]["owner"]["id"]
        self._czar = next((guest for guest in self._guests if guest.id == czar), None)
        self._awaited = [guest for guest in self._guests if guest.id != czar]

    async def _answer(self, guest):
        cards = guest.hand[: self._lobby["blackCard"]["blanks"]]
        await guest.ask(cards=cards)
        self._winner = guest.id
        for _ in cards:
            for laid in await self._heard(lambda packet: True):
                assert laid["unrevealedCardOwnerId"] == guest.id, laid
        for shown in () if self._awaited else await self._heard(lambda packet: True):
            own = [
                card["text"] for card in shown["cards"] if card["ownerId"] == guest.id
            ]
            assert own == cards, shown

    async def _heard(self, is_last):
        return [(await guest.until(is_last))[-1] for guest in self._guests]


class _BelaPlayer(SocketIo):
    def __init__(self, name):
        self.name, self.inbox = name, Inbox()

    def heard(self, event, argument):
        assert not event.endswith("NotAllowed"), event
        if event == "hand":
            self.hand = tuple(argument["hand"])
        elif event == "endMatch":
            self.emit("newUser", self.name)
        elif event == "callBela":
            self.emit("calledBela", {"card": argument["card"], "called": True})
        else:
            self.inbox.put((event, argument))


class Bela(Scripted):
    """Four play match after match. A bid, a declaration and a card are each a move."""

    CYCLE = 37
    _PROMPTS = ("callTrump", "callScale", "playCard")

    async def open(self, port, number):
        options = {"players": 4, "dialect": "classic"}
        room = await fetch(port, "/api/v1/rooms", {"game": "bela", "options": options})
        self._players = {f"P{number} {n}": None for n in range(4)}
        for name in self._players:
            player = self._players[name] = _BelaPlayer(name)
            await player.open(port, f"&room={room['id']}")
            player.emit("newUser", name)
        self._trick = []
        await self._prompted()

    async def step(self):
        event, name = self._prompt
        if event == "callTrump":
            player = self._players[name["username"]]
            self._trump = player.hand[0][0]
            player.emit("calledTrump", self._trump)
            await self._prompted("setTrump", trump=self._trump)
        elif event == "callScale":
            player = self._players[name]
            player.emit("calledScale", declarable(player.hand))
            await self._prompted("announceScale", username=name)
        else:
            player = self._players[name]
            card = playable(player.hand, self._trick, self._trump)[0]
            self._trick = [*self._trick, card] if len(self._trick) < 3 else []
            player.emit("cardPlayed", card)
            await self._prompted("acceptCard", username=name, card=card)

    async def _prompted(self, event=None, **fields):
        """Wait until all know who is next, having heard this event on the way."""
        for player in self._players.values():
            *told, self._prompt = await player.inbox.until(
                lambda message: message[0] in self._PROMPTS
            )
            assert not event or fields.items() <= dict(told)[event].items(), told


class BoothStation(Scripted):
    """Lays a head on the one booth, again and again."""

    async def open(self, port, number):
        self._http = await Http().dial(port)
        self._path = f"/booth/place/{1 + number % 2}/0/head1"

    async def step(self):
        answer = await self._http.ask("POST", self._path)
        assert orjson.loads(answer) == {"status": "success"}, answer


class BoothDisplay(Scripted):
    """Polls the booth on which the stations have laid their heads."""

    async def open(self, port, number):
        self._http = await Http().dial(port)

    async def step(self):
        state = orjson.loads(await self._http.ask("GET", "/booth/gamestate"))
        assert state["player1"]["slot0"] == state["player2"]["slot0"] == "Walrus", state
