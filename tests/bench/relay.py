"""The yardstick: stock Autobahn, passing each message to all on the same path."""

from collections import defaultdict

from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from twisted.internet import reactor

rooms = defaultdict(list)


class Relay(WebSocketServerProtocol):
    def onOpen(self):
        self.room = rooms[self.http_request_path]
        self.room.append(self)

    def onMessage(self, payload, isBinary):
        for member in self.room:
            member.sendMessage(payload)


if __name__ == "__main__":
    factory = WebSocketServerFactory()
    factory.protocol = Relay
    port = reactor.listenTCP(0, factory, backlog=1024, interface="127.0.0.1")
    url = f"http://127.0.0.1:{port.getHost().port}/"
    print(f"Serving a relay at {url} (store: none)", flush=True)
    reactor.run()
