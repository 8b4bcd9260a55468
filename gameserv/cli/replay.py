"""`gameserv replay`: an exported room, played again by the installed rules."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attrs import frozen

from gameserv.cli import installed_game, say
from gameserv.cli.find_game import find_game
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Move
from gameserv.engine.contract.result import Reason, Standing
from gameserv.engine.encoding import codec, records
from gameserv.engine.encoding.wording import as_json, in_words
from gameserv.engine.errors import CannotStart, Refusal
from gameserv.engine.room import allowed, events
from gameserv.engine.room.roster import Leaver
from gameserv.engine.room.state import RoomState
from gameserv.ops.text import text_of


@frozen
class _Line:
    room: str
    game: str
    seq: int
    version: int
    at: float
    events: tuple[dict[str, Any], ...]
    base: dict[str, Any] | None = None
    """In the first line of a trimmed room: the state that it goes on from."""
    turn: bool = False
    undo: int | None = None
    movers: tuple[int, ...] = ()
    format: int = 0


def add_to(parser: ArgumentParser) -> None:
    """print the game in a file that `export` wrote"""
    parser.add_argument("file", metavar="FILE", help="or - for standard input")
    parser.add_argument(
        "--player",
        type=int,
        metavar="NUMBER",
        help="also print what this player saw and could do after each entry",
    )
    parser.add_argument(
        "--game", metavar="PATH", help="the game's code, if it is not installed"
    )
    parser.set_defaults(run=_replay)


def _replay(arguments: Namespace) -> None:
    file = arguments.file
    data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    rules = find_game(arguments.game) if arguments.game else None
    try:
        for line in _lines(text_of(data), rules, arguments.player):
            say(line)
    except ValueError as error:
        raise Refusal("unreadable", f"{file}: {error}") from None


def _lines(text: str, rules: Rulebook | None, player: int | None) -> Iterator[str]:
    replay = None
    # Not `splitlines`, which would also break at separators in a player's text.
    for number, written in enumerate(text.split("\n"), 1):
        if not written.strip():
            continue
        try:
            line = codec.structure(codec.parse(written), _Line)
            if replay is None:
                replay = _Replay(rules or installed_game(line.game), line, player)
                yield f"{replay.rules.title}, room {line.room}"
            yield from replay.add(line)
        except (Refusal, CannotStart, ValueError) as error:
            raise ValueError(f"line {number}: {error}") from None
        except Exception as error:  # a game's own code may raise anything
            raise ValueError(f"line {number} cannot be replayed: {error!r}") from None
    if replay is None:
        raise ValueError("it is empty")
    yield from replay.ending()


class _Replay:
    def __init__(self, rules: Rulebook, first: _Line, player: int | None) -> None:
        self.rules = rules
        self._first = first
        self._player = player
        self._room_state = RoomState()
        self._names: dict[int | None, str] = {None: "nobody"}

    def add(self, line: _Line) -> Iterator[str]:
        if line.room != self._first.room:
            raise ValueError(f"it is of another room, {line.room}")
        if line.base is not None and line is self._first:
            self._room_state = records.read_snapshot(
                self.rules, codec.encode(line.base)
            )
            for player in self._room_state.meta.players:
                self._names[player.id] = f"{player.name} ({player.id})"
            yield f"Its past is trimmed up to seq {line.seq}."
            return
        if line.seq != self._room_state.seq + 1:
            raise ValueError(
                f"seq is {line.seq}, but {self._room_state.seq + 1} comes next"
            )
        change = records.read_change(
            self.rules, self._room_state, codec.fields_of(line)
        )
        when = f"{line.seq:5} {line.at - self._first.at:8.1f}s  "
        for event in change.events:
            yield when + self._describe(event)
        self._room_state = room_state = change.after
        if room_state.state is not None and room_state.meta.in_match(self._player):
            indent = " " * len(when)
            view = self.rules.game.view(room_state.state, self._player)
            yield f"{indent}  sees {as_json(view)}"
            if legal := list(allowed.legal(self.rules, room_state, self._player)):
                yield f"{indent}  may {', '.join(map(in_words, legal))}"

    def ending(self) -> Iterator[str]:
        room_state = self._room_state
        if self._player not in self._names:
            raise ValueError(f"the room never had a player {self._player}")
        yield f"The room is {room_state.meta.status.value}."
        if room_state.state is not None:
            view = self.rules.game.view(room_state.state, None)
            yield f"A spectator sees {as_json(view)}"

    def _describe(self, event: Any) -> str:
        names = self._names
        match event:
            case events.Opened(options) | events.Configured(options):
                return f"the options are {as_json(options)}"
            case events.PlayerJoined(player):
                names[player.id] = f"{player.name} ({player.id})"
                return f"{names[player.id]} joins"
            case events.PlayerLeft(player, kicked=False):
                return f"{names[player]} leaves"
            case events.PlayerLeft(player, leaver=Leaver(by=by)):
                remover = "the operator" if by is None else names[by]
                return f"{names[player]} is kicked by {remover}"
            case events.PlayerRenamed(player, name):
                before, names[player] = names[player], f"{name} ({player})"
                return f"{before} is now {names[player]}"
            case events.HostChanged(host):
                return f"{names[host]} is the host"
            case events.MatchStarted(state):
                return f"a match begins: {as_json(state)}"
            case events.MatchEnded():
                return self._describe_end(event)
            case events.AwayChanged(player, away):
                return f"{names[player]} is {'away' if away else 'back'}"
            case events.Undone(player):
                return f"{names[player]} takes back a move"
            case Move(player, command):
                return f"{names[player]}: {in_words(command)}"
        return in_words(event)

    def _describe_end(self, ended: events.MatchEnded) -> str:
        # In a trimmed room, a winner may have left before its first line.
        won = ", ".join(self._names.get(each, f"({each})") for each in ended.winners)
        how = " by forfeit" if ended.forfeit else ""
        if ended.reason is not Reason.PLAYED:
            how += f" ({ended.reason.value})"
        text = f"the match is over{how}; winners: {won or 'none'}"
        if any(standing.score is not None for standing in ended.standings):
            text += f"; standings: {', '.join(map(_place, ended.standings))}"
        return text


def _place(standing: Standing) -> str:
    score = "" if standing.score is None else f" with {standing.score:.12g}"
    return f"{standing.rank}. {standing.name} ({standing.player}){score}"
