"""The parts of the benchmark. Each is a module with three functions:

- `async measure(small, runs)` gives its figures, as JSON values;
- `describe(figures)` gives its tables, in Markdown;
- `targets(figures)` gives a list of `Target`.
"""

from tests.bench import (
    bots,
    broadcast,
    cluster,
    crowd,
    deltas,
    drags,
    games,
    growth,
    handover,
    idle,
    moves,
    people,
    relay,
    shares,
)

PARTS = {
    "moves": moves,
    "broadcast": broadcast,
    "idle": idle,
    "crowd": crowd,
    "growth": growth,
    "games": games,
    "drags": drags,
    "deltas": deltas,
    "shares": shares,
    "bots": bots,
    "people": people,
    "cluster": cluster,
    "handover": handover,
    "relay": relay,
}
