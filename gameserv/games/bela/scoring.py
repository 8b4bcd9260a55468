"""Whose declarations count, what a deal is worth, and who has won the match."""

from gameserv import evolve
from gameserv.games.bela import model as m
from gameserv.games.bela.cards import points_of
from gameserv.games.bela.declarations import BELOT, declarations_in, strength, worth

BELA = 20
LAST_TRICK = 10
STIGLJA = 90


def showdown(state: m.State) -> m.Shown:
    """All the declarations of the callers or of their opponents: who has the best."""
    deal = state.deal
    first = state.seats.index(state.after(deal.dealer))
    made = [
        m.Declaration(player, cards, worth(cards))
        for player in state.seats[first:] + state.seats[:first]
        for cards in declarations_in(deal.submitted.get(player, ()))
    ]

    def calls(declaration: m.Declaration) -> bool:
        return state.side_of(declaration.player) == state.side_of(deal.caller)

    # Of equals `max` takes the first, which was declared first.
    best = max(made, key=lambda each: strength(each.cards), default=None)
    shown = tuple(each for each in made if best and calls(each) == calls(best))
    points = [0] * state.sides
    for each in shown:
        points[state.side_of(each.player)] += each.points
    return m.Shown(shown, tuple(points))


def belot_row(state: m.State, player: int) -> m.Row:
    side = state.side_of(player)
    points = tuple(BELOT * (each == side) for each in range(state.sides))
    return m.Row(points, state.deal.caller, state.deal.trump, belot=side)


def played_row(state: m.State) -> m.Row:
    """The outcome of a deal whose last trick is gathered."""
    deal, sides = state.deal, range(state.sides)
    callers = state.side_of(deal.caller)
    points = list(deal.points)
    points[callers] += points_of(deal.discards, deal.trump)
    row = m.Row((), deal.caller, deal.trump)
    takers = [side for side in sides if deal.tricks[side]]
    if len(takers) == 1:
        everything = sum(points) + STIGLJA
        points = [everything * (side in takers) for side in sides]
        row = evolve(row, stiglja=takers[0])
    if 2 * points[callers] <= sum(points):
        # Counted backwards, so that of equals the one before the caller gains.
        opponents = [(callers - back) % len(sides) for back in sides[1:]]
        points[max(opponents, key=points.__getitem__)] += points[callers]
        points[callers] = 0
        row = evolve(row, fell=callers)
    return evolve(row, points=tuple(points))


def winners_after(state: m.State, row: m.Row) -> tuple[int, ...]:
    """The players who win the match once `row` is written; none if it goes on."""
    totals = [a + b for a, b in zip(state.totals, row.points, strict=True)]
    side, best = row.belot, max(totals)
    if side is None and best >= state.target and totals.count(best) == 1:
        side = totals.index(best)
    return tuple(player for player in state.seats if state.side_of(player) == side)
