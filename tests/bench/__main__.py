import argparse
import json
import time
from pathlib import Path
from subprocess import CalledProcessError

from tests.bench import parts, publish
from tests.bench.earlier import Commit
from tests.bench.figures import listing, verdicts
from tests.bench.parts import COMPARING, PARTS
from tests.bench.servers import Servers
from tests.support.paths import ROOT

parser = argparse.ArgumentParser("make bench ARGS=")
parser.add_argument("--only", choices=PARTS, action="append")
parser.add_argument("--small", action="store_true", help="only show that it runs")
parser.add_argument("--runs", type=int, help="how many interleaved runs; 5 by default")
parser.add_argument(
    "--against",
    metavar="COMMIT",
    help=f"run that commit's server too, in the parts {', '.join(COMPARING)}",
)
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
with Servers() as scratch:
    try:
        earlier = arguments.against and Commit.export(
            arguments.against, scratch.folder()
        )
    except CalledProcessError as error:
        parser.error(f"cannot run {arguments.against}: {error.stderr.strip()}")
    for name in arguments.only or PARTS:
        print(f"## {name}\n", flush=True)
        start = time.monotonic()
        figures = parts.measure(name, small, runs, earlier)
        print(*listing(figures), sep="\n")
        if targets := parts.targets(name, figures):
            print(f"\n{verdicts(targets)}")
        figures |= {"machine": publish.machine()}
        (folder / f"{name}.json").write_text(json.dumps(figures))
        print(f"\nThat took {time.monotonic() - start:.0f} s.\n", flush=True)
