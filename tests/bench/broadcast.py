"""The µs of CPU to deliver a move to each watcher of one large room."""

from functools import partial

from tests.bench.figures import interleaved
from tests.bench.generator import Generator
from tests.bench.load import Gallery
from tests.bench.servers import OURS, SEATS, WS, Servers


async def sample(server, gallery, moves):
    return {"cpu": await server.cost(gallery.call("deliver", moves))}


async def measure(small, runs):
    sockets, moves, names = (60, 1, [OURS, WS]) if small else (5000, 3, SEATS)
    contenders = {}
    with Servers() as servers:
        for name, server in (await servers.start_all(names)).items():
            gallery = servers.enter_context(Generator(Gallery))
            await gallery.call("open", SEATS[name], server.port, sockets)
            await gallery.call("deliver", moves)
            contenders[name] = partial(sample, server, gallery, moves)
        return {"sockets": sockets, "samples": await interleaved(runs, contenders)}
