"""`/metrics`: a server's numbers as Prometheus reads them, gathered when it asks."""

from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, Metric, ProcessCollector
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
)
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from gameserv.net import http
from gameserv.net.http.request import Request
from gameserv.ops.metrics import BOUNDS, Timings
from gameserv.rooms.gateway import Gateway


class Metrics(Collector):
    def __init__(self, server: Gateway) -> None:
        self._server = server
        # Not the library's global one, so that servers in one process stay apart.
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def answer(self, request: Request) -> bytes:
        encode, content_type = choose_encoder(http.header(request, b"accept") or "")
        return http.answer(request, encode(self._registry), 200, content_type.encode())

    def collect(self) -> Iterator[Metric]:
        server, journal = self._server, self._server.rooms.journal
        meter = journal.meter
        yield GaugeMetricFamily(
            "gameserv_connections", "Open connections", server.occupancy.total
        )
        yield GaugeMetricFamily(
            "gameserv_websockets", "Open WebSockets", len(server.sockets.open)
        )
        yield from self._by_game()
        yield _histogram("move", "From judging a change to its commit", meter.moves)
        yield _histogram("commit", "One transaction of the journal", meter.commits)
        yield _histogram("reactor_lag", "How late a timer rang", server.sockets.lag)
        yield CounterMetricFamily(
            "gameserv_failed_commits", "Commits that failed", meter.failed_commits
        )
        leadership = server.rooms.leadership
        yield GaugeMetricFamily(
            "gameserv_store_healthy",
            "1 if the last commit worked, and a node's lease holds",
            journal.healthy and leadership.reaches_store(),
        )
        if server.settings.cluster.relay:
            yield GaugeMetricFamily(
                "gameserv_relay_healthy",
                "1 if Redis answers",
                leadership.reaches_relay(),
            )
        yield from self._bounds()
        yield from self._by_channel()

    def _by_channel(self) -> Iterator[Metric]:
        meter, labels = self._server.rooms.journal.meter, ["channel"]
        sent = CounterMetricFamily(
            "gameserv_deliveries", "Alerts and webhooks that were taken", labels=labels
        )
        failed = CounterMetricFamily(
            "gameserv_failed_deliveries", "Attempts that failed", labels=labels
        )
        waiting = GaugeMetricFamily(
            "gameserv_outbox_messages", "Those not delivered yet", labels=labels
        )
        oldest = GaugeMetricFamily(
            "gameserv_outbox_oldest_seconds", "The age of the oldest", labels=labels
        )
        for channel, (count, age) in meter.backlogs.items():
            sent.add_metric([channel], meter.deliveries[channel])
            failed.add_metric([channel], meter.failed_deliveries[channel])
            waiting.add_metric([channel], count)
            oldest.add_metric([channel], age)
        yield from (sent, failed, waiting, oldest)

    def _bounds(self) -> Iterator[Metric]:
        rooms = self._server.rooms
        usage, meter = rooms.space.usage, rooms.journal.meter
        yield GaugeMetricFamily("gameserv_players", "Connected players", meter.players)
        yield GaugeMetricFamily("gameserv_store_bytes", "The store's size", usage.bytes)
        if usage.free_bytes is not None:
            yield GaugeMetricFamily(
                "gameserv_disk_free_bytes", "On the store's disk", usage.free_bytes
            )
        yield GaugeMetricFamily(
            "gameserv_store_low", "1 while new rooms are refused", rooms.space.is_low
        )
        yield CounterMetricFamily(
            "gameserv_evictions", "Idle rooms unloaded to save memory", meter.evictions
        )
        yield CounterMetricFamily(
            "gameserv_over_share",
            "Requests past their address's share",
            rooms.shares.refusals,
        )

    def _by_game(self) -> Iterator[Metric]:
        rooms = self._server.rooms
        meter = rooms.journal.meter
        live = GaugeMetricFamily("gameserv_rooms", "Rooms in memory", labels=["game"])
        commands = CounterMetricFamily(
            "gameserv_commands", "Commands that a room judged", labels=["game"]
        )
        refusals = CounterMetricFamily(
            "gameserv_refusals", "What was turned down", labels=["game", "code"]
        )
        faults = CounterMetricFamily(
            "gameserv_faults", "Exceptions in a game's code", labels=["game"]
        )
        for game in rooms.games:
            faults.add_metric([game], meter.faults[game])
            live.add_metric([game], len(meter.rooms[game]))
            commands.add_metric([game], meter.commands[game])
            for code, count in meter.refusals[game].items():
                refusals.add_metric([game, str(code)], count)
        yield from (live, commands, refusals, faults)


def _histogram(name: str, meaning: str, timings: Timings) -> Metric:
    edges = [*(str(float(bound)) for bound in BOUNDS), "+Inf"]
    buckets = list(zip(edges, accumulate(timings.counts), strict=True))
    return HistogramMetricFamily(
        f"gameserv_{name}_seconds", meaning, buckets, timings.total
    )
