"""What each player, or a spectator, may know of a match."""

from functools import lru_cache
from typing import Any

from gameserv.games.bela import model as m
from gameserv.games.bela.cards import Cards
from gameserv.games.bela.declarations import declarations_in, worth
from gameserv.games.bela.model import Phase, State
from gameserv.games.bela.moves import barred
from gameserv.games.bela.scoring import beaten, needed

_seat = lru_cache(1024)(m.Seat)
"""A seat that has not changed is the same object, which is cheap to compare."""
_last_public: tuple[State | None, Any] = None, None


def view_of(state: State, player: int | None) -> m.View:
    deal, options = state.deal, state.options
    hand, covered = hand_of(state, player)
    seats, losers, points, totals, least = _public(state)
    return m.View(
        phase=state.phase,
        target=None if options.deals else state.target,
        deals=options.deals,
        ending=options.ending,
        declarations=options.declarations,
        seats=seats,
        dealer=deal.dealer,
        turn=state.turn,
        trump=deal.trump,
        caller=deal.caller,
        hand=hand,
        covered=covered,
        discards=deal.discards if player == deal.caller else (),
        submitted=deal.submitted.get(player, ()),
        shown=deal.shown,
        beaten=losers,
        bela=deal.bela,
        trick=deal.trick,
        last_trick=state.last_trick,
        tricks=deal.tricks,
        points=points,
        outcome=deal.outcome,
        sheet=state.sheet,
        totals=totals,
        winners=state.winners,
        quitter=state.quitter,
        needed=least,
        summary=state.summary,
        declarable=_declarable(state, player),
        barred=barred(state, player),
        review=state.review if player in state.reviewers else None,
    )


def hand_of(state: State, player: int | None) -> tuple[Cards, int]:
    """The cards that the player may look at, and how many more are face down."""
    deal = state.deal
    return deal.hands.get(player, ()), len(deal.covered.get(player, ()))


def _public(state: State) -> Any:
    """What is worked out alike for all viewers, who are shown a state in a row."""
    global _last_public
    last, found = _last_public
    if last is not state:
        deal = state.deal
        found = _seats(state), beaten(deal), deal.points, state.totals, needed(deal)
        _last_public = state, found
    return found


def _declarable(state: State, player: int | None) -> tuple[m.Declaration, ...]:
    if player != state.turn or player is None or state.phase is not Phase.DECLARING:
        return ()
    found = declarations_in(state.deal.hands[player])
    return tuple(m.Declaration(player, cards, worth(cards)) for cards in found)


def _seats(state: State) -> tuple[m.Seat, ...]:
    deal, sides = state.deal, state.sides
    hand, covered, announced = deal.hands.get, deal.covered.get, deal.announced.get
    return tuple(
        [
            _seat(
                player,
                place % sides,
                len(hand(player)) + len(covered(player, ())),
                player in deal.passed,
                announced(player),
            )
            for place, player in enumerate(state.seats)
        ]
    )
