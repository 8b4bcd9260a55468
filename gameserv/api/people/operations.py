"""The routes of people, for the OpenAPI document."""

from functools import partial

from gameserv.api.operation import PERSON, Operation
from gameserv.api.people import messages as m

_ME, _PEOPLE = "/api/v1/me", "/api/v1/people"
_own = partial(Operation, security=PERSON)

OPERATIONS = {
    "create_person": Operation(
        "post", _PEOPLE, "Make a person", m.PersonKey, 201, m.NewPerson
    ),
    "link": Operation(
        "post",
        f"{_PEOPLE}/link",
        "Trade a link code for this device's own key",
        m.PersonKey,
        201,
        m.Link,
        refusals=[403, 409],
    ),
    "sign_in_options": Operation(
        "post", f"{_PEOPLE}/passkey/options", "WebAuthn options for signing in", object
    ),
    "sign_in": Operation(
        "post",
        f"{_PEOPLE}/passkey",
        "Trade a passkey's signature for this device's own key",
        m.PersonKey,
        201,
        m.Credential,
        refusals=[403, 409],
    ),
    "profile": Operation(
        "get", f"{_PEOPLE}/{{person}}/profile", "A person's ratings", m.Profile
    ),
    "leaderboard": Operation(
        "get", "/api/v1/games/{name}/leaderboard", "The best people", m.Leaderboard
    ),
    "me": _own("get", _ME, "Your rooms and ratings", m.Me),
    "rename_person": _own("post", _ME, "Change your name", m.Done, body=m.NewName),
    "erase": _own("delete", _ME, "Erase all that is stored of you", m.Done),
    "matches": _own(
        "get", f"{_ME}/matches", "Your past matches", m.Matches, parameters=["after"]
    ),
    "export": _own("get", f"{_ME}/export", "All that is stored of you", object),
    "link_code": _own(
        "post", f"{_ME}/links", "A code for another device", m.LinkCode, 201
    ),
    "devices": _own("get", f"{_ME}/devices", "Your devices and passkeys", m.Devices),
    "revoke": _own(
        "delete", f"{_ME}/devices/{{device}}", "End a device's key and tokens", m.Done
    ),
    "passkey_options": _own(
        "post",
        f"{_ME}/passkeys/options",
        "WebAuthn options for a new passkey",
        object,
        refusals=[409],
    ),
    "add_passkey": _own(
        "post",
        f"{_ME}/passkeys",
        "Add a passkey",
        m.Done,
        201,
        m.Credential,
        refusals=[403],
    ),
    "remove_passkey": _own(
        "delete", f"{_ME}/passkeys/{{passkey}}", "Remove a passkey", m.Done
    ),
    "push_key": _own("get", f"{_ME}/push", "The key to subscribe with", m.PushKey),
    "subscribe": _own(
        "post",
        f"{_ME}/push",
        "Send turn alerts to this device",
        m.Done,
        201,
        m.PushSubscription,
    ),
    "unsubscribe": _own("delete", f"{_ME}/push", "Stop this device's alerts", m.Done),
}
