"""Where each device takes Web Push messages."""

from attrs import frozen

from gameserv.store.sql import Sql, Statement, sql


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
