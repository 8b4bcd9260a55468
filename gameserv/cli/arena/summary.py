"""What the arena reports about its games: as one JSON object, or as text."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, median
from typing import Any

from gameserv.cli.arena.contest import Contest, Outcome, Played
from gameserv.cli.arena.rates import interval
from gameserv.engine.encoding import codec


def summary_of(contest: Contest, games: Sequence[Played]) -> dict[str, Any]:
    seats, budget = range(contest.players), contest.budget
    lengths = [game.moves for game in games]
    outcomes = [game.outcome for game in games]
    scores = [
        (seat, seat in game.contender_seats, score)
        for game in games
        for seat, score in game.scores.items()
    ]
    return {
        "game": contest.rules.name,
        "options": codec.parse(codec.encode(contest.options)),
        "players": contest.players,
        "bot": contest.contender,
        "against": contest.rival,
        "budget": {"iterations": budget.iterations}
        if budget.iterations
        else {"seconds": budget.seconds},
        "seed": games[0].seed,
        "games": len(games),
        **{outcome.value: outcomes.count(outcome) for outcome in Outcome},
        "win_interval": interval(outcomes.count(Outcome.WON), len(games)),
        "wins_by_seat": [
            sum(seat in game.winning_seats for game in games) for seat in seats
        ],
        "moves": {"min": min(lengths), "median": median(lengths), "max": max(lengths)},
        "mean_score": {
            "bot": _mean(score for _, own, score in scores if own),
            "against": _mean(score for _, own, score in scores if not own),
        },
        "mean_score_by_seat": [
            _mean(score for each, _, score in scores if each == seat) for seat in seats
        ],
        "faults": sum(len(game.faults) for game in games),
    }


def in_lines(summary: dict[str, Any]) -> Iterator[str]:
    games, first = summary["games"], summary["seed"]
    yield (
        "{game}, {players} players: {bot} against {against}, ".format(**summary)
        + f"seeds {first} to {first + games - 1}"
    )
    for outcome in Outcome:
        yield f"{outcome.value:5} {_rate(summary[outcome.value], games)}"
    yield "wins by seat:"
    by_seat = zip(summary["wins_by_seat"], summary["mean_score_by_seat"], strict=True)
    for seat, (wins, score) in enumerate(by_seat):
        scored = "" if score is None else f", mean score {score:.1f}"
        yield f"{seat:5} {_rate(wins, games)}{scored}"
    if None not in summary["mean_score"].values():
        yield "mean score: {bot:.1f} against {against:.1f}".format(
            **summary["mean_score"]
        )
    yield "moves in a game: median {median:g}, from {min} to {max}".format(
        **summary["moves"]
    )
    ((unit, amount),) = summary["budget"].items()
    yield f"budget for a move: {amount:g} {unit}"


def _rate(count: int, games: int) -> str:
    low, high = interval(count, games)
    return f"{count:5} {count / games:7.1%}  (95% interval {low:.1%} to {high:.1%})"


def _mean(scores: Iterable[float]) -> float | None:
    listed = list(scores)
    return fmean(listed) if listed else None
