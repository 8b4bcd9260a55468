"""Plays a deal to its end with open hands, some thousands of times a second.

A card is one bit, and a hand is their sum. The lowest byte is the trump suit, and in
each byte a higher bit is a stronger card.
"""

from collections.abc import Iterable, Sequence
from functools import cache

from attrs import frozen

from gameserv.games.bela.cards import PACK, SUITS, Card, Suit, points_of, winning
from gameserv.games.bela.scoring import LAST_TRICK, STIGLJA

_TRUMPS = 0xFF
_SUIT_MASKS = [_TRUMPS << 8 * suit for suit in range(4)]


@cache
def bits_for(trump: Suit) -> dict[Card, int]:
    suits = sorted(SUITS, key=lambda suit: suit != trump)

    def beaten_by(card: Card) -> int:
        same_suit = (other for other in PACK if other[0] == card[0] and other != card)
        return sum(winning([card, other], trump) == card for other in same_suit)

    return {card: 1 << (8 * suits.index(card[0]) + beaten_by(card)) for card in PACK}


def mask_of(cards: Iterable[Card], trump: Suit) -> int:
    return sum(map(bits_for(trump).__getitem__, cards))


_POINTS = {bit: points_of([card], "H") for card, bit in bits_for("H").items()}
_SUIT_OF = {bit: suit for bit in _POINTS for suit in _SUIT_MASKS if bit & suit}
_BEATS = {
    bit: (suit & -2 * bit) | (_TRUMPS if suit != _TRUMPS else 0)
    for bit, suit in _SUIT_OF.items()
}


def _tiers(plain: str, trumps: str) -> list[int]:
    """Masks of ranks, in the order in which a player would part with them."""
    plain_cards = ([suit + rank for suit in "CSD"] for rank in plain)
    return [
        mask_of(cards, "H") for cards in (*plain_cards, *(["H" + r] for r in trumps))
    ]


_FOR_OPPONENTS = _tiers("789JQKXA", "78QKXA9J")
_FOR_PARTNER = _tiers("XKQJA987", "XAKQ879J")


@frozen
class Position:
    """All but the hands. Players are places at the table, in order of play."""

    caller: int
    leader: int
    trick: Sequence[int]
    points: Sequence[int]
    """Of each side so far, with declarations and the caller's discards."""
    tricks: Sequence[int]


def play_out(position: Position, hands: Sequence[int], first: int = 0) -> list[int]:
    """Each side's score for the deal. `first` is the next card, if that is decided."""
    hands, points = list(hands), list(position.points)
    tricks, players, sides = list(position.tricks), len(hands), len(points)
    leader, given = (
        position.leader,
        [*position.trick, first] if first else position.trick,
    )
    while True:
        led = best = winner = stake = 0
        for step in range(players):
            player = (leader + step) % players
            if step < len(given):
                card = given[step]
            elif step:
                to_come = players - step - 1
                card = _follow(hands, player, led, best, winner, to_come, sides)
            else:
                card = _lead(hands, player, sides, position.caller)
            hands[player] &= ~card
            stake += _POINTS[card]
            if not step:
                led, best, winner = _SUIT_OF[card], card, player
            elif card & _BEATS[best]:
                best, winner = card, player
        points[winner % sides] += stake
        tricks[winner % sides] += 1
        leader, given = winner, ()
        if not hands[leader]:
            points[winner % sides] += LAST_TRICK
            return _scores(points, tricks, position.caller % sides)


def _scores(points: list[int], tricks: Sequence[int], callers: int) -> list[int]:
    sides = len(points)
    if tricks.count(0) == sides - 1:
        points = [(sum(points) + STIGLJA) * bool(taken) for taken in tricks]
    if 2 * points[callers] <= sum(points):
        opponents = [(callers - back) % sides for back in range(1, sides)]
        points[max(opponents, key=points.__getitem__)] += points[callers]
        points[callers] = 0
    return points


def _lead(hands: Sequence[int], player: int, sides: int, caller: int) -> int:
    """Draw trumps, or cash a sure card, or reach the partner, or give little away."""
    hand, players = hands[player], len(hands)
    left, right = hands[(player + 1) % players], hands[player - 1]
    partner = hands[player - 2] if sides == 2 else 0
    reach = last_trump = 0
    for suit in _SUIT_MASKS:
        if not (own := hand & suit):
            continue
        top = _highest(own)
        threats = (left & suit or left & _TRUMPS) | (right & suit or right & _TRUMPS)
        if not threats & _BEATS[top]:
            if suit != _TRUMPS or (threats and (caller - player) % sides == 0):
                return top
            last_trump = top
        elif helps := partner & suit or partner & _TRUMPS:
            partner_takes = not threats & _BEATS[_highest(helps)]
            reach = own if partner_takes else reach
    if reach & ~_TRUMPS:
        return _first_of(reach, _FOR_PARTNER)
    if last_trump and hand <= _TRUMPS:
        return last_trump
    if reach and (caller - player) % sides == 0:
        return _first_of(reach, _FOR_OPPONENTS)
    return _first_of(hand, _FOR_OPPONENTS)


def _follow(
    hands: Sequence[int],
    player: int,
    led: int,
    best: int,
    winner: int,
    to_come: int,
    sides: int,
) -> int:
    """Take the trick cheaply, or give points to the side that will take it."""
    hand = hands[player]
    allowed = hand & led or hand & _TRUMPS or hand
    beating = allowed & _BEATS[best]
    allowed = beating or allowed
    if not allowed & (allowed - 1):
        return allowed
    threats = helps = 0
    for step in range(1, to_come + 1):
        other = hands[(player + step) % len(hands)]
        if step % sides:
            threats |= other & led or other & _TRUMPS
        else:
            helps = other & led or other & _TRUMPS
    while beating:
        card = beating & -beating
        if not threats & _BEATS[card]:
            return card
        beating ^= card
    ours = (winner - player) % sides == 0 and not threats & _BEATS[best]
    if helps & _BEATS[best]:
        ours = not threats & _BEATS[_highest(helps)]
    return _first_of(allowed, _FOR_PARTNER if ours else _FOR_OPPONENTS)


def _highest(cards: int) -> int:
    return 1 << (cards.bit_length() - 1)


def _first_of(cards: int, tiers: Sequence[int]) -> int:
    for tier in tiers:
        if found := cards & tier:
            return found & -found
    raise ValueError("no card to choose from")
