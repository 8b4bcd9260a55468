"""What HTTP, WebSocket and Socket.IO ask for, against a real server."""

import socket

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from tests.support.paths import ROOT
from tests.support.process import PATIENCE, ProcessTest
from tests.support.programs import require, require_packages


class Standards(ProcessTest):
    def curl(self, path, *options):
        require("curl", "curl")
        done = self.run_to_end("curl", "-sS", *options, self.server.url + path)
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def test_an_absolute_target_is_served_and_overrides_the_host_header(self):
        self.server = self.serve("gameserv-go")
        target = "--request-target"
        made = self.curl(
            "/", target, "HTTP://club.test:81/api/v1/rooms", '-d{"game": "go"}'
        )
        self.assertIn('"url":"http://club.test:81/r/', made)
        for url, status in {
            "http://club.test": "200",
            "https://club.test?x=/healthz": "200",
            "http://club.test/absent": "404",
            "http://ana:secret@club.test/": "400",
            "ftp://club.test/": "400",
        }.items():
            found = self.curl("/", target, url, "-obody", "-w%{http_code}")
            self.assertEqual(found, status, url)

    def test_a_malformed_close_frame_is_answered_before_the_connection_ends(self):
        self.server = self.serve("gameserv-go")
        for payload, code in [
            (b"\x03", 1002),
            ((999).to_bytes(2), 1002),
            ((1005).to_bytes(2), 1002),
            ((1000).to_bytes(2) + b"\xff", 1007),
            ((1000).to_bytes(2), 1000),
        ]:
            client = ClientProtocol(parse_uri("ws://club.test/ws"))
            client.send_request(client.connect())
            address = "127.0.0.1", self.server.port
            with socket.create_connection(address, PATIENCE) as link:
                link.sendall(b"".join(client.data_to_send()))
                while not client.events_received():
                    client.receive_data(link.recv(4096))
                link.sendall(Frame(Opcode.CLOSE, payload).serialize(mask=True))
                while data := link.recv(4096):
                    client.receive_data(data)
            self.assertEqual(client.close_rcvd.code, code, payload)

    def test_the_real_socket_io_client_leaves_the_namespace_and_joins_again(self):
        require("node", "nodejs npm")
        require_packages(clients := ROOT / "tests/socketio_clients")
        url = self.serve("gameserv-bela").url
        for transport in "polling", "websocket":
            done = self.run_to_end("node", clients / "namespace.js", url, transport)
            self.assertEqual(done.returncode, 0, done.stdout)
