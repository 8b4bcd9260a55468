"""What everybody may see of the table, and what only one player may."""

from gameserv.games.memory import model as m
from gameserv.games.memory.colours import PALETTE


def open_cards(state: m.State) -> dict[int, int]:
    """The first cards that lie open for everybody, each with its holder."""
    if state.rush:
        return {}
    return {card: player for player, cards in state.held.items() for card in cards}


def view(state: m.State, player: int | None) -> m.View:
    holders, scored = open_cards(state), state.scored
    cards = tuple(
        m.Card(
            card,
            place.x,
            place.y,
            place.angle,
            state.faces[card] if card in scored or card in holders else None,
            holders.get(card),
            scored.get(card),
        )
        for card, place in enumerate(state.places)
    )
    return m.View(
        state.options.mode,
        state.options.card_set,
        PALETTE[: state.options.pairs],
        state.board,
        cards,
        (len(cards) - len(scored)) // 2,
        tuple(state.seats[each] for each in state.order),
        state.turn,
        _pair(state, state.last),
        state.winner,
        tuple(state.departed.values()),
        None if player is None else own_view(state, player),
    )


def own_view(state: m.State, player: int) -> m.Mine:
    held = _opened(state, state.held.get(player, ()))
    return m.Mine(held[0] if held else None, _pair(state, state.attempts.get(player)))


def _opened(state: m.State, cards: tuple[int, ...]) -> tuple[m.OpenCard, ...]:
    return tuple(m.OpenCard(card, state.faces[card]) for card in cards)


def _pair(state: m.State, attempt: m.Attempt | None) -> m.Pair | None:
    if attempt is None:
        return None
    cards = _opened(state, attempt.cards)
    return m.Pair(attempt.number, attempt.player, cards, attempt.points, attempt.combo)
