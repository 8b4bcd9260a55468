"""`gameserv arena`: how often one bot beats another."""

import sys
import traceback
from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import Any

from tqdm import tqdm

from gameserv.cli import installed_game
from gameserv.cli.arena.contest import Contest, Outcome
from gameserv.cli.arena.entrants import entrant_named
from gameserv.cli.arena.rates import interval
from gameserv.engine import codec
from gameserv.engine.errors import Refusal

_BOTS = "own (the game's), one of its levels, random, or module:function"


def add_to(parser: ArgumentParser) -> None:
    """play bots against each other, and print win rates"""
    add = parser.add_argument
    add("game")
    add("--bot", default="own", help=f"{_BOTS} (default: own)")
    add("--against", default="random", metavar="BOT", help="default: random")
    add("--games", type=int, default=100, metavar="N", help="default: 100")
    add("--seed", type=int, default=0, metavar="N", help="of the first game")
    add("--players", type=int, metavar="N", help="default: the fewest, from 2")
    add(
        "--option",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="one of the game's options; may be repeated",
    )
    add("--target", type=float, metavar="PERCENT", help="fail below this win rate")
    parser.set_defaults(run=_run)


class _Faults:
    """Shows the first failure of a bot, and counts them all."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, error: Exception) -> None:
        self.count += 1
        if self.count > 1:
            return
        text = f"A bot's command was refused: {error}"
        if not isinstance(error, Refusal):
            text = "".join(traceback.format_exception(error)).rstrip()
        tqdm.write(text, file=sys.stderr)


def _run(arguments: Namespace) -> None:
    games, target = arguments.games, arguments.target
    if games < 1:
        raise Refusal("invalid", "--games must be at least 1")
    if target is not None and not 0 <= target <= 100:
        raise Refusal("invalid", "--target must be from 0 to 100")
    faults = _Faults()
    contest = _contest(arguments, faults)
    counts: Counter[Outcome] = Counter()
    seeds = range(arguments.seed, arguments.seed + games)
    # The bar shows on a terminal alone.
    with tqdm(seeds, unit="game", disable=None, leave=False) as progress:
        for seed in progress:
            try:
                counts[contest.play(seed)] += 1
            except Refusal as refusal:
                problem = f"the game with seed {seed} fails: {refusal}"
                raise Refusal(refusal.code, problem) from None
    print(
        f"{arguments.game}, {contest.players} players: {arguments.bot} against "
        f"{arguments.against}, seeds {seeds[0]} to {seeds[-1]}"
    )
    for outcome in Outcome:
        count = counts[outcome]
        low, high = interval(count, games)
        print(
            f"{outcome.value:5} {count:5} {count / games:7.1%}"
            f"  (95% interval {low:.1%} to {high:.1%})"
        )
    if faults.count:
        raise Refusal(
            "bot_failed", f"a bot failed {faults.count} times, and chance moved for it"
        )
    if target is not None:
        if 100 * counts[Outcome.WON] < target * games:
            raise Refusal("missed", f"the target of {target:g}% is missed")
        print(f"the target of {target:g}% is met")


def _contest(arguments: Namespace, faults: _Faults) -> Contest:
    rules = installed_game(arguments.game)
    given = dict(map(_option, arguments.option))
    options = rules.read_options({**rules.bot.arena_options, **given})
    setup = rules.game.setup_for(options)
    fewest = min(max(setup.min_players, 2), setup.players)
    players = fewest if arguments.players is None else arguments.players
    if not fewest <= players <= setup.players:
        raise Refusal(
            "invalid",
            f"--players must be from {fewest} to {setup.players} with these options",
        )
    contender = entrant_named(arguments.bot, rules)
    rival = entrant_named(arguments.against, rules)
    return Contest(rules, options, players, contender, rival, faults)


def _option(assignment: str) -> tuple[str, Any]:
    key, equals, text = assignment.partition("=")
    if not equals:
        raise Refusal("invalid", f"--option {key} needs a value, as in {key}=VALUE")
    try:
        return key, codec.parse(text)
    except Refusal:
        return key, text
