"""The addresses of `gameserv dev`. They show every secret, so only to this machine."""

import re
from typing import Any

from attrs import frozen
from twisted.internet.interfaces import IReactorTime
from twisted.web.resource import IResource, Resource

from gameserv.api.offers import choices_of, tagged
from gameserv.cli.dev.saving import save_test
from gameserv.cli.dev.session import Session, Table
from gameserv.cli.dev.snapshot import snapshot
from gameserv.cli.dev.timeline import GAME_FAULTS, Action, describe
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.room import allowed
from gameserv.engine.room.audiences import audience_of
from gameserv.net import http
from gameserv.net.http.dispatch import Routes
from gameserv.net.http.site import Request, Site
from gameserv.net.limits import Occupancy
from gameserv.ops.settings import Limits, Settings
from gameserv.ops.shares import Shares
from gameserv.web.assets import Assets
from gameserv.web.document import answer_page

_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1)(:\d+)?")
_MOST_LEGAL = 10_000


@frozen
class _FromSeat:
    player: int
    message: dict[str, Any]


@frozen
class _Chance:
    results: tuple[Any, ...]


@frozen
class _Edit:
    state: Any


@frozen
class _Place:
    branch: int
    position: int


@frozen
class _BotSeat:
    player: int
    level: str | None


def make_site(session: Session, clock: IReactorTime) -> Site:
    settings = Settings(limits=Limits(messages_per_second=0))
    occupancy, shares = Occupancy("connections", 0, 0), Shares(clock, settings.limits)
    return Site(_Root(session, settings), clock, settings, occupancy, shares)


class _Root(Resource):
    def __init__(self, session: Session, settings: Settings) -> None:
        super().__init__()
        self._routes = Routes(_Routes(session).app)
        self._settings = settings

    def getChild(self, path: bytes, request: Request) -> IResource:
        assert request.prepath is not None and request.postpath is not None
        request.postpath.insert(0, request.prepath.pop())
        return self._routes

    def admit(self, request: Request) -> None:
        """`Host` stops DNS rebinding, and `Origin` stops any other site's scripts."""
        host, origin = http.header(request, b"host"), http.header(request, b"origin")
        if not _LOOPBACK.fullmatch(host or "") or origin not in (
            None,
            f"http://{host}",
        ):
            raise Refusal("forbidden", "gameserv dev answers only its own page.")

    def body_limit(self, request: Request) -> int:
        return self._settings.limits.body_bytes

    def refuse(self, request: Request, refusal: Refusal) -> bytes:
        return http.answer_problem(request, refusal)


class _Routes:
    app = http.routes()

    def __init__(self, session: Session) -> None:
        self._session = session
        self._own_files = Assets({})

    @app.route("/", methods=["GET"])
    def page(self, request: Request) -> bytes:
        return answer_page(request, "./web/", main="./web/dev/main.js", frames=True)

    @app.route("/seat", methods=["GET"])
    def seat(self, request: Request) -> bytes:
        return answer_page(request, "./web/", main="./web/dev/seat.js", frames=True)

    @app.route("/web/texts.json", methods=["GET"])
    def texts(self, request: Request) -> bytes:
        languages = (http.argument(request, "languages") or "").split(",")
        return self._game_files().answer_texts(request, languages)

    @app.route("/web/<path:name>", methods=["GET"])
    def asset(self, request: Request, name: str) -> bytes:
        files = self._game_files() if name.startswith("games/") else self._own_files
        return files.answer(request, name)

    @app.route("/dev/session", methods=["GET"])
    def read(self, request: Request) -> bytes:
        if http.argument(request, "after") == str(self._session.revision):
            return http.answer_json(request, None)
        return self._answer(request)

    @app.route("/dev/legal/<int:player>", methods=["GET"])
    def legal(self, request: Request, player: int) -> bytes:
        rules, room_state = self._session.ready()[0].rules, self._session.room_state
        legal = allowed.legal(rules, room_state, player)
        listed = tagged(legal, _MOST_LEGAL)
        return http.answer_json(
            request, {"legal": listed, "choices": choices_of(listed)}
        )

    @app.route("/dev/command", methods=["POST"])
    def command(self, request: Request) -> bytes:
        sent = self._from_seat(request)
        self._session.act(Action("command", sent.player, sent.message))
        return self._answer(request)

    @app.route("/dev/signal", methods=["POST"])
    def signal(self, request: Request) -> bytes:
        sent = self._from_seat(request)
        rules, room_state = self._session.ready()[0].rules, self._session.room_state
        signal = rules.signals.structure(sent.message, "signal")
        try:
            audience = audience_of(rules, room_state, sent.player, signal)
        except Refusal:
            raise
        except GAME_FAULTS as error:
            raise Refusal("game_error", describe(error)) from None
        answer = {"audience": audience, "signal": codec.tagged(signal)}
        return http.answer_json(request, answer)

    @app.route("/dev/timeout", methods=["POST"])
    def time_out(self, request: Request) -> bytes:
        self._session.act(Action("timeout"))
        return self._answer(request)

    @app.route("/dev/chance", methods=["POST"])
    def force(self, request: Request) -> bytes:
        results = http.read_json(request, _Chance).results
        self._session.act(Action("chance", None, list(results)))
        return self._answer(request)

    @app.route("/dev/state", methods=["POST"])
    def edit(self, request: Request) -> bytes:
        self._session.act(Action("state", None, http.read_json(request, _Edit).state))
        return self._answer(request)

    @app.route("/dev/place", methods=["POST"])
    def go_to(self, request: Request) -> bytes:
        place = http.read_json(request, _Place)
        self._session.go_to(place.branch, place.position)
        return self._answer(request)

    @app.route("/dev/bot", methods=["POST"])
    def set_bot(self, request: Request) -> bytes:
        seat = http.read_json(request, _BotSeat)
        self._session.set_bot(seat.player, seat.level)
        return self._answer(request)

    @app.route("/dev/table", methods=["POST"])
    def restart(self, request: Request) -> bytes:
        self._session.restart(http.read_json(request, Table))
        return self._answer(request)

    @app.route("/dev/test", methods=["POST"])
    def save(self, request: Request) -> bytes:
        try:
            file = save_test(self._session)
        except GAME_FAULTS as error:
            raise Refusal("not_saved", f"Not saved. {describe(error)}") from None
        return http.answer_json(request, {"file": str(file)}, 201)

    def _from_seat(self, request: Request) -> _FromSeat:
        sent = http.read_json(request, _FromSeat)
        if sent.player not in self._session.room_state.meta.players:
            raise Refusal("no_such_player", f"There is no player {sent.player} here.")
        return sent

    def _game_files(self) -> Assets:
        loaded = self._session.loaded
        return loaded.assets if loaded else self._own_files

    def _answer(self, request: Request) -> bytes:
        return http.answer_json(request, snapshot(self._session))
