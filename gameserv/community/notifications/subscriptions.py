"""Where each device takes Web Push messages."""

from collections.abc import Collection

from attrs import frozen

from gameserv.community.outbox import Message
from gameserv.store.sql import Sql, Statement, marks, sql


@frozen
class Subscription:
    endpoint: str
    public_key: bytes
    auth_secret: bytes


def put(store: Sql, device: str, subscription: Subscription) -> None:
    """A browser keeps its endpoint when it signs in as somebody else."""
    endpoint = subscription.endpoint
    keys = subscription.public_key, subscription.auth_secret
    store.execute(
        delete(device),
        delete_endpoint(endpoint),
        sql("INSERT INTO subscriptions VALUES (?,?,?,?)", device, endpoint, *keys),
    )


def of_person(store: Sql, person: str) -> dict[str, Subscription]:
    """By device."""
    found = store.select(
        "SELECT d.id, s.endpoint, s.public_key, s.auth_secret FROM devices d "
        "JOIN subscriptions s ON s.device = d.id WHERE d.person = ?",
        person,
    )
    return {device: Subscription(*rest) for device, *rest in found}


def delete(device: str) -> Statement:
    return sql("DELETE FROM subscriptions WHERE device = ?", device)


def delete_endpoint(endpoint: str) -> Statement:
    return sql("DELETE FROM subscriptions WHERE endpoint = ?", endpoint)


def of_awaited(store: Sql, message: Message) -> Subscription | None:
    """None if the player has moved meanwhile, or the device wants no more."""
    found = store.select(
        "SELECT endpoint, public_key, auth_secret FROM subscriptions, seats "
        "WHERE device = ? AND room = ? AND player = ? AND awaited = 1",
        *(message.device, message.room, message.player),
    )
    return Subscription(*found[0]) if found else None


def subscribed(store: Sql, devices: Collection[str]) -> set[str]:
    query = f"SELECT device FROM subscriptions WHERE device IN {marks(devices)}"
    return {device for (device,) in store.select(query, *devices)}
