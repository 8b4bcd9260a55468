"""The shapes of push subscriptions in the API."""

from typing import Annotated

from attrs import frozen

from gameserv.engine.contract.values import Length


@frozen
class PushKey:
    public_key: Annotated[str, "The `applicationServerKey`, in base64url"]
    subscribed: Annotated[bool, "Whether this device gets alerts"]


@frozen
class PushKeys:
    p256dh: Annotated[str, Length(1, 200)]
    auth: Annotated[str, Length(1, 100)]


@frozen
class PushSubscription:
    """As a browser's `toJSON` gives it."""

    endpoint: Annotated[str, Length(1, 2000)]
    keys: PushKeys
    expirationTime: float | None = None


@frozen
class PushReplacement:
    """From a browser's `pushsubscriptionchange`."""

    old: PushSubscription
    new: PushSubscription
