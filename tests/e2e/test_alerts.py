"""Pushes and webhooks from a real server, to receivers on loopback."""

import hmac
import json
import sqlite3
from base64 import b64encode, urlsafe_b64decode
from contextlib import closing

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

from tests.support.browser import MODULES
from tests.support.people import RESIGN, Person, duel
from tests.support.process import ProcessTest, environment, until
from tests.support.programs import require, require_packages
from tests.support.receivers import Receiver, Subscriber, text
from tests.support.tls import tls_on_loopback

SECRET = b"a secret of thirty-two bytes, ok"
# The JavaScript implementation shares no code with the server's.
DECRYPT = """
const [key, authSecret, body] = process.argv.slice(1);
const privateKey = require("crypto").createECDH("prime256v1");
privateKey.setPrivateKey(key, "base64url");
const options = { version: "aes128gcm", privateKey, authSecret };
const plain = require("http_ece").decrypt(Buffer.from(body, "base64url"), options);
console.log(String(plain));
"""


def decoded(part):
    return urlsafe_b64decode(part + "==")


class Alerts(ProcessTest):
    def rows(self, query):
        with closing(sqlite3.connect(self.folder / "gameserv.db")) as db:
            return db.execute(query).fetchall()

    def begin_turn(self, endpoint, *settings):
        """Bo subscribes and goes away, and then it is Bo's turn."""
        trusting = environment(SSL_CERT_FILE=self.folder / "server.pem")
        server = self.serve("gameserv", "absence.seconds=0.2", *settings, env=trusting)
        self.bo, self.subscriber = Person(server, "Bo"), Subscriber(endpoint)
        self.assertEqual(
            self.bo.call("POST", "me/push", self.subscriber.json).status, 201
        )
        room, *_ = duel(server, self.bo, Person(server), days_per_move=3)
        return room

    def push_service(self, *statuses):
        tls_on_loopback(self.folder)
        return Receiver(self, *statuses, certificate=self.folder / "server.pem")

    def test_a_push_is_signed_and_encrypted_and_survives_a_flood_of_headers(self):
        require("node", "nodejs")
        require_packages(MODULES.parent)
        service = self.push_service("endless", 201)
        room = self.begin_turn(f"{service.url}/to/bo", "webpush.networks=127.0.0.1")
        service.next()
        path, headers, body = service.next()
        keys = self.subscriber.private, self.subscriber.keys["auth"], text(body)
        plain = self.run_to_end("node", "-e", DECRYPT, "--", *keys, cwd=MODULES.parent)
        expected = {"type": "turn.began", "room": room, "game": "go", "title": "Go"}
        self.assertEqual(json.loads(plain.stdout), expected | {"path": ""})
        self.assertEqual(path, "/to/bo")
        self.assertIn(3 * 86400 - int(headers["TTL"]), range(120))

        token, key = headers["Authorization"].removeprefix("vapid t=").split(",k=")
        self.assertEqual(key, self.bo.get("me/push")["public_key"])
        signed, _, signature = token.rpartition(".")
        r, s = (int.from_bytes(decoded(signature)[n : n + 32]) for n in (0, 32))
        ec.EllipticCurvePublicKey.from_encoded_point(
            ec.SECP256R1(), decoded(key)
        ).verify(
            utils.encode_dss_signature(r, s), signed.encode(), ec.ECDSA(hashes.SHA256())
        )
        self.assertEqual(json.loads(decoded(signed.split(".")[1]))["aud"], service.url)

    def test_a_redirect_is_not_followed(self):
        service = self.push_service(307)
        self.begin_turn(service.url, "webpush.networks=127.0.0.1")
        service.next()
        until(lambda: not self.rows("SELECT 1 FROM outbox"), "an empty outbox")
        self.assertTrue(service.posts.empty())

    def test_a_name_that_resolves_to_a_private_address_is_not_dialled(self):
        service = self.push_service(201)
        self.begin_turn(f"https://localhost:{service.port}/")
        until(lambda: self.rows("SELECT 1 FROM seats WHERE alerted"), "the alert")
        # A failed connection would be retried, and so would stay.
        until(lambda: not self.rows("SELECT 1 FROM outbox"), "an empty outbox")
        self.assertTrue(service.posts.empty())

    def test_a_webhook_is_signed_and_sent_again_after_a_crash(self):
        receiver = Receiver(self, 500, 500, 204)
        settings = [
            f"webhooks.url=http://me:p%40ss@localhost:{receiver.port}/hook",
            f"webhooks.secret=whsec_{b64encode(SECRET).decode()}",
        ]
        server = self.serve("gameserv", *settings)
        room, (black, _) = server.table("go", duel=True)
        server.command(room, black, RESIGN)
        failed = {receiver.next()[1]["webhook-id"] for _ in range(2)}
        waiting = "SELECT 1 FROM outbox WHERE due < created + 10 AND attempts"
        until(lambda: len(self.rows(waiting)) == 2, "the retries to be stored")
        server.stop()
        self.serve("gameserv", *settings)
        posts = [receiver.next() for _ in range(2)]
        self.assertEqual({headers["webhook-id"] for _, headers, _ in posts}, failed)
        for _, headers, body in posts:
            signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode()
            digest = b64encode(hmac.digest(SECRET, signed + body, "sha256")).decode()
            self.assertEqual(headers["webhook-signature"], f"v1,{digest}")
            self.assertEqual(headers["Host"], f"localhost:{receiver.port}")
            self.assertEqual(headers["Authorization"], "Basic bWU6cEBzcw==")
            self.assertRegex(headers["User-Agent"], r"^gameserv/\d")
        kinds = {json.loads(body)["type"] for *_, body in posts}
        self.assertEqual(kinds, {"turn.began", "match.ended"})
