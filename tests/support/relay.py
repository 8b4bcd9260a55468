"""A proxy on loopback that serves under a path prefix, and can be a bad link."""

import re
import socket
import socketserver
import threading
from contextlib import suppress


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    losing = None
    """ "up" or "down": the direction in which bytes vanish."""

    def __init__(self, port, prefix=""):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream, self.prefix = port, prefix.encode()
        self.port = self.server_address[1]
        self.lost = 0
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def strip_prefix(self, data):
        def strip(request):
            inside = request[2].startswith(self.prefix + b"/")
            return request[1] + (
                request[2][len(self.prefix) :] if inside else b"/outside"
            )

        return re.sub(rb"\A((?:GET|POST|DELETE) )(\S+)", strip, data)


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.upstream)) as upstream:
            back = (upstream, self.request, "down")
            threading.Thread(target=self._carry, args=back, daemon=True).start()
            self._carry(self.request, upstream, "up")

    def _carry(self, source, sink, direction):
        relay = self.server
        with suppress(OSError):
            while data := source.recv(65536):
                if relay.losing == direction:
                    relay.lost += 1
                else:
                    sink.sendall(
                        relay.strip_prefix(data) if direction == "up" else data
                    )
            sink.shutdown(socket.SHUT_RDWR)
