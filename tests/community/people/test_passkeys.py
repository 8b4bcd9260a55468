"""Passkeys and the server's address. A real browser's are in web/test_people.py."""

import json
from hashlib import sha256

from twisted.logger import capturedLogs
from webauthn.helpers import encode_cbor

from tests.community.people.test_identity import PeopleTest
from tests.support.receivers import text

PRESENT_AND_ATTESTED = b"\x41"


class Addresses(PeopleTest):
    settings = ("web.public_url=https://Club.Example:443/play",)

    def add_from(self, origin):
        options = self.ana.call("POST", "me/passkeys/options").json
        client = {"type": "webauthn.create", "challenge": options["challenge"]}
        key = encode_cbor({1: 2, 3: -7, -1: 1, -2: b"x" * 32, -3: b"y" * 32})
        data = sha256(options["rp"]["id"].encode()).digest() + PRESENT_AND_ATTESTED
        data += bytes(20) + b"\0\2id" + key
        attestation = encode_cbor({"fmt": "none", "attStmt": {}, "authData": data})
        response = {
            "clientDataJSON": text(json.dumps(client | {"origin": origin}).encode()),
            "attestationObject": text(attestation),
        }
        ids = {"id": text(b"id"), "rawId": text(b"id"), "type": "public-key"}
        body = {"credential": ids | {"response": response}}
        return self.ana.call("POST", "me/passkeys", body)

    def test_capitals_and_a_default_port_do_not_matter(self):
        self.assertEqual(self.add_from("https://club.example").status, 201)

    def test_another_address_is_refused_and_the_log_names_both(self):
        with capturedLogs() as logs:
            answer = self.add_from("https://www.club.example")
        self.assertEqual(answer.json["code"], "wrong_passkey")
        self.assertEqual(
            [(each["theirs"], each["ours"]) for each in logs if "ours" in each],
            [("https://www.club.example", "https://club.example")],
        )
