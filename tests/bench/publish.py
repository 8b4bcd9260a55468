"""Saved figures as the tables and the chart in docs/.

All that is published is kept in performance.json, so one part can be measured anew.
"""

import json
import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

from tests.bench import chart, parts
from tests.bench.connections import open_files
from tests.bench.figures import verdicts
from tests.bench.parts import PARTS
from tests.bench.servers import PEERS

_BLOCK = re.compile(r"(<!-- bench: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_NPM = ("@colyseus/core", "boardgame.io", "ws", "workerd")


def machine():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    node = subprocess.run(["node", "-v"], capture_output=True, text=True, check=True)
    npm = json.loads((PEERS / "package.json").read_text())["dependencies"]
    programs = [
        f"Python {platform.python_version()}",
        f"Twisted {version('twisted')}",
        f"Node {node.stdout.strip().lstrip('v')}",
        *(f"{name} {npm[name]}" for name in _NPM),
        f"python-socketio {version('python-socketio')}",
    ]
    return (
        f"{os.cpu_count()} cores of {model[1] if model else platform.machine()}, "
        f"{open_files():,} open files a process; {', '.join(programs)}."
    )


def page(text, figures):
    """`text` with what lies between each pair of markers written anew."""
    measured = [name for name in PARTS if name in figures]
    targets = [t for name in measured for t in parts.targets(name, figures[name])]
    blocks = {
        name: PARTS[name].describe(figures[name])
        for name in measured
        if hasattr(PARTS[name], "describe")
    }
    blocks |= {"targets": _summary(targets), "machine": _machines(figures, measured)}
    return _BLOCK.sub(
        lambda block: (
            f"{block[1]}\n{blocks.get(block[2], 'Not measured.')}\n\n{block[3]}"
        ),
        text,
    )


def _summary(targets):
    met = sum(target.met for target in targets)
    shown = [target for target in targets if target.shown or not target.met]
    return (
        f"{met} of {len(targets)} targets are met. These are the missed ones, and "
        f"a few others:\n\n{verdicts(shown)}"
    )


def _machines(figures, names):
    by_machine = {}
    for name in names:
        by_machine.setdefault(figures[name]["machine"], []).append(f"`{name}`")
    first, *others = sorted(by_machine, key=lambda each: -len(by_machine[each]))
    exceptions = (f"For {', '.join(by_machine[each])}: {each}" for each in others)
    return "\n\n".join([first, *exceptions])


def publish(saved, docs):
    kept = docs / "performance.json"
    figures = json.loads(kept.read_text()) if kept.exists() else {}
    figures |= {
        file.stem: json.loads(file.read_text()) for file in saved.glob("*.json")
    }
    lines = [
        f'"{name}": {json.dumps(figures[name])}' for name in PARTS if name in figures
    ]
    kept.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    for file in docs.glob("*.md"):
        if _BLOCK.search(text := file.read_text("utf-8")):
            file.write_text(page(text, figures), "utf-8")
    (docs / "performance.svg").write_text(chart.draw(figures), "utf-8")
