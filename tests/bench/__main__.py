import argparse
import json
import time
from pathlib import Path

from tests.bench import connections, publish
from tests.bench.figures import verdicts
from tests.bench.parts import PARTS
from tests.support.paths import ROOT

PATIENCE = 1200

parser = argparse.ArgumentParser("make bench ARGS=")
parser.add_argument("--only", choices=PARTS, action="append")
parser.add_argument("--small", action="store_true", help="only show that it runs")
parser.add_argument("--runs", type=int, help="how many interleaved runs; 5 by default")
parser.add_argument(
    "--figures",
    type=Path,
    metavar="FOLDER",
    help="where to save; build/bench by default",
)
parser.add_argument(
    "--publish",
    action="store_true",
    help="measure nothing, but put the saved figures in docs/",
)
arguments = parser.parse_args()
if arguments.runs is not None and arguments.runs < 1:
    parser.error("--runs must be at least 1")
small = arguments.small
runs = arguments.runs or (1 if small else 5)
folder = arguments.figures or ROOT / "build" / ("bench-small" if small else "bench")

if arguments.publish:
    if small or not any(folder.glob("*.json")):
        parser.error(f"--publish needs the figures of a full-size run in {folder}")
    publish.publish(folder, ROOT / "docs/operators")
    parser.exit()

folder.mkdir(parents=True, exist_ok=True)
for name in arguments.only or PARTS:
    print(f"## {name}\n", flush=True)
    part, start = PARTS[name], time.monotonic()
    figures = connections.run(part.measure(small, runs), PATIENCE * max(runs / 5, 1))
    figures |= {"machine": publish.machine()}
    (folder / f"{name}.json").write_text(json.dumps(figures))
    print(part.describe(figures), verdicts(part.targets(figures)), sep="\n\n")
    print(f"\nThat took {time.monotonic() - start:.0f} s.\n", flush=True)
