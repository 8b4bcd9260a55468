"""How each event changes the state. Events carry decisions that are already made."""

from typing import Any

from gameserv import Map, evolve
from gameserv.games.bela import model as m
from gameserv.games.bela.cards import Cards, in_order


def recorded(state: m.State, event: Any) -> m.State:
    match event:
        case m.PhaseSet(phase, turn, due):
            return evolve(state, phase=phase, turn=turn, due=due)
        case m.TrickGathered():
            return _gathered(state)
        case m.Written(row, winners):
            return evolve(_gathered(state), sheet=(*state.sheet, row), winners=winners)
        case m.Scored(row, summary):
            deal, review = evolve(state.deal, outcome=row), _review_of(state)
            return evolve(
                state, deal=deal, summary=summary, review=review, reviewers=()
            )
        case m.Abandoned(player, winners):
            return evolve(state, quitter=player, winners=winners)
        case m.LastDealCalled():
            options = evolve(
                state.options, deals=min(len(state.sheet) + 1, m.MOST_DEALS)
            )
            return evolve(state, options=options)
        case m.ReviewOpened(player):
            return evolve(state, reviewers=(*state.reviewers, player))
        case m.Advised(advice) if state.review:
            return evolve(state, review=evolve(state.review, advice=advice))
    return evolve(state, deal=_deal_after(state, event))


def _deal_after(state: m.State, event: Any) -> m.Deal:
    deal = state.deal
    match event:  # the commonest first
        case m.CardPlayed(player, card):
            trick = m.Trick((*deal.trick.cards, m.Played(player, card)))
            hands = _without(deal.hands, player, (card,))
            return evolve(deal, hands=hands, trick=trick)
        case m.TrickWon(winner, points):
            return evolve(deal, trick=m.Trick(deal.trick.cards, winner, points))
        case m.Dealt(fresh):
            return fresh
        case m.Passed(player):
            return evolve(_uncovered(deal, player), passed=(*deal.passed, player))
        case m.TrumpCalled(caller, suit):
            for player in state.seats:
                deal = _uncovered(deal, player)
            hands = _with(deal.hands, caller, deal.talon)
            return evolve(deal, hands=hands, talon=(), trump=suit, caller=caller)
        case m.Discarded(player, cards):
            hands = _without(deal.hands, player, cards)
            return evolve(deal, hands=hands, discards=cards)
        case m.Submitted(player, cards):
            return evolve(deal, submitted=_with(deal.submitted, player, cards))
        case m.Announced(player, points):
            return evolve(deal, announced=deal.announced.set(player, points))
        case m.Shown(declarations, by_side):
            return evolve(deal, shown=declarations, declared=by_side)
        case m.BelaCalled(player, points):
            declared = _plus(deal.declared, state.side_of(player), points)
            return evolve(deal, bela=player, declared=declared)
    raise TypeError(event)


def _gathered(state: m.State) -> m.State:
    deal, trick = state.deal, state.deal.trick
    if trick.winner is None:  # a belot or a bela has ended the deal
        return state
    side = state.side_of(trick.winner)
    deal = evolve(
        deal,
        trick=m.Trick(),
        taken=_plus(deal.taken, side, trick.points),
        tricks=_plus(deal.tricks, side, 1),
        gathered=None if deal.gathered is None else (*deal.gathered, trick),
    )
    return evolve(state, deal=deal, last_trick=trick)


def _review_of(state: m.State) -> m.Review | None:
    deal = state.deal
    if deal.gathered is None or deal.caller is None or deal.trump is None:
        return None
    tricks = (*deal.gathered, deal.trick) if deal.trick.cards else deal.gathered
    hands = {player: list(hand) for player, hand in deal.hands.items()}
    hands[deal.caller] += deal.discards
    for trick in tricks:
        for played in trick.cards:
            hands[played.player].append(played.card)
    opened = m.OpenDeal(
        number=len(state.sheet) + 1,
        dealer=deal.dealer,
        opening=deal.opening,
        hands=Map((player, in_order(hand)) for player, hand in hands.items()),
        passed=deal.passed,
        caller=deal.caller,
        trump=deal.trump,
        discards=deal.discards,
        submitted=deal.submitted,
        bela=deal.bela,
        tricks=tricks,
    )
    return m.Review(opened)


def _uncovered(deal: m.Deal, player: int) -> m.Deal:
    if player not in deal.covered:
        return deal
    if deal.gathered is not None:
        deal = evolve(deal, opening=deal.opening.set(player, deal.hands[player]))
    hands = _with(deal.hands, player, deal.covered[player])
    return evolve(deal, hands=hands, covered=deal.covered.without(player))


def _with(piles: Map[int, Cards], player: int, cards: Cards) -> Map[int, Cards]:
    return piles.set(player, in_order({*piles.get(player, ()), *cards}))


def _without(piles: Map[int, Cards], player: int, cards: Cards) -> Map[int, Cards]:
    return piles.set(player, tuple(card for card in piles[player] if card not in cards))


def _plus(numbers: tuple[int, ...], side: int, more: int) -> tuple[int, ...]:
    return tuple(number + more * (each == side) for each, number in enumerate(numbers))
