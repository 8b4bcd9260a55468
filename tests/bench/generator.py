"""Load from a process of its own, since one process may open only so many sockets."""

import asyncio
import multiprocessing
import os
import traceback

from tests.bench.connections import run

LIFETIME = 1800


class Generator:
    """Holds a `kind()` in another process. `call` awaits one of its methods there."""

    def __init__(self, kind):
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(kind, theirs), daemon=True)
        self._process.start()
        theirs.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.join()
        self._pipe.close()

    async def call(self, method, *arguments):
        if not self._pipe.poll():  # or else it has failed since the last call
            self._pipe.send((method, arguments))
        result, failure = await _receive(self._pipe)
        assert failure is None, f"A load generator failed:\n{failure}"
        return result


async def _receive(pipe):
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(pipe.fileno(), ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(pipe.fileno())
    os.set_blocking(pipe.fileno(), True)  # the loop undid it, and `Pipe` relies on it
    return pipe.recv()


def _serve(kind, pipe):
    async def obey():
        held = kind()
        while True:
            method, arguments = await _receive(pipe)
            pipe.send((await getattr(held, method)(*arguments), None))

    try:
        run(obey(), LIFETIME)
    except (EOFError, KeyboardInterrupt):
        pass
    except Exception:
        pipe.send((None, traceback.format_exc()))
