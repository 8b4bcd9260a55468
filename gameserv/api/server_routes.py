"""The routes about the server as a whole."""

from functools import cached_property
from typing import Any

from gameserv.api import messages
from gameserv.api.app import Api
from gameserv.api.callers import Call, Caller
from gameserv.api.metrics import Metrics
from gameserv.api.openapi import describe_games, document
from gameserv.api.routing import Rate, route
from gameserv.api.stats import Stats
from gameserv.engine.encoding import codec
from gameserv.engine.errors import unavailable
from gameserv.net import http
from gameserv.net.http.compressed import Compressed
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.registry import Rooms


class ServerRoutes:
    def __init__(self, api: Api, rooms: Rooms, gateway: Gateway) -> None:
        self._api = api
        self._rooms = rooms
        self._metrics = Metrics(gateway)
        self._stats = Stats(gateway)

    @route("GET", "/healthz", Caller.STRANGER, rate=Rate.NONE, prefix="")
    def health(self, call: Call) -> messages.Health:
        """Whether the store works."""
        if not self._rooms.healthy:
            raise unavailable()
        return messages.Health()

    @route(
        "GET",
        "/metrics",
        Caller.MONITOR,
        rate=Rate.NONE,
        answer=str,
        media="text/plain",
        prefix="",
    )
    def metrics(self, call: Call) -> bytes:
        """Figures for Prometheus."""
        return self._metrics.answer(call.request)

    @route("GET", "/admin/stats", Caller.OPERATOR)
    async def stats(self, call: Call) -> dict[str, Any]:
        """The load of every node."""
        return await self._stats.of_all_nodes()

    @route("GET", "/openapi.json", rate=Rate.NONE, answer=dict[str, Any])
    def openapi(self, call: Call) -> bytes:
        """This document."""
        return http.answer(call.request, self._openapi)

    @route("GET", "/games", rate=Rate.NONE, answer=messages.Games)
    def games(self, call: Call) -> bytes:
        """The installed games."""
        return self._games.answer(call.request)

    @cached_property
    def _openapi(self) -> bytes:
        return codec.encode(document(self._api, self._rooms.games))

    @cached_property
    def _games(self) -> Compressed:
        games = describe_games(self._rooms.games, self._rooms.settings.games)
        return Compressed(codec.encode(games), b"application/json")
