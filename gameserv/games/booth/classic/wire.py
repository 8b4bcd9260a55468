"""The classic wire: plain HTTP for a display, a console, tile stations and lights."""

from typing import Any

from gameserv import Refusal
from gameserv.classic import Change, ClassicWire, codec, http
from gameserv.classic.http import Request
from gameserv.games.booth import model as m
from gameserv.games.booth.model import PHASE_SECONDS, Phase
from gameserv.games.booth.tiles import SLOTS, TILES
from gameserv.games.booth.views import seen_by

_PARTS = {
    id: part for part, tile in TILES.items() for id in (tile.rfid, tile.plain_id) if id
}
_SETTERS = {"volume": m.SetVolume, "brightness": m.SetBrightness}


def game_state(state: m.State, now: float) -> dict[str, Any]:
    # The margin keeps a rounding error from showing a whole second as the one before.
    elapsed = (now - state.phase_began) * state.speed + 1e-6
    return {
        "currentPhase": state.phase,
        "phaseTime": PHASE_SECONDS[state.phase],
        "timeSincePhaseStart": max(int(elapsed), 0),
        "player1": _player(state, state.sides[0]),
        "player2": _player(state, state.sides[1]),
        "winner": f"Player{state.leader}" if state.leader else "Tie",
        "location": state.habitat,
        "settings": {"volume": state.volume, "brightness": state.brightness},
    }


def _player(state: m.State, side: m.Side) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "joined": side.joined and state.phase is not Phase.WAITING
    }
    for number, (name, slot) in enumerate(zip(SLOTS, side.slots, strict=True)):
        empty = f"{name}Err" if slot.spoiled else f"No{name}"
        fields[f"slot{number}"] = slot.part or empty
        fields[f"slot{number}Score"] = slot.score
    return fields


def _success(request: Request) -> bytes:
    return http.answer_json(request, {"status": "success"})


def _error(request: Request, reason: str, status: int = 200) -> bytes:
    return http.answer_json(request, {"status": "error", "reason": reason}, status)


def _refuse(request: Request, refusal: Refusal) -> bytes:
    status = http.status_of(refusal)
    http.set_headers(request, http.headers_of(refusal))
    return _error(request, refusal.message, {409: 403, 422: 400}.get(status, status))


class BoothWire(ClassicWire):
    addresses = ("http:gamestate",)
    app = http.routes(_refuse)

    @app.route("/gamestate", methods=["GET"])
    async def gamestate(self, request: Request) -> bytes:
        room = await self.room_for(request)
        await room.settled()
        state = seen_by(room.committed.state, None)
        return http.answer_json(request, game_state(state, room.now()))

    @app.route("/join/<any('1','2'):side>", methods=["POST"])
    async def join(self, request: Request, side: str) -> bytes:
        await self._do(request, m.Join(int(side)))
        return _success(request)

    @app.route(
        "/place/<any('1','2'):side>/<any('0','1','2'):slot>/<tile>", methods=["POST"]
    )
    async def place(self, request: Request, side: str, slot: str, tile: str) -> bytes:
        command = m.Place(int(side), int(slot), _PARTS.get(tile.lower()))
        (placed,) = (await self._do(request, command)).events
        if placed.now_holds.spoiled:
            return _error(request, "That tile does not belong in this slot.")
        return _success(request)

    @app.route("/remove/<any('1','2'):side>/<any('0','1','2'):slot>", methods=["POST"])
    async def remove(self, request: Request, side: str, slot: str) -> bytes:
        try:
            await self._do(request, m.Remove(int(side), int(slot)))
        except Refusal as refusal:
            if http.status_of(refusal) != 409:
                raise
            # Only a 200 turns a station's light off.
            return _error(request, refusal.message)
        return _success(request)

    @app.route("/settings/<any(volume,brightness):name>/<text>", methods=["POST"])
    async def adjust(self, request: Request, name: str, text: str) -> bytes:
        command = codec.structure({name: http.natural(text)}, _SETTERS[name])
        await self._do(request, command)
        return _success(request)

    @app.route("/reset", methods=["POST"])
    async def reset(self, request: Request) -> bytes:
        await self._do(request, m.Reset())
        return _success(request)

    @app.route("/start", methods=["POST"])
    async def start(self, request: Request) -> bytes:
        await self._do(request, m.QuickStart())
        return _success(request)

    async def _do(self, request: Request, command: object) -> Change:
        self.count_request(request.address)
        key = self.settings.key
        given = http.bearer(request) or http.argument(request, "key")
        if key and not self.key_matches(key, given, request.address):
            raise Refusal("forbidden", "This booth needs its key.")
        room = await self.room_for(request)
        return await self.rooms.ask_unseated(room, command)
