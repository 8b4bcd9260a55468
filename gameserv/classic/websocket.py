"""WebSockets for a classic wire."""

from gameserv.net.websocket.protocol import (
    FAULT,
    NORMAL,
    NOT_JSON,
    POLICY,
    Socket,
    frame,
)

__all__ = ["FAULT", "NORMAL", "NOT_JSON", "POLICY", "Socket", "frame"]
