"""`gameserv arena`: how often one bot beats another."""

import json
import math
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from gameserv.cli import say
from gameserv.cli.arena.contest import Contest, Played
from gameserv.cli.arena.entrants import entrant_named, is_function
from gameserv.cli.arena.parallel import playing
from gameserv.cli.arena.summary import in_lines, summary_of
from gameserv.cli.find_game import GAME_HELP, find_game
from gameserv.engine.contract.bot import Budget, fallback_notice
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.ops.settings import read_settings
from gameserv.testing.match import read_table

_BOTS = "own (the game's), one of its levels, search, random, or module:function"
_ITERATIONS = 300


def add_to(parser: ArgumentParser) -> None:
    """play bots against each other, and print win rates"""
    add = parser.add_argument
    add("game", help=GAME_HELP)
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
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="one of the game's settings, as given to the server; may be repeated",
    )
    budget = parser.add_mutually_exclusive_group().add_argument
    budget(
        "--iterations",
        type=int,
        metavar="N",
        help=f"a searching bot's budget for a move (default: {_ITERATIONS})",
    )
    budget("--seconds", type=float, help="that budget as a time, as in a room")
    add("--jobs", type=int, metavar="N", help="processes; default: one for each core")
    add("--target", type=float, metavar="PERCENT", help="fail below this win rate")
    add("--json", action="store_true", help="print the figures as one JSON object")
    add("--record", type=Path, metavar="FOLDER", help="save each game, for `replay`")
    parser.set_defaults(run=_run)


def _run(arguments: Namespace) -> None:
    _check_numbers(arguments)
    contest, games, target = _contest(arguments), arguments.games, arguments.target
    seeds = range(arguments.seed, arguments.seed + games)
    if arguments.record:
        _make_folder(arguments.record, contest, seeds)
    summary = summary_of(contest, _play(contest, seeds, min(_jobs(arguments), games)))
    for line in [json.dumps(summary)] if arguments.json else in_lines(summary):
        say(line)
    if faults := summary["faults"]:
        raise Refusal(
            "bot_failed", f"a bot failed {faults} times, and moved at random instead"
        )
    if target is not None:
        if 100 * summary["won"] < target * games:
            raise Refusal("missed", f"the target of {target:g}% is missed")
        if not arguments.json:
            say(f"the target of {target:g}% is met")


def _make_folder(folder: Path, contest: Contest, seeds: range) -> None:
    for seed in seeds:
        if (file := folder / contest.file_name(seed)).exists():
            raise Refusal("exists", f"{file} exists; record to another folder")
    folder.mkdir(parents=True, exist_ok=True)


def _check_numbers(arguments: Namespace) -> None:
    for name in "games", "iterations", "jobs":
        if (number := getattr(arguments, name)) is not None and number < 1:
            raise Refusal("invalid", f"--{name} must be at least 1")
    if arguments.seconds is not None and not 0 < arguments.seconds < math.inf:
        raise Refusal("invalid", "--seconds must be a number above 0")
    if arguments.target is not None and not 0 <= arguments.target <= 100:
        raise Refusal("invalid", "--target must be from 0 to 100")


def _jobs(arguments: Namespace) -> int:
    # A user's function may keep something from one game to the next.
    one = is_function(arguments.bot) or is_function(arguments.against)
    return int(arguments.jobs or (1 if one else os.cpu_count() or 1))


def _play(contest: Contest, seeds: range, jobs: int) -> list[Played]:
    """Shows the first failure of a bot."""
    played: list[Played] = []
    failed, explained = False, set()
    with (
        playing(contest, seeds, jobs) as games,
        # The bar shows on a terminal alone.
        tqdm(games, total=len(seeds), unit="game", disable=None, leave=False) as bar,
    ):
        for game in bar:
            if game.problem:
                raise Refusal(*game.problem)
            if game.faults and not failed:
                failed = True
                tqdm.write(game.faults[0], file=sys.stderr)
            if game.fallback and game.fallback not in explained:
                explained.add(game.fallback)
                notice = f"The level search falls back: {game.fallback}."
                tqdm.write(notice, file=sys.stderr)
            played.append(game)
    return played


def _contest(arguments: Namespace) -> Contest:
    rules = find_game(arguments.game)
    given = dict(map(read_option, arguments.option))
    options, players = read_table(rules, given, arguments.players, "--players")
    read = read_settings({rules.name: rules}, assignments=arguments.set)
    settings = read.games[rules.name]
    budget = Budget(iterations=arguments.iterations or _ITERATIONS)
    if arguments.seconds:
        budget = Budget(arguments.seconds)
    for name in dict.fromkeys([arguments.bot, arguments.against]):
        entrant_named(name, rules, settings, budget)  # to refuse a bad name at once
        if notice := fallback_notice(rules.game, rules.bot, settings, name):
            print(notice, file=sys.stderr)
    return Contest(
        rules,
        options,
        settings,
        players,
        arguments.bot,
        arguments.against,
        budget,
        arguments.record,
    )


def read_option(assignment: str) -> tuple[str, Any]:
    key, equals, text = assignment.partition("=")
    if not equals:
        raise Refusal("invalid", f"--option {key} needs a value, as in {key}=VALUE")
    try:
        return key, codec.parse(text)
    except Refusal:
        return key, text
