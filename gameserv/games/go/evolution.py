"""How each event changes the state."""

from gameserv import Map, Reason, evolve
from gameserv.games.go import model as m
from gameserv.games.go.board import Position
from gameserv.games.go.model import NOBODY, PASS, State


def apply(state: State, event: object) -> State:
    match event:
        case m.Voted(player, choice):
            return evolve(state, votes=state.votes.set(player, choice))
        case m.TeamJoined(player, team):
            sizes = state.team_sizes.plus(team, 1)
            return evolve(state, teams=state.teams.set(player, team), team_sizes=sizes)
        case m.VoterLeft(player):
            return _without(state, player)
        case m.TurnoutSet(voters):
            return evolve(state, turnout=voters)
        case m.ClockSet(clock, due):
            return evolve(state, clock=clock, due=due)
        case m.StonePlayed(team, point, captured, tally):
            if captured:
                state = evolve(state, captures=state.captures.plus(team, len(captured)))
            if state.options.is_japanese and not state.markings_left:
                state = evolve(state, refunds=state.refunds.plus(team, 1))
            position = state.position.placed(point, captured)
            return _next_turn(state, position, m.LastMove(team, point, captured), tally)
        case m.Passed(team, tally):
            return _next_turn(
                state, state.position.passed(), m.LastMove(team, PASS), tally
            )
        case m.TimeSet(time):
            return evolve(state, time=time)
        case m.CountingBegan():
            return evolve(state, marking=m.Marking())
        case m.DeadProposed(dead):
            marking = m.Marking(counting=False, dead=dead or (), proposal=dead)
            return evolve(state, marking=marking)
        case m.DeadMarked(dead) if state.marking:
            changes = state.marking.changes + 1
            marking = evolve(state.marking, dead=dead, changes=changes, accepted=())
            return evolve(state, marking=marking)
        case m.Accepted(team) if state.marking:
            accepted = (*state.marking.accepted, team)
            return evolve(state, marking=evolve(state.marking, accepted=accepted))
        case m.Resumed(turn):
            if turn is not None:
                state = evolve(state, position=evolve(state.position, turn=turn))
            # Without a last move, it takes two new passes to stop again.
            state = evolve(state, marking=None, last=None, clock=None, due=None)
            return evolve(state, resumptions=state.resumptions + 1)
        case m.Scored(score, owners):
            state = evolve(state, clock=None, due=None)
            return evolve(state, score=score, owners=owners, winner=score.winner)
        case m.Resigned(team, reason):
            return evolve(state, winner=-team, ending=reason, votes=Map(), marking=None)
        case m.Aborted():
            return evolve(
                state, winner=NOBODY, ending=Reason.ABORTED, votes=Map(), marking=None
            )
        case m.ReviewSet(review):
            return evolve(state, review=review)
        case m.Dated():
            return state
    raise TypeError(event)


def _without(state: State, player: int) -> State:
    if (team := state.teams.get(player)) is not None:
        sizes = state.team_sizes.plus(team, -1)
        state = evolve(state, teams=state.teams.without(player), team_sizes=sizes)
    return evolve(state, votes=state.votes.without(player))


def _next_turn(
    state: State, position: Position, last: m.LastMove, tally: m.Tally | None
) -> State:
    line = " ".join(map(str, (last.team, last.move, *last.captured)))
    return evolve(
        state,
        position=position,
        last=last,
        tally=tally,
        moves=state.moves + 1,
        record=None if state.record is None else f"{state.record}{line}\n",
        votes=Map(),
        turnout=0,
        clock=None,
        due=None,
    )
