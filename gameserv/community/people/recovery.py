"""A cookie with a browser's keys, since Safari deletes what a page stores itself.

Any origin may call the API, so no other route reads the cookie. It is named after the
page's root, which must lie in the `Origin` that the browser sends.
"""

from typing import Annotated

from attrs import frozen
from werkzeug.http import dump_cookie, parse_cookie

from gameserv.api.callers import Call, Caller
from gameserv.api.messages import Done
from gameserv.api.routing import route
from gameserv.community.people.identity import Identities
from gameserv.engine.contract.values import Length
from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.errors import Refusal
from gameserv.net import http
from gameserv.store import credentials

MOST_KEYS = 10

_LIFE_SECONDS = 400 * 86400
"""The longest that browsers allow."""


@frozen
class Page:
    root: Annotated[str, Length(1, 300), "The server's root URL, with a last slash"]


@frozen
class KeysToKeep(Page):
    keys: Annotated[tuple[str, ...], Length(0, MOST_KEYS)]

    def __attrs_post_init__(self) -> None:
        if not all(map(credentials.is_secret, self.keys)):
            raise ValidationError("keys", "must be keys of this server")


@frozen
class RestoredPerson:
    id: str
    key: str
    name: str


@frozen
class Restored:
    people: list[RestoredPerson]


class Recovery:
    def __init__(self, identities: Identities) -> None:
        self._identities = identities

    @route("POST", "/recovery/keep", Caller.STRANGER, refusals=[403])
    def keep_keys(self, call: Call, body: KeysToKeep) -> Done:
        """For the server's own page: keep its keys in a cookie."""
        cookie = dump_cookie(
            _cookie_name(call, body.root),
            ".".join(body.keys),
            max_age=_LIFE_SECONDS if body.keys else 0,
            path=None,  # so the browser takes this route's folder, under any prefix
            secure=body.root.startswith("https:"),
            httponly=True,
            samesite="Strict",
        )
        http.set_headers(call.request, {b"Set-Cookie": cookie.encode()})
        return Done()

    @route("POST", "/recovery/restore", Caller.STRANGER, refusals=[403])
    async def restore_keys(self, call: Call, body: Page) -> Restored:
        """For the server's own page: the keys in its cookie that still work."""
        cookies = parse_cookie(http.header(call.request, b"cookie"))
        values = cookies.getlist(_cookie_name(call, body.root))
        # A second cookie of that name was planted by a neighbouring site.
        keys = values[0].split(".")[:MOST_KEYS] if len(values) == 1 else []
        found = []
        for key in keys:
            try:
                person = await self._identities.recognise(key, call.address)
            except Refusal as refusal:
                if refusal.code != "unknown_person":
                    raise
            else:
                found.append(RestoredPerson(person.id, key, person.name))
        return Restored(found)


def _cookie_name(call: Call, root: str) -> str:
    """Refuses any page but the one at `root`."""
    request = call.request
    request.responseHeaders.removeHeader(b"Access-Control-Allow-Origin")
    origin = http.header(request, b"origin")
    # Browsers send this one only over https and to localhost.
    site = http.header(request, b"sec-fetch-site") or "same-origin"
    if not (origin and root.startswith(f"{origin}/") and site == "same-origin"):
        raise Refusal("forbidden", "Only this server's own page may do that.")
    prefix = "__Secure-" * root.startswith("https:")
    return f"{prefix}gameserv-{credentials.hash_secret(root)[:12]}"
