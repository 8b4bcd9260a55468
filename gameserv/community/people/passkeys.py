"""Passkeys, with which a person gets back in after losing every device."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import webauthn
from twisted.logger import Logger
from webauthn.helpers import base64url_to_bytes, bytes_to_base64url, structs
from webauthn.helpers import parse_client_data_json as parse_client_data

from gameserv.api.callers import SignedIn
from gameserv.community.people.identity import CODE_SECONDS, MOST_DEVICES
from gameserv.community.people.tables import codes, passkeys
from gameserv.engine.errors import Refusal
from gameserv.net.http.reading import origin_of
from gameserv.store import credentials
from gameserv.store.access import StoreAccess
from gameserv.store.base import Store, StoreConflict

_ADD, _SIGN_IN = "add passkey", "sign in"

_log = Logger()


class Passkeys:
    """`origin` is the scheme, host and port of the page that uses the passkey."""

    def __init__(self, db: StoreAccess) -> None:
        self._db = db
        self._warned = False

    async def creation_options(self, caller: SignedIn, origin: str) -> str:
        held = await self._db.read(partial(passkeys.of_person, person=caller.id))
        if len(held) >= MOST_DEVICES:
            why = f"You have {MOST_DEVICES} passkeys. Remove one first."
            raise Refusal("too_many_devices", why)
        options = webauthn.generate_registration_options(
            rp_id=_host(origin),
            rp_name="gameserv",
            user_id=caller.id.encode(),
            user_name=caller.name,
            exclude_credentials=[
                structs.PublicKeyCredentialDescriptor(base64url_to_bytes(each.id))
                for each in held
            ],
            authenticator_selection=structs.AuthenticatorSelectionCriteria(
                resident_key=structs.ResidentKeyRequirement.REQUIRED
            ),
        )
        await self._remember(options.challenge, _ADD, caller.device)
        return webauthn.options_to_json(options)

    async def add(
        self, caller: SignedIn, credential: dict[str, Any], origin: str, label: str
    ) -> str:
        challenge = await self._take(credential, origin, _ADD, caller.id)
        with _refusing():
            made = webauthn.verify_registration_response(
                credential=credential,
                expected_challenge=challenge,
                expected_rp_id=_host(origin),
                expected_origin=_origin(origin),
            )
        id, key = bytes_to_base64url(made.credential_id), made.credential_public_key

        def add(store: Store) -> None:
            try:
                passkeys.add(store, id, caller.id, key, made.sign_count, label)
            except StoreConflict:
                raise _wrong() from None

        await self._db.run(add)
        return id

    async def request_options(self, origin: str) -> str:
        options = webauthn.generate_authentication_options(rp_id=_host(origin))
        await self._remember(options.challenge, _SIGN_IN, None)
        return webauthn.options_to_json(options)

    async def owner_of(self, credential: dict[str, Any], origin: str) -> str:
        """The person who has signed the challenge."""
        challenge = await self._take(credential, origin, _SIGN_IN, None)
        held = await self._db.read(partial(passkeys.find, id=str(credential.get("id"))))
        if held is None:
            raise _wrong()
        with _refusing():
            count = webauthn.verify_authentication_response(
                credential=credential,
                expected_challenge=challenge,
                expected_rp_id=_host(origin),
                expected_origin=_origin(origin),
                credential_public_key=held.public_key,
                credential_current_sign_count=held.sign_count,
            ).new_sign_count
        await self._db.run(lambda store: passkeys.note_use(store, held.id, count))
        return held.person

    async def _remember(
        self, challenge: bytes, purpose: str, device: str | None
    ) -> None:
        hashed = credentials.hash_secret(challenge.hex())
        await self._db.run(
            lambda store: codes.add(store, hashed, purpose, device, CODE_SECONDS)
        )

    async def _take(
        self, credential: dict[str, Any], origin: str, purpose: str, person: str | None
    ) -> bytes:
        """The challenge that was answered, which then works no more."""
        with _refusing():
            data = base64url_to_bytes(credential["response"]["clientDataJSON"])
            client = parse_client_data(data)
        challenge = client.challenge
        hashed = credentials.hash_secret(challenge.hex())
        issuer = await self._db.run(lambda it: codes.take(it, hashed, purpose))
        if issuer is None or issuer.person != person:
            raise _wrong()
        if client.origin != _origin(origin) and not self._warned:
            self._warned = True
            _log.warn(
                "A passkey was refused: its page is at {theirs!r}, but this server is "
                "at {ours!r}. Check web.public_url and web.trusted_proxies",
                theirs=client.origin[:200],
                ours=_origin(origin),
            )
        return challenge


def _origin(url: str) -> str:
    try:
        return origin_of(url)
    except ValueError:
        raise Refusal("invalid", "This server's address has no valid host.") from None


def _host(origin: str) -> str:
    return urlsplit(_origin(origin)).hostname or ""


def _wrong() -> Refusal:
    return Refusal("wrong_passkey", "That passkey does not work on this server.")


@contextmanager
def _refusing() -> Iterator[None]:
    """The library raises many kinds of error for a malformed credential."""
    try:
        yield
    except Exception:
        raise _wrong() from None
