"""Where each device takes Web Push messages."""

from collections.abc import Collection

from attrs import astuple, frozen

from gameserv.community.outbox import Message
from gameserv.store.sql import Sql, Statement, marks, sql


@frozen
class Subscription:
    endpoint: str
    public_key: bytes
    auth_secret: bytes
    origin: str
    """Of the page that made it, if that is known."""


_COLUMNS = "endpoint, public_key, auth_secret, origin"


def put(store: Sql, device: str, subscription: Subscription) -> None:
    """A browser keeps its endpoint when it signs in as somebody else."""
    row = device, *astuple(subscription)
    store.execute(
        delete(device),
        delete_endpoint(subscription.endpoint),
        sql(f"INSERT INTO subscriptions VALUES {marks(row)}", *row),
    )


def of_person(store: Sql, person: str) -> dict[str, Subscription]:
    """By device."""
    found = store.select(
        f"SELECT device, {_COLUMNS} FROM subscriptions "
        "WHERE device IN (SELECT id FROM devices WHERE person = ?)",
        person,
    )
    return {device: Subscription(*rest) for device, *rest in found}


def delete(device: str) -> Statement:
    return sql("DELETE FROM subscriptions WHERE device = ?", device)


def delete_endpoint(endpoint: str) -> Statement:
    return sql("DELETE FROM subscriptions WHERE endpoint = ?", endpoint)


def device_of(store: Sql, subscription: Subscription) -> str | None:
    query = "SELECT device FROM subscriptions WHERE endpoint = ? AND auth_secret = ?"
    found = store.select(query, subscription.endpoint, subscription.auth_secret)
    return found[0][0] if found else None


def of_message(store: Sql, message: Message) -> Subscription | None:
    """None if the device wants no more, or the turn that it tells of has passed."""
    awaited = "SELECT 1 FROM seats WHERE room = ? AND player = ? AND awaited = 1"
    seat = message.room, message.player
    if message.player is not None and not store.select(awaited, *seat):
        return None
    query = f"SELECT {_COLUMNS} FROM subscriptions WHERE device = ?"
    found = store.select(query, message.device)
    return Subscription(*found[0]) if found else None


def subscribed(store: Sql, devices: Collection[str]) -> set[str]:
    query = f"SELECT device FROM subscriptions WHERE device IN {marks(devices)}"
    return {device for (device,) in store.select(query, *devices)}
