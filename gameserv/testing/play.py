"""Random matches, for the laws and for a game's own properties."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import Random
from typing import Any

from gameserv.engine import codec
from gameserv.engine.errors import Refusal
from gameserv.engine.game import Attended, Deserted, Dropped, Returned
from gameserv.engine.schema import Schema, tagged_schema
from gameserv.engine.wording import in_words
from gameserv.testing.sandbox import Sandbox
from gameserv.testing.steps import Do, Join, Leave, Step, Tell, TimeOut

MOST_STEPS = 20_000
_TIMEOUT_CHANCE = 0.05


def random_play(sandbox: Sandbox, seed: int, mischief: int = 0) -> Iterator[Sandbox]:
    """Play to the end by legal commands and timeouts, yielding before each step.

    `mischief` is how many steps, early on, are instead a join, a leave, a drop or an
    arbitrary command. Raises AssertionError if the match gets stuck or never ends.
    """
    random = Random(seed)
    for _ in range(MOST_STEPS):
        yield sandbox
        if sandbox.winners is not None:
            return
        if mischief and random.random() < 0.2:
            mischief -= 1
            with suppress(Refusal):
                _make_mischief(sandbox, random)
        else:
            _step(sandbox, random)
    raise AssertionError(f"The match is not over after {MOST_STEPS} steps.")


def scripted_play(sandbox: Sandbox, script: Iterable[Step]) -> Iterator[Sandbox]:
    """Like `random_play`, but it takes those of these steps that can be taken."""
    yield sandbox
    for step in script:
        if sandbox.winners is not None:
            return
        with suppress(Refusal):
            _take(sandbox, step)
        yield sandbox
    awaited = any(map(sandbox.legal, sandbox.players))
    if sandbox.winners is None and sandbox.deadline is None and not awaited:
        _reinforce(sandbox)


def arbitrary_command(sandbox: Sandbox, random: Random) -> Any:
    """One of the game's commands, of the right shape and with no thought for rules."""
    kind = random.choice(list(sandbox.rules.game.commands))
    raw = codec.parse(codec.encode(_arbitrary(tagged_schema(kind), random)))
    return sandbox.rules.commands.structure(raw)


def _step(sandbox: Sandbox, random: Random) -> None:
    awaited = {p: legal for p in sandbox.players if (legal := sandbox.legal(p))}
    has_deadline = sandbox.table.due is not None
    if has_deadline and (not awaited or random.random() < _TIMEOUT_CHANCE):
        sandbox.time_out()
    elif awaited:
        player = random.choice(list(awaited))
        _do_legal(sandbox, player, random.choice(awaited[player]))
    else:
        _reinforce(sandbox)


def _take(sandbox: Sandbox, step: Step) -> None:
    match step:
        case Do(int(player), command) if command in sandbox.legal(player):
            _do_legal(sandbox, player, command)
        case Do(player, command):
            sandbox.do(player, command)
        case Join():
            sandbox.join()
        case Leave(player):
            sandbox.leave(player)
        case Tell(player, news):
            sandbox.tell(player, news)
        case TimeOut() if sandbox.deadline is not None:
            sandbox.time_out()


def refused_though_legal(player: int, command: Any, why: Refusal) -> AssertionError:
    return AssertionError(
        f"`legal` offers player {player} `{in_words(command)}`, which is refused: {why}"
    )


def _do_legal(sandbox: Sandbox, player: int, command: Any) -> None:
    try:
        sandbox.do(player, command)
    except Refusal as refusal:
        raise refused_though_legal(player, command, refusal) from None


def _reinforce(sandbox: Sandbox) -> None:
    """A table that is short of players may wait for them; a larger one is stuck."""
    setup = sandbox.table.meta.setup(sandbox.rules.game)
    if len(sandbox.players) < min(max(setup.min_players, 4), setup.players):
        with suppress(Refusal):
            sandbox.join()
            return
    raise AssertionError("Nobody can move, no clock runs, and there is no result.")


def _make_mischief(sandbox: Sandbox, random: Random) -> None:
    player = random.choice(sandbox.players) if sandbox.players else None
    action = random.choice(["join", "leave", "drop", "desert", *["command"] * 4])
    if player is None or action == "join":
        sandbox.join()
    elif action == "leave":
        sandbox.leave(player)
    elif action == "drop":
        sandbox.tell(player, random.choice([Dropped(), Returned()]))
    elif action == "desert":
        sandbox.tell(None, Deserted())
        sandbox.tell(None, Attended())
    else:
        sandbox.do(player, arbitrary_command(sandbox, random))


def _arbitrary(schema: Schema, random: Random) -> Any:
    if "const" in schema:
        return schema["const"]
    if "enum" in schema:
        return random.choice(schema["enum"])
    if "anyOf" in schema:
        return _arbitrary(schema | random.choice(schema.pop("anyOf")), random)
    match schema.get("type"):
        case "object":
            fields = schema.get("properties", {})
            return {name: _arbitrary(each, random) for name, each in fields.items()}
        case "array" if "prefixItems" in schema:
            return [_arbitrary(each, random) for each in schema["prefixItems"]]
        case "array":
            low = schema.get("minItems", 0)
            count = random.randint(low, min(schema.get("maxItems", low + 4), low + 4))
            return [_arbitrary(dict(schema["items"]), random) for _ in range(count)]
        case "string":
            low = schema.get("minLength", 0)
            count = random.randint(low, min(schema.get("maxLength", low + 4), low + 4))
            return "".join(random.choices("ab7 <é", k=count))
        case "integer" | "number":
            low = schema.get("minimum", -2)
            high = schema.get("maximum", low + random.choice([8, 100, 10**6]))
            draw = random.randint if schema["type"] == "integer" else random.uniform
            return draw(low, high)
        case "boolean":
            return random.random() < 0.5
    return None
