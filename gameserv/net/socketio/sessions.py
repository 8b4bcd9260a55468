"""All the Socket.IO sessions of a server, and how many there may be."""

from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

from gameserv.net.limits import Occupancy
from gameserv.net.socketio.session import Handler, Session
from gameserv.net.websocket.protocol import RESTART
from gameserv.ops.settings import Limits

MOST_UNFINISHED = 2000
"""A handshake costs its sender nothing, so the oldest unfinished ones are dropped."""


class Sessions:
    def __init__(self, clock: IReactorTime, limits: Limits, most: int) -> None:
        self.clock = clock
        self.limits = limits
        # A polling session outlives its connections, so it counts as one itself.
        self._occupancy = Occupancy("sessions", limits.connections_per_address, most)
        self._by_id: dict[str, Session] = {}
        self._unfinished: dict[Session, None] = {}

    def create(
        self, version: int, address: str | None, accept: Callable[[Session], Handler]
    ) -> Session:
        self._occupancy.enter(address)
        if len(self._unfinished) >= MOST_UNFINISHED:
            next(iter(self._unfinished)).end()
        session = Session(self, version, address, accept)
        self._by_id[session.id] = session
        self._unfinished[session] = None
        return session

    def get(self, id: str) -> Session | None:
        return self._by_id.get(id)

    def established(self, session: Session) -> None:
        self._unfinished.pop(session, None)

    def forget(self, session: Session) -> None:
        del self._by_id[session.id]
        self._unfinished.pop(session, None)
        self._occupancy.leave(session.address)

    def close(self) -> None:
        for session in list(self._by_id.values()):
            session.end(RESTART)
