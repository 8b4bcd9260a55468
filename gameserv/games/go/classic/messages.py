"""What the classic wire sends."""

from typing import Any

from gameserv.classic import Change, codec, events
from gameserv.games.go import model as m
from gameserv.games.go.model import PASS


def initial_state(state: m.State) -> bytes:
    position = state.position
    return codec.encode(
        {"type": "initial state", "board": position.colours, "team": position.turn}
    )


def confirmation(move: int, accepted: bool) -> bytes:
    return codec.encode({"type": "move confirmed", "move": move, "accepted": accepted})


def pushes(change: Change) -> list[bytes]:
    """What every connection is told of a change."""
    ended: dict[str, Any] = {}
    stones_vanished = False
    for event in change.events:
        match event:
            case m.StonePlayed(team, point, captured):
                ended = {"type": "round ended", "move": point, "team": team}
                stones_vanished = bool(captured)
            case m.Passed(team):
                ended = {"type": "round ended", "move": PASS, "team": team}
            case m.Scored(score):
                ended["result"] = score
            case events.MatchStarted():
                stones_vanished = True
    messages = [codec.encode(ended)] if ended else []
    return (
        [*messages, initial_state(change.after.state)] if stones_vanished else messages
    )
