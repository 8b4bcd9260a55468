"""Room ids, tokens and passwords. Only hashes of the last two are ever stored."""

import hashlib
import hmac
import re
import secrets
import unicodedata
from base64 import urlsafe_b64encode

# No vowels, so that an id is no word and no game's name; nothing that reads two ways.
_ID_LETTERS = "23456789bcdfghjkmnpqrstvwxz"
_SCRYPT_COST = 14


def new_room_id(length: int) -> str:
    return "".join(secrets.choice(_ID_LETTERS) for _ in range(length))


def derive_room_id(key: str, attempt: int, length: int) -> str:
    digest = hmac.digest(key.encode(), b"room %d" % attempt, hashlib.sha512)
    return "".join(_ID_LETTERS[byte % len(_ID_LETTERS)] for byte in digest[:length])


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def is_secret(text: str) -> bool:
    """Whether `new_secret` could have made it."""
    return bool(re.fullmatch(r"[A-Za-z0-9_-]{32}", text))


def derive_secret(key: str, room: str) -> str:
    """The same for one key in one room, so that a repeated join gets the same token."""
    digest = hmac.digest(key.encode(), room.encode(), hashlib.sha256)
    return urlsafe_b64encode(digest[:24]).decode()


def make_token(player: int, secret: str) -> str:
    """A token names its player, so that finding them takes no search."""
    return f"{player}.{secret}"


def split_token(token: str) -> tuple[int | None, str]:
    number, _, secret = token.partition(".")
    plain = number.isascii() and number.isdigit() and len(number) < 19
    return int(number) if plain else None, secret


def hash_secret(secret: str) -> str:
    """A quick hash is enough for what is random and long."""
    return hashlib.sha256(secret.encode()).hexdigest()


def secret_matches(secret: str, stored: str) -> bool:
    return hmac.compare_digest(hash_secret(secret), stored)


def hash_password(password: str) -> str:
    """Slow on purpose: keep it off the reactor."""
    return _scrypt(password, _SCRYPT_COST, secrets.token_hex(16))


def password_matches(password: str, stored: str) -> bool:
    _, cost, salt, _ = stored.split("$")
    return hmac.compare_digest(_scrypt(password, int(cost), salt), stored)


def _scrypt(password: str, cost: int, salt: str) -> str:
    # Keyboards differ in how they compose an accented letter.
    typed = unicodedata.normalize("NFC", password).encode()
    key = hashlib.scrypt(typed, salt=salt.encode(), n=2**cost, r=8, p=1, dklen=32)
    return f"scrypt${cost}${salt}${key.hex()}"
