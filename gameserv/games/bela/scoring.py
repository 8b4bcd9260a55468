"""Whose declarations count, what a deal is worth, and who has won the match."""

from gameserv import Map, evolve
from gameserv.games.bela import model as m
from gameserv.games.bela.cards import points_of
from gameserv.games.bela.declarations import BELOT, declarations_in, strength, worth

DEAL_POINTS = 162
BELA = 20
LAST_TRICK = 10
STIGLJA = 90

_NONE_BEATEN: Map[int, int] = Map()


def showdown(state: m.State) -> m.Shown:
    """The declarations that count: the callers' or their opponents', by the best."""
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


def beaten(deal: m.Deal) -> Map[int, int]:
    """What each player announced whose declarations do not count."""
    if not deal.shown:
        return _NONE_BEATEN
    counted = {each.player for each in deal.shown}
    return Map((p, n) for p, n in deal.announced.items() if n and p not in counted)


def belot_row(state: m.State, player: int) -> m.Row:
    side = state.side_of(player)
    points = _only(state, side, BELOT)
    return m.Row(points, state.deal.caller, state.deal.trump, belot=side)


def ends_at_once(options: m.Options) -> bool:
    return options.ending == "at_once" and options.deals is None


def reached_row(state: m.State) -> m.Row | None:
    """The outcome of a deal that stops here, because a side has reached the target."""
    if not ends_at_once(state.options):
        return None
    deal = state.deal
    # A side with no trick could still lose its declarations to a štiglja.
    points = tuple(p * bool(t) for p, t in zip(deal.points, deal.tricks, strict=True))
    row = m.Row(points, deal.caller, deal.trump)
    winners = winners_after(state, row)
    return evolve(row, reached=state.side_of(winners[0])) if winners else None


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
        gainer = max(opponents, key=points.__getitem__)
        points[gainer] += points[callers]
        points[callers] = 0
        row = evolve(row, fell=callers, gained=gainer)
    return evolve(row, points=tuple(points))


def needed(deal: m.Deal) -> int:
    """The callers need more than half of all the points in the deal."""
    return (DEAL_POINTS + sum(deal.declared)) // 2 + 1


def scored(state: m.State, row: m.Row) -> m.Scored:
    deal, callers = state.deal, state.side_of(state.deal.caller)
    played_out = row.belot is None and row.reached is None
    discards = points_of(deal.discards, deal.trump) if played_out else 0
    bela_side = None if deal.bela is None else state.side_of(deal.bela)
    bela = _only(state, bela_side, BELA)
    summary = m.Summary(
        number=len(state.sheet) + 1,
        row=row,
        shown=deal.shown,
        taken=deal.taken,
        discarded=_only(state, callers, discards),
        declared=tuple(a - b for a, b in zip(deal.declared, bela, strict=True)),
        bela=bela,
        stiglja=_only(state, row.stiglja, STIGLJA),
        made=deal.points[callers] + discards,
        needed=needed(deal),
        beaten=beaten(deal),
    )
    return m.Scored(row, summary)


def winners_after(state: m.State, row: m.Row) -> tuple[int, ...]:
    """The players who win the match once `row` is written; none if it goes on."""
    totals = [a + b for a, b in zip(state.totals, row.points, strict=True)]
    best, deals = max(totals), state.options.deals
    sides = [side for side, total in enumerate(totals) if total == best]
    if row.belot is not None:
        sides = [row.belot]
    elif deals is not None:
        sides = sides if len(state.sheet) + 1 >= deals else []
    elif best < state.target or len(sides) > 1:
        sides = []
    return tuple(player for player in state.seats if state.side_of(player) in sides)


def is_decided(state: m.State) -> bool:
    """Whether only pauses are left before the match ends."""
    row = state.deal.outcome
    return bool(state.winners or (row and winners_after(state, row)))


def winners_without(state: m.State, quitter: int) -> tuple[int, ...]:
    """The quitter's opponents; of two who play alone, the one who leads, or both."""
    totals, lost = state.totals, state.side_of(quitter)
    rivals = [player for player in state.seats if state.side_of(player) != lost]
    best = max(totals[state.side_of(player)] for player in rivals)
    return tuple(player for player in rivals if totals[state.side_of(player)] == best)


def ranks(state: m.State) -> dict[int, int]:
    """The winners first, then by total, and last a side that quit."""
    totals = state.totals
    quit = None if state.quitter is None else state.side_of(state.quitter)
    keys = {
        player: (player not in state.winners, side == quit, -totals[side])
        for player in state.seats
        for side in [state.side_of(player)]
    }
    order = sorted(set(keys.values()))
    return {player: order.index(key) + 1 for player, key in keys.items()}


def _only(state: m.State, side: int | None, points: int) -> tuple[int, ...]:
    return tuple(points * (each == side) for each in range(state.sides))
