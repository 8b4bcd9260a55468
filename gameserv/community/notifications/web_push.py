"""Web Push: checking a subscription, and encrypting and signing a message for it."""

import time
from base64 import urlsafe_b64encode
from functools import lru_cache
from hashlib import sha256
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid, b64urldecode

from gameserv.community.notifications.subscriptions import Subscription
from gameserv.community.outbox import Message
from gameserv.engine.encoding.codec import ValidationError
from gameserv.net.http.outgoing import Address, is_public
from gameserv.net.http.reading import origin_of
from gameserv.ops.settings import Settings
from gameserv.store.access import StoreAccess
from gameserv.store.base import Store
from gameserv.store.keyvalue import KeyValueStore

_SIGNATURE_SECONDS = 6 * 3600
"""One is used for so long, since Apple asks for a new one at most hourly."""
_LONGEST_HOST = 260
_LAST_CONTACT = "mailto:postmaster@localhost"
"""Apple refuses this. It is for a subscription whose site is not known."""


class WebPush:
    def __init__(self, db: StoreAccess, settings: Settings) -> None:
        self._db = db
        self._networks = [
            ip_network(n, strict=False) for n in settings.webpush.networks
        ]
        self._contact = settings.webpush.contact or _site(settings.web.public_url)
        self._vapid: Vapid | None = None

    async def public_key(self) -> str:
        """What a browser subscribes with."""
        key = (await self._signer()).public_key
        return _text(key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))

    def allows(self, address: Address) -> bool:
        return is_public(address) or any(address in each for each in self._networks)

    def read_subscription(
        self, endpoint: str, key: str, secret: str, page: str
    ) -> Subscription:
        """A host name is checked whenever it is dialled, after resolving it."""
        try:
            parts = urlsplit(endpoint)
            valid = parts.scheme == "https" and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if (
            not valid
            or parts.username
            or not endpoint.isascii()
            or not endpoint.isprintable()
        ):
            raise ValidationError("endpoint", "must be an https address")
        if self._is_forbidden(parts.hostname or ""):
            raise ValidationError("endpoint", "must not be a private address")
        try:
            point, auth = b64urldecode(key.encode()), b64urldecode(secret.encode())
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        except ValueError:
            raise ValidationError("keys", "must be those of a subscription") from None
        return Subscription(endpoint, point, auth, _site(page))

    async def request_for(
        self, message: Message, to: Subscription
    ) -> tuple[dict[str, str], bytes]:
        """The headers and the body. A newer message replaces one of the same room."""
        now, contact = time.time(), self._contact or to.origin or _LAST_CONTACT
        expires = (int(now) // _SIGNATURE_SECONDS + 2) * _SIGNATURE_SECONDS
        headers = {
            **_sign(await self._signer(), origin_of(to.endpoint), contact, expires),
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "Urgency": "high",  # or a dozing phone holds it back for minutes
            "TTL": str(max(int(message.expires - now), 0)),
            "Topic": _text(
                sha256(to.auth_secret + message.room.encode()).digest()[:24]
            ),
        }
        body: bytes = http_ece.encrypt(
            message.body,
            private_key=ec.generate_private_key(ec.SECP256R1()),
            dh=to.public_key,
            auth_secret=to.auth_secret,
        )
        return headers, body

    def _is_forbidden(self, host: str) -> bool:
        try:
            return not self.allows(ip_address(host))
        except ValueError:
            return False

    async def _signer(self) -> Vapid:
        if self._vapid is None:
            self._vapid = Vapid.from_pem(await self._db.run(_stored_key))
            self._vapid.conf["no-strict"] = True  # or it refuses a URL with a port
        return self._vapid


@lru_cache(256)
def _sign(signer: Vapid, service: str, contact: str, expires: int) -> dict[str, str]:
    return dict(signer.sign({"aud": service, "exp": expires, "sub": contact}))


def _site(url: str) -> str:
    """As a contact, which must be https. It is empty if `url` names no host."""
    try:
        host = origin_of(url).partition("://")[2]
    except ValueError:
        return ""
    return f"https://{host}" if len(host) <= _LONGEST_HOST else ""


def _stored_key(store: Store) -> bytes:
    """All the nodes of a cluster sign with the first key that was made."""
    (fresh := Vapid()).generate_keys()
    return KeyValueStore.of_server(store).claim("vapid", fresh.private_pem())


def _text(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")
