"""How a feature plugs into a server."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from typing import Any, TypeVar

from twisted.application.service import MultiService, Service

from gameserv import community
from gameserv.api.app import Api
from gameserv.engine.room.state import Change
from gameserv.ops.periodic import PeriodicTasks
from gameserv.rooms.live.room import Room
from gameserv.rooms.live.services import Projection
from gameserv.store.sql import Sql, Statement


class Feature(Service):
    """Its methods that are marked with `route` are served. The rest is optional."""

    def start(self, tasks: PeriodicTasks) -> None:
        """Begin any work that is repeated. It stops with the service."""

    def project(self, room: Room, change: Change) -> Sequence[Statement]:
        """What to store in the same commit as an entry. Every move calls this.

        If it fails, the entry is refused, and other rooms go on.
        """
        return ()

    async def export(self, person: str) -> dict[str, Any]:
        """All that it stores about a person, as fields of their export."""
        return {}

    async def needs(self, person: str) -> bool:
        """Whether a person who has never played has something here worth keeping."""
        return False

    async def forget(self, person: str) -> None:
        """Erase that. The person has left their rooms. It may be called twice."""


F = TypeVar("F", bound=Feature)


class Community(MultiService):
    """A server's features."""

    def __init__(
        self, api: Api, projections: list[Projection], tasks: PeriodicTasks
    ) -> None:
        super().__init__()
        self._api = api
        self._projections = projections
        self._tasks = tasks

    def add(self, feature: F) -> F:
        feature.setServiceParent(self)
        self._api.add(feature)
        if type(feature).project is not Feature.project:
            self._projections.append(feature.project)
        return feature

    def startService(self) -> None:
        super().startService()
        for feature in self:
            feature.start(self._tasks)

    def stopService(self) -> Any:
        self._tasks.stop()
        return super().stopService()


def faults(store: Sql) -> Iterator[tuple[str, int]]:
    """Each kind of row that should not exist, with how many there are.

    A feature lists them as `FAULTS` in a module `consistency`.
    """
    for feature in iter_modules(community.__path__, f"{community.__name__}."):
        if feature.ispkg and find_spec(module := f"{feature.name}.consistency"):
            for fault, rows in import_module(module).FAULTS.items():
                if count := store.select(f"SELECT count(*) FROM {rows}")[0][0]:
                    yield fault, count
