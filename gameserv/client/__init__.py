"""A blocking client of the native API, for scripts. See docs/clients/python.md."""

from gameserv.client.online.bot import stay_online
from gameserv.client.person import Person
from gameserv.client.seat import Seat
from gameserv.client.server import Client
from gameserv.client.tournament import Tournament
from gameserv.engine.errors import Refusal

__all__ = ["Client", "Person", "Refusal", "Seat", "Tournament", "stay_online"]
