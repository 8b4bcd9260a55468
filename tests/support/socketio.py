"""Socket.IO by hand, for a server in memory."""

import json

from websockets.frames import Frame, Opcode

from tests.support.memory import Connection, WebSocket


def address(version, transport, **query):
    more = "".join(f"&{name}={value}" for name, value in query.items())
    return f"/socket.io/?EIO={version}&transport={transport}{more}"


class TextSocket(WebSocket):
    """Its frames are packets, not JSON."""

    def say(self, *packets):
        self.send(*(packet.encode() for packet in packets))

    def say_binary(self, data):
        self._client.send_binary(data)
        self._flush()

    def pump(self):
        data = self.transport.value()
        self.transport.clear()
        self._client.receive_data(data)
        for event in self._client.events_received():
            if not isinstance(event, Frame):
                self.status = event.status_code
            elif event.opcode is Opcode.TEXT:
                self._inbox.append(bytes(event.data).decode())
        self._flush()
        Connection.pump(self)


class Client(TextSocket):
    """A session of Engine.IO 3 or 4 that keeps its heartbeat and collects events."""

    def __init__(self, server, version=4, **query):
        self.events = []
        self._version = version
        super().__init__(server, address(version, "websocket", **query))
        if version == 4:
            self.say("40")
        else:
            self._ping()

    def emit(self, name, *arguments):
        self.emit_together([name, *arguments])

    def emit_together(self, *events):
        self.say(*("42" + json.dumps(event) for event in events))

    def heard(self):
        """The events since the last call, as pairs of name and argument."""
        self.pump()
        events, self.events = self.events, []
        return events

    def pump(self):
        super().pump()
        packets, self._inbox = self._inbox, []
        self.events += [tuple(json.loads(p[2:])) for p in packets if p[:2] == "42"]
        if "2" in packets:
            self.say("3")

    def _ping(self):
        if self.connected:
            self.say("2")
            self.server.clock.callLater(25, self._ping)
