"""How each event changes the state."""

from itertools import filterfalse
from typing import Any

from gameserv import Map, evolve
from gameserv.games.cardsity import model as m
from gameserv.games.cardsity import piles
from gameserv.games.cardsity.model import Phase, State


def after(state: State, event: Any) -> State:
    match event:
        case m.Answered(player, cards, late, selected):
            return evolve(
                state,
                hands=state.hands.set(
                    player, piles.without(state.hands[player], cards)
                ),
                played=state.played.set(player, cards),
                late=(*state.late, player) if late and not selected else state.late,
                selected=state.selected.without(player),
            )
        case m.Selected(player, cards):
            return evolve(state, selected=state.selected.set(player, cards))
        case m.Voted(player, answer):
            return evolve(state, votes=state.votes.set(player, answer))
        case m.Reshuffled(pile):
            return evolve(state, pile=pile, drawn=piles.without(state.drawn, pile))
        case m.Dealt(hands):
            return _dealt(state, hands)
        case m.RoundOpened():
            return _opened(state, event)
        case m.JokerWritten(player, text, place):
            pile = state.pile
            return evolve(
                state,
                hands=state.hands.set(player, (*state.hands[player], text)),
                jokers=state.jokers.set(player, state.jokers[player] - 1),
                pile=pile if place is None else (*pile[:place], text, *pile[place:]),
            )
        case m.Revealed(answers, authors, due, voters):
            return evolve(
                state,
                phase=Phase.JUDGING,
                due=due,
                answers=Map(enumerate(answers)),
                authors=Map(enumerate(authors)),
                voters=voters,
            )
        case m.RoundWon(win, due, leaders, tied):
            points = state.points
            for each in win, *tied:
                points = points.set(each.player, points[each.player] + each.points)
            return evolve(
                state,
                phase=Phase.PAUSE,
                due=due,
                points=points,
                history=(*state.history, win, *tied),
                ties=state.ties + len(tied),
                leaders=leaders,
            )
        case m.Arrived(player):
            newcomers = (*state.newcomers, player)
            return evolve(
                state, newcomers=newcomers, points=state.points.set(player, 0)
            )
        case m.ConnectionNoted(player, connected):
            others = state.dropped - {player}
            return evolve(state, dropped=others if connected else others | {player})
        case m.Departed():
            return _departed(state, event)
        case m.Suspended(due):
            state = state if state.phase is Phase.PAUSE else _called_off(state)
            return _cleared(state, Phase.WAITING, due)
        case m.Finished(winner, tied, reason):
            state = _cleared(state, Phase.OVER, None)
            return evolve(state, winner=winner, tied=tied, reason=reason)
    raise TypeError(event)


def _dealt(state: State, dealt: Map[int, m.Cards]) -> State:
    hands = state.hands
    for player, cards in dealt.items():
        hands = hands.set(player, hands.get(player, ()) + cards)
    taken = {card for cards in dealt.values() for card in cards}
    return evolve(
        state,
        hands=hands,
        pile=tuple(filterfalse(taken.__contains__, state.pile)),
        drawn=state.drawn + tuple(filter(taken.__contains__, state.pile)),
    )


def _opened(state: State, event: m.RoundOpened) -> State:
    jokers = state.jokers
    for player in state.newcomers:
        jokers = jokers.set(player, state.options.jokers)
    return evolve(
        _cleared(state, Phase.ANSWERING, event.due),
        seats=state.everybody,
        newcomers=(),
        jokers=jokers,
        round=state.round + 1,
        czar=event.czar,
        czars=event.czars,
        prompt=event.prompt,
        prompts=state.prompts[1:],
        short_by_removal=False,
    )


def _departed(state: State, event: m.Departed) -> State:
    player = event.player
    if player in state.newcomers:
        state = evolve(
            state,
            newcomers=tuple(each for each in state.newcomers if each != player),
            points=state.points.without(player),
        )
    else:
        state = evolve(
            _withdrawn(state, player) if event.withdraws else state,
            seats=tuple(seat for seat in state.seats if seat != player),
            hands=state.hands.without(player),
            jokers=state.jokers.without(player),
        )
    if event.removed and len(state.seats) < m.FEWEST_PLAYERS:
        return evolve(state, short_by_removal=True)
    return state


def _withdrawn(state: State, player: int) -> State:
    """Those who voted for the player's answer get their vote back."""
    authors = Map((id, who) for id, who in state.authors.items() if who != player)
    return evolve(
        state,
        played=state.played.without(player),
        answers=Map((id, state.answers[id]) for id in authors),
        authors=authors,
        votes=Map(
            (voter, id)
            for voter, id in state.votes.items()
            if voter != player and id in authors
        ),
    )


def _called_off(state: State) -> State:
    """Answers go back to their hands, and the prompt goes under its pile."""
    assert state.prompt is not None
    hands = state.hands.items()
    return evolve(
        state,
        round=state.round - 1,
        czars=state.czars[:-1],
        prompts=(*state.prompts, state.prompt),
        hands=Map((seat, hand + state.played.get(seat, ())) for seat, hand in hands),
    )


def _cleared(state: State, phase: Phase, due: float | None) -> State:
    return evolve(
        state,
        phase=phase,
        due=due,
        czar=None,
        prompt=None,
        played=Map(),
        late=(),
        answers=Map(),
        authors=Map(),
        selected=Map(),
        voters=(),
        votes=Map(),
    )
