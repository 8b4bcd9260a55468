"""`make cluster`: three nodes, PostgreSQL, Redis and nginx, for a person to try."""

import argparse
import signal
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest import SkipTest

from tests.support.cluster import Cluster
from tests.support.postgres import Postgres


def run(count, listen):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = Postgres(durable=True)
        stack.callback(postgres.remove)
        cluster = stack.enter_context(Cluster(folder, postgres.new_database()))
        cluster.start(count)
        cluster.front(listen)
        print(f"Play at http://{listen}/ (store: {cluster.store})")
        for node in cluster.nodes:
            print(f"  node {node.url}, process {node.process.pid}, log {node.log_file}")
        print("Kill a node while you play. Ctrl-C ends and deletes it all.", flush=True)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        signal.pause()


parser = argparse.ArgumentParser("make cluster ARGS=")
parser.add_argument("--nodes", type=int, choices=range(1, 10), default=3)
parser.add_argument("--listen", default="127.0.0.1:8080", metavar="HOST:PORT")
arguments = parser.parse_args()
try:
    with suppress(KeyboardInterrupt):
        run(arguments.nodes, arguments.listen)
except (SkipTest, AssertionError) as problem:
    sys.exit(f"The cluster did not start: {problem}")
