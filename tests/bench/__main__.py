import argparse

from tests.bench import bots, drags, moves

BENCHMARKS = {"moves": moves.report, "drags": drags.report, "bots": bots.report}

parser = argparse.ArgumentParser("make bench ARGS=")
parser.add_argument("--only", choices=BENCHMARKS)
parser.add_argument("--small", action="store_true", help="only show that it runs")
arguments = parser.parse_args()
for name, report in BENCHMARKS.items():
    if arguments.only in (None, name):
        report(arguments.small)
