"""Socket.IO for a classic wire."""

from gameserv.net.socketio.endpoint import Answer
from gameserv.net.socketio.session import Event, Session, Wait

__all__ = ["Answer", "Event", "Session", "Wait"]
