"""A game as an SGF record, made from a room's stored events."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from string import ascii_lowercase
from typing import Any

from gameserv import Reason
from gameserv.classic import events
from gameserv.games.go import model as m
from gameserv.games.go.board import BLACK, WHITE, handicap_points
from gameserv.games.go.clocks import clock_for, periods_left

_LETTERS = {BLACK: "B", WHITE: "W"}
_MOST_NAMED = 4


def write(game: Sequence[Any], names: Mapping[int, str], scored: m.State | None) -> str:
    """`game` has a match's events. `scored` is its state before the count, if any."""
    state: m.State = game[0].state
    size, teams = state.options.size, dict(state.teams)
    root = _rules_of(state.options)
    moves: list[str] = []
    for event in game:
        match event:
            case m.Dated(unix_time):
                root["DT"] = datetime.fromtimestamp(unix_time, UTC).date()
            case m.TeamJoined(player, team):
                teams[player] = team
            case m.StonePlayed(team, point):
                moves.append(f";{_LETTERS[team]}[{_place(point, size)}]")
            case m.Passed(team):
                moves.append(f";{_LETTERS[team]}[]")
            case m.TimeSet(time) if moves and "L[" not in moves[-1]:
                mover = BLACK if moves[-1].startswith(";B") else WHITE
                moves[-1] += _time_left(mover, time.remaining[mover], state.options)
            case events.Undone():
                del moves[event.state.moves :]
            case m.Scored(score, owners):
                root["RE"] = _margin(score)
                if scored and state.options.duel:
                    moves[-1] += _territories(scored, owners)
            case m.Resigned(team, reason):
                root["RE"] = (
                    f"{_LETTERS[-team]}+{'T' if reason is Reason.TIMEOUT else 'R'}"
                )
            case m.Aborted():
                root["RE"] = "Void"
    for team, letter in _LETTERS.items():
        members = [names[p] for p in teams if teams[p] == team and p in names]
        if 0 < len(members) <= _MOST_NAMED:
            root[f"P{letter}"] = re.sub(r"[\\\]]", r"\\\g<0>", ", ".join(members))
    properties = "".join(f"{key}[{value}]" for key, value in root.items())
    return "\n".join([f"(;{properties}", *moves, ")\n"])


def _rules_of(options: m.Options) -> dict[str, object]:
    size = options.size
    root = {"FF": 4, "GM": 1, "CA": "UTF-8", "SZ": size}
    root["RU"] = "Japanese" if options.is_japanese else "Chinese"
    root["KM"] = _real(options.komi_in_force)
    if stones := options.handicap_stones:
        root["HA"] = stones
        root["AB"] = _places(handicap_points(size, stones), size)
    if byoyomi := options.byoyomi:
        root["TM"] = _real(options.clock_seconds or 0)
        root["OT"] = f"{byoyomi.periods}x{byoyomi.seconds} byo-yomi"
    elif (time := clock_for(options)) is not None:
        root["TM"] = _real(time.remaining[BLACK])
        if time.increment:
            root["OT"] = (
                f"{_real(time.increment)} {'simple' if time.cap else 'fischer'}"
            )
    return root


def _time_left(colour: int, seconds: float, options: m.Options) -> str:
    letter, byoyomi = _LETTERS[colour], options.byoyomi
    if byoyomi and (periods := periods_left(seconds, byoyomi)) is not None:
        return f"{letter}L[{byoyomi.seconds}]O{letter}[{periods}]"
    return f"{letter}L[{_real(seconds - (byoyomi.total if byoyomi else 0))}]"


def _territories(state: m.State, owners: Sequence[int]) -> str:
    """Under Chinese rules a colour's own stones count too."""
    position, text = state.position, ""
    for team, letter in _LETTERS.items():
        points = [point for point, owner in enumerate(owners) if owner == team]
        if state.options.is_japanese:
            points = [point for point in points if position.colours[point] != team]
        if points:
            text += f"T{letter}[{_places(points, position.size)}]"
    return text


def _margin(score: m.Score) -> str:
    if score.winner == m.NOBODY:
        return "0"
    return f"{_LETTERS[score.winner]}+{_real(abs(score.black - score.white))}"


def _place(point: int, size: int) -> str:
    row, column = divmod(point, size)
    return ascii_lowercase[column] + ascii_lowercase[row]


def _places(points: Iterable[int], size: int) -> str:
    return "][".join(_place(point, size) for point in points)


def _real(number: float) -> str:
    """SGF has no exponents."""
    return f"{number:.1f}".removesuffix(".0")
