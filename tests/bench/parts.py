"""The parts of the benchmark. Each is a module with up to three functions:

- `async measure(small, runs)` gives its figures, as JSON values. Those in `COMPARING`
  also take the earlier `Commit`, or None;
- `targets(figures)` gives a list of `Target`;
- `describe(figures)` gives a table in Markdown, if the docs show one.
"""

from tests.bench import (
    bots,
    broadcast,
    capacity,
    cluster,
    connections,
    crowd,
    deltas,
    drags,
    environment,
    erasures,
    games,
    growth,
    handover,
    idle,
    moves,
    page,
    people,
    queues,
    relay,
    restart,
    shares,
    tournaments,
)

PARTS = {
    "capacity": capacity,
    "page": page,
    "moves": moves,
    "broadcast": broadcast,
    "idle": idle,
    "crowd": crowd,
    "growth": growth,
    "games": games,
    "drags": drags,
    "deltas": deltas,
    "shares": shares,
    "erasures": erasures,
    "queues": queues,
    "bots": bots,
    "environment": environment,
    "people": people,
    "tournaments": tournaments,
    "restart": restart,
    "cluster": cluster,
    "handover": handover,
    "relay": relay,
}
COMPARING = "capacity", "page", "moves", "idle", "crowd"
_PATIENCE = 1200


def measure(name, small, runs, earlier=None):
    arguments = [earlier] if name in COMPARING else []
    work = PARTS[name].measure(small, runs, *arguments)
    figures = connections.run(work, _PATIENCE * max(runs / 5, 1))
    return figures | ({"against": earlier.id} if earlier and arguments else {})


def targets(name, figures):
    return PARTS[name].targets(figures) if hasattr(PARTS[name], "targets") else []
