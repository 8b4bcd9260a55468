"""How any feature sends a person an alert."""

from secrets import token_hex

from attrs import frozen

from gameserv.engine.encoding import codec
from gameserv.store.sql import NOW, Statement, sql

CHANNEL = "push"
LONGEST_LIFE = 14 * 86400


@frozen
class Alert:
    """What the service worker shows. It replaces an earlier one of the same page."""

    type: str
    """The headline is the text `alert.TYPE` of the catalogue `people`."""
    title: str
    """The second line. With `game`, that game's translated title is shown instead."""
    room: str = ""
    game: str = ""
    path: str = ""
    """The page that a tap opens, from the site's root. By default it is the room."""


def alert(person: str, what: Alert, life: float = LONGEST_LIFE) -> Statement:
    """A message for each of the person's subscribed devices, good for `life` seconds.

    Commit it with its cause. The caller bounds how often another person can cause it.
    """
    topic = what.room or what.path
    return sql(
        "INSERT INTO outbox SELECT ? || d.id, ?, ?, NULL, d.id, ?, ?, ? + ?, ?, 0 "
        "FROM devices d JOIN subscriptions s ON s.device = d.id WHERE d.person = ?",
        *(token_hex(8), CHANNEL, topic, codec.encode(what)),
        *(NOW, NOW, float(life), NOW, person),
    )
