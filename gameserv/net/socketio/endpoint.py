"""Engine.IO's one address: handshakes, long polling and the WebSocket."""

from collections.abc import Callable, Collection
from enum import Enum
from functools import partial
from urllib.parse import parse_qsl

from twisted.internet.defer import Deferred
from twisted.web.resource import IResource

from gameserv.engine.errors import Refusal
from gameserv.net import http
from gameserv.net.depth import too_deep
from gameserv.net.http.request import Request
from gameserv.net.socketio import framing
from gameserv.net.socketio.framing import Unreadable
from gameserv.net.socketio.session import Handler, Session
from gameserv.net.socketio.sessions import Sessions
from gameserv.net.websocket.protocol import POLICY, Socket, Sockets

Answer = bytes | Deferred[bytes] | IResource

_TEXT = b"text/plain; charset=UTF-8"


class _Error(Enum):
    TRANSPORT = 0, "Transport unknown"
    SESSION = 1, "Session ID unknown"
    METHOD = 2, "Bad handshake method"
    REQUEST = 3, "Bad request"
    FORBIDDEN = 4, "Forbidden"
    VERSION = 5, "Unsupported protocol version"

    def answer(self, request: Request) -> bytes:
        code, message = self.value
        status = 403 if self is _Error.FORBIDDEN else 400
        return http.answer_json(request, {"code": code, "message": message}, status)


class Endpoint:
    def __init__(
        self,
        sessions: Sessions,
        sockets: Sockets,
        accept: Callable[[dict[str, str], Session], Handler],
        origins: Collection[str] = (),
    ) -> None:
        """`accept` also gets the handshake's query. With no `origins`, all may call."""
        self._sessions = sessions
        self._sockets = sockets
        self._accept = accept
        self._origins = origins

    def render(self, request: Request) -> Answer:
        """What a Klein route returns, for any method. It may raise `Refusal`."""
        if not self._allow_origin(request):
            return _Error.FORBIDDEN.answer(request)
        if request.method == b"OPTIONS":
            return _preflight(request)
        transport = http.argument(request, "transport")
        version = http.argument(request, "EIO")
        id = http.argument(request, "sid")
        session = None if id is None else self._sessions.get(id)
        if transport not in ("polling", "websocket"):
            return _Error.TRANSPORT.answer(request)
        if version not in ("3", "4"):
            return _Error.VERSION.answer(request)
        if id is not None and session is None:
            return _Error.SESSION.answer(request)
        if session is None and request.method != b"GET":
            return _Error.METHOD.answer(request)
        jsonp = b"j" in (request.args or {})
        if jsonp or (transport == "websocket") != http.wants_socket(request):
            return _Error.REQUEST.answer(request)
        if session is None:
            return self._handshake(request, int(version))
        return self._continue(request, session)

    def body_refused(self, request: Request) -> None:
        """A body was refused unread, so its session has lost packets."""
        query = request.uri.partition(b"?")[2].decode(errors="replace")
        if session := self._sessions.get(dict(parse_qsl(query)).get("sid", "")):
            session.end()

    def _allow_origin(self, request: Request) -> bool:
        http.allow_credentials(request)
        origin = request.getHeader(b"origin")
        return (
            origin is None
            or not self._origins
            or http.header(request, b"origin") in self._origins
        )

    def _handshake(self, request: Request, version: int) -> Answer:
        names = (name.decode(errors="replace") for name in request.args or {})
        query = {name: http.argument(request, name) or "" for name in names}
        create = partial(
            self._sessions.create,
            version,
            request.address,
            partial(self._accept, query),
        )
        if http.wants_socket(request):
            return self._sockets.accept(request, _Direct(create))
        session = create()
        session.open()
        return _poll(request, session)

    def _continue(self, request: Request, session: Session) -> Answer:
        session.came_back()
        if http.wants_socket(request):
            return self._sockets.accept(request, _Probe(session))
        if session.socket is not None:
            return _Error.REQUEST.answer(request)
        if request.method == b"POST":
            return _post(request, session)
        if request.method != b"GET":
            return _Error.REQUEST.answer(request)
        if session.polled:
            session.end()
            return _Error.REQUEST.answer(request)
        return _poll(request, session)


def _preflight(request: Request) -> bytes:
    request.setResponseCode(204)
    request.setHeader(b"Access-Control-Allow-Methods", b"GET, POST")
    if asked := request.getHeader(b"access-control-request-headers"):
        request.setHeader(b"Access-Control-Allow-Headers", asked)
    return b""


def _poll(request: Request, session: Session) -> Deferred[bytes]:
    return session.poll().addCallback(
        lambda body: http.answer(request, body, content_type=_TEXT)
    )


def _post(request: Request, session: Session) -> bytes:
    assert request.content is not None
    try:
        if "octet-stream" in (http.header(request, b"content-type") or ""):
            raise Unreadable
        for packet in framing.read_body(session.version, request.content.read()):
            if refusal := too_deep(packet.encode(), request.site.limits.json_depth):
                session.end()
                raise refusal
            session.receive(packet)
    except Unreadable:
        session.end()
        return _Error.REQUEST.answer(request)
    return http.answer(request, b"ok", content_type=_TEXT)


class _SessionSocket(Socket):
    _session: Session | None = None

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        # An empty frame is no packet either.
        super().onMessage(b"" if isBinary else payload, isBinary)

    def received(self, message: bytes) -> None:
        session = self._session
        assert session is not None
        try:
            packet = framing.read_frame(message)
            if session.socket is self:
                session.receive(packet)
            else:
                session.receive_probe(packet)
        except Unreadable:
            self.close(POLICY, "That is not a Socket.IO text packet.")
            self.closed()

    def received_too_deep(self, refusal: Refusal) -> None:
        self.close(POLICY, refusal.message)
        self.closed()

    def received_too_fast(self, message: bytes, refusal: Refusal) -> None:
        """The session applies the rate limit, the same on either transport."""
        self.received(message)

    def closed(self) -> None:
        session = self._session
        if session is not None and session.socket is self:
            session.end()
        elif session is not None and session.probe is self:
            session.drop_probe()


class _Direct(_SessionSocket):
    """A WebSocket that begins a session."""

    def __init__(self, create: Callable[[], Session]) -> None:
        super().__init__()
        self._create = create

    def opened(self) -> None:
        try:
            self._session = self._create()
        except Refusal as refusal:
            self.close(POLICY, refusal.message)
        else:
            self._session.open(self)


class _Probe(_SessionSocket):
    """A WebSocket that may take a session over from polling."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session: Session = session

    def opened(self) -> None:
        session = self._session
        if session.alive and session.socket is None and session.probe is None:
            session.begin_probe(self)
        else:
            self.close(POLICY, "This session has a WebSocket already.")
