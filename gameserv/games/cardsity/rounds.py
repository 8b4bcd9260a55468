"""What comes next: who judges, what a timeout does, and when a game pauses or ends."""

from gameserv import Context, Reason, evolve
from gameserv.games.cardsity import effects, piles
from gameserv.games.cardsity import model as m
from gameserv.games.cardsity.model import Phase, State

_FEWEST_PRESENT = 2
"""A czar, and somebody to judge. The clock answers for those who are away."""


def open_round(state: State, context: Context) -> list[object]:
    czar, prompt = _next_czar(state, context), state.prompts[0]
    counts = {
        player: _cards_owed(state, player, prompt.blanks * (player != czar))
        for player in state.everybody
    }
    due = context.now + state.options.pick_seconds
    return [
        *piles.deal(state, counts, context.random),
        m.RoundOpened(czar, prompt, due, (*state.czars, czar)),
    ]


def time_out(state: State, context: Context) -> list[object]:
    if state.phase is Phase.ANSWERING:
        draw = context.random.sample
        return [
            m.Answered(player, tuple(draw(state.hands[player], state.blanks)), True)
            for player in state.awaited
        ]
    if state.phase is Phase.JUDGING:
        return [_win_by_chance(state, context)]
    if state.phase is Phase.WAITING or state.is_decided:
        return [finish(state)]
    if _has_enough_players(state, context):
        return open_round(state, context)
    return [_suspend(context) if state.options.wait_for_players else finish(state)]


def without_waiting(state: State, context: Context) -> list[object]:
    """What happens at once, because nobody who could hold it up is left."""
    if state.phase is Phase.OVER:
        return []
    if not state.everybody:
        return [finish(state)]
    if state.phase is Phase.PAUSE:
        return []
    if state.phase is Phase.WAITING:
        return open_round(state, context) if _has_enough_players(state, context) else []
    if state.options.wait_for_players and len(state.seats) < m.FEWEST_PLAYERS:
        return [_suspend(context)]
    if not state.awaited and not state.played:
        goes_on = _has_enough_players(state, context)
        return [_suspend(context) if goes_on else finish(state)]
    if state.phase is Phase.JUDGING:
        return [] if state.czar in state.seats else [_win_by_chance(state, context)]
    if state.awaited:
        return []
    authors = piles.shuffled(list(state.played), context.random)
    answers = tuple(state.played[author] for author in authors)
    return [m.Revealed(answers, authors, context.now + state.options.pick_seconds)]


def win(
    state: State, answer: int, context: Context, by_chance: bool = False
) -> m.RoundWon:
    assert state.prompt is not None
    author, cards = state.authors[answer], state.answers[answer]
    won = m.Win(author, state.prompt, cards, state.blanks, by_chance)
    event = m.RoundWon(won, context.now + context.settings.pause_seconds)
    state = effects.after(state, event)
    if state.is_decided and not state.short_by_removal:
        return evolve(event, leaders=state.with_most_points)
    return event


def finish(state: State) -> m.Finished:
    leaders = state.leaders or state.with_most_points
    if state.short_by_removal and not state.leaders:
        reason = Reason.ABORTED
    elif state.phase is Phase.PAUSE and state.is_decided:
        reason = Reason.PLAYED
    else:
        reason = Reason.ABANDONED
    return m.Finished(next(iter(leaders), None), leaders[1:], reason)


def _win_by_chance(state: State, context: Context) -> m.RoundWon:
    return win(state, context.random.choice(list(state.answers)), context, True)


def _suspend(context: Context) -> m.Suspended:
    return m.Suspended(context.now + m.WAIT_SECONDS)


def _has_enough_players(state: State, context: Context) -> bool:
    deserted = len(_present(state, context)) < _FEWEST_PRESENT
    return len(state.everybody) >= m.FEWEST_PLAYERS and not (
        deserted and state.options.wait_for_players
    )


def _present(state: State, context: Context) -> list[int]:
    return [player for player in state.everybody if player not in context.away]


def _next_czar(state: State, context: Context) -> int:
    """Whoever has gone longest without judging, and is not away."""
    present = _present(state, context)
    able = present if len(present) >= _FEWEST_PRESENT else state.everybody
    if state.options.winner_becomes_czar and state.history:
        winner = state.history[-1].player
        if winner in able:
            return winner
    # A game that version 0.1 began may know only its current czar.
    czars = state.czars or (state.czar,)
    last_judged = {czar: number for number, czar in enumerate(czars)}
    if new := [player for player in able if player not in last_judged]:
        return context.random.choice(new)
    return min(able, key=last_judged.__getitem__)


def _cards_owed(state: State, player: int, to_play: int) -> int:
    """A written card replaces none, so it makes the hand larger for good."""
    written: int = state.options.jokers - state.jokers.get(player, state.options.jokers)
    held = len(state.hands.get(player, ()))
    return max(m.HAND_SIZE + written + to_play - held, 0)
