"""Which moves are legal, and why the others are refused."""

from functools import cache
from itertools import combinations
from typing import Any

from gameserv import Map, Refusal
from gameserv.games.bela import model as m
from gameserv.games.bela.cards import SUITS, Card, Cards, duty, playable
from gameserv.games.bela.declarations import declarable, declarations_in
from gameserv.games.bela.model import Phase

_AWAITED: dict[Phase, tuple[tuple[type, ...], str]] = {
    Phase.BIDDING: ((m.Pass, m.CallTrump), "name trumps or pass"),
    Phase.DISCARDING: ((m.Discard,), "discard two cards"),
    Phase.DECLARING: ((m.Declare,), "declare, even if it is nothing"),
    Phase.PLAYING: ((m.Play, m.CallBela), "play a card"),
}
_NONE_BARRED: Map[str, str] = Map()
_play = cache(m.Play)


def legal_moves(state: m.State, player: int) -> list[Any]:
    """The first is the one that is made for a player whose time runs out."""
    if player != state.turn:
        return []
    deal = state.deal
    hand = deal.hands[player]
    match state.phase:
        case Phase.BIDDING if player == deal.dealer:
            longest = sorted(SUITS, key=lambda s: -sum(card[0] == s for card in hand))
            return [m.CallTrump(suit) for suit in longest]
        case Phase.BIDDING:
            return [m.Pass(), *map(m.CallTrump, SUITS)]
        case Phase.DISCARDING:
            return [m.Discard(pair) for pair in combinations(hand, 2)]
        case Phase.DECLARING:
            choices = dict.fromkeys([declarable(hand), *declarations_in(hand), ()])
            return [m.Declare(cards) for cards in choices]
    cards = playable(hand, on_table(deal), deal.trump)
    belas = [m.CallBela(card) for card in cards if _makes_bela(card, hand, state)]
    return [*belas, *map(_play, cards)]


def check(state: m.State, player: int, move: Any) -> None:
    """Raise unless the move is allowed. A reason tells only what the player knows."""
    if state.turn is None:
        raise Refusal("paused", "The game is pausing; wait for your turn.")
    if player != state.turn:
        raise Refusal("not_your_turn", "It is not your turn.")
    kinds, action = _AWAITED[state.phase]
    if not isinstance(move, kinds):
        raise Refusal("wrong_phase", f"Now you must {action}.")
    deal = state.deal
    hand = deal.hands[player]
    match move:
        case m.Pass() if player == deal.dealer:
            raise Refusal("must_call", "As the dealer you must name trumps.")
        case m.Discard(cards):
            _check_held(cards, hand)
        case m.Declare(cards):
            _check_held(cards, hand)
            if strays := [card for card in cards if card not in declarable(cards)]:
                raise Refusal(
                    "false_declaration",
                    f"{strays[0]} is in no run or four of the cards that you declare.",
                )
        case m.Play(card) | m.CallBela(card):
            _check_held((card,), hand)
            if card not in (allowed := playable(hand, on_table(deal), deal.trump)):
                code, instead = duty(card, allowed, on_table(deal), deal.trump)
                raise Refusal(code, f"You cannot play {card}: {instead}.")
            if isinstance(move, m.CallBela) and not state.options.declarations:
                raise Refusal("no_bela", "This match has no declarations, so no bela.")
            if isinstance(move, m.CallBela) and not _makes_bela(card, hand, state):
                raise Refusal(
                    "no_bela", "Bela goes with the first of the trump king and queen."
                )


def barred(state: m.State, player: int | None) -> Map[str, str]:
    """The refusal code for each card that the player on turn holds but may not play."""
    if player != state.turn or state.phase is not Phase.PLAYING:
        return _NONE_BARRED
    deal = state.deal
    hand, trick = deal.hands.get(player, ()), on_table(deal)
    allowed = playable(hand, trick, deal.trump)
    return Map(
        (card, duty(card, allowed, trick, deal.trump)[0])
        for card in hand
        if card not in allowed
    )


def may_call_bela(state: m.State, player: int, card: Card) -> bool:
    hand = state.deal.hands.get(player, ())
    return _makes_bela(card, hand, state) and (
        m.CallBela(card) in legal_moves(state, player)
    )


def on_table(deal: m.Deal) -> list[Card]:
    return [played.card for played in deal.trick.cards]


def _check_held(cards: Cards, hand: Cards) -> None:
    for card in cards:
        if card not in hand:
            raise Refusal("not_held", f"You do not hold {card}.")
        if cards.count(card) > 1:
            raise Refusal("not_held", f"You hold {card} only once.")


def _makes_bela(card: Card, hand: Cards, state: m.State) -> bool:
    return (
        card[0] == state.deal.trump
        and card[1] in "KQ"
        and state.options.declarations
        and f"{card[0]}K" in hand
        and f"{card[0]}Q" in hand
    )
