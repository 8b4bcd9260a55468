"""A server on loopback that records what is posted to it, and a push subscriber."""

import json
import ssl
from base64 import urlsafe_b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from threading import Thread

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.process import PATIENCE

_SECRET = b"sixteen byte key"


def text(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


class Subscriber:
    def __init__(self, endpoint):
        self._key = key = ec.generate_private_key(ec.SECP256R1())
        point = key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.private = text(key.private_numbers().private_value.to_bytes(32))
        self.keys = {"p256dh": text(point), "auth": text(_SECRET)}
        self.json = {"endpoint": endpoint, "expirationTime": None, "keys": self.keys}

    def read(self, body):
        plain = http_ece.decrypt(body, private_key=self._key, auth_secret=_SECRET)
        return json.loads(plain)


class Receiver:
    """Answers with each of `statuses` in turn, and then with the last."""

    def __init__(self, test, *statuses, certificate=None, retry_after="0"):
        posts, statuses = Queue(), list(statuses)
        self.posts = posts

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                status = statuses.pop(0) if len(statuses) > 1 else statuses[0]
                with suppress(OSError):
                    self.send_response(200 if status == "endless" else status)
                    self.send_header("Location", "/elsewhere")
                    self.send_header("Retry-After", retry_after)
                    for _ in range(100_000 if status == "endless" else 0):
                        self.send_header("Filler", "x" * 1000)
                        self.flush_headers()
                    self.end_headers()
                posts.put((self.path, self.headers, body))

            def log_message(self, *arguments):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.handle_error = lambda *arguments: None
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        test.addCleanup(server.server_close)
        test.addCleanup(server.shutdown)
        self.port = server.server_port
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.port}"

    def next(self):
        return self.posts.get(timeout=PATIENCE)
