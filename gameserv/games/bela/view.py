"""What each player, or a spectator, may know of a match."""

from functools import lru_cache

from gameserv.games.bela import model as m
from gameserv.games.bela.cards import Cards
from gameserv.games.bela.declarations import declarations_in, worth
from gameserv.games.bela.model import Phase, State
from gameserv.games.bela.moves import barred
from gameserv.games.bela.scoring import beaten, needed

_seat = lru_cache(1024)(m.Seat)
"""A seat that has not changed is the same object, which is cheap to compare."""


def view_of(state: State, player: int | None) -> m.View:
    deal, options = state.deal, state.options
    hand, covered = hand_of(state, player)
    return m.View(
        phase=state.phase,
        target=None if options.deals else state.target,
        deals=options.deals,
        ending=options.ending,
        declarations=options.declarations,
        seats=_seats(state),
        dealer=deal.dealer,
        turn=state.turn,
        trump=deal.trump,
        caller=deal.caller,
        hand=hand,
        covered=covered,
        discards=deal.discards if player == deal.caller else (),
        submitted=deal.submitted.get(player, ()),
        shown=deal.shown,
        beaten=beaten(deal),
        bela=deal.bela,
        trick=deal.trick,
        last_trick=state.last_trick,
        tricks=deal.tricks,
        points=deal.points,
        outcome=deal.outcome,
        sheet=state.sheet,
        totals=state.totals,
        winners=state.winners,
        quitter=state.quitter,
        needed=needed(deal),
        summary=state.summary,
        declarable=_declarable(state, player),
        barred=barred(state, player),
        review=state.review if player in state.reviewers else None,
    )


def hand_of(state: State, player: int | None) -> tuple[Cards, int]:
    """The cards that the player may look at, and how many more are face down."""
    deal = state.deal
    return deal.hands.get(player, ()), len(deal.covered.get(player, ()))


def _declarable(state: State, player: int | None) -> tuple[m.Declaration, ...]:
    if state.phase is not Phase.DECLARING or player is None or player != state.turn:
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
