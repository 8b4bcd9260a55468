"""What comes next: who judges, what a timeout does, and when a game pauses or ends."""

from collections.abc import Sequence

from gameserv import Context, Reason, evolve
from gameserv.games.cardsity import effects, piles
from gameserv.games.cardsity import model as m
from gameserv.games.cardsity.model import Phase, State

_FEWEST_PRESENT = 2
"""A czar, and somebody to judge. The clock answers for those who are away."""


def open_round(state: State, context: Context) -> list[object]:
    czar = _next_czar(state, context) if state.options.judge is m.Judge.CZAR else None
    prompt = state.prompts[0]
    counts = {
        player: _cards_owed(state, player, prompt.blanks * (player != czar))
        for player in state.everybody
    }
    due = context.now + state.options.pick_seconds
    return [
        *piles.deal(state, counts, context.random),
        m.RoundOpened(czar, prompt, due, () if czar is None else (*state.czars, czar)),
    ]


def time_out(state: State, context: Context) -> list[object]:
    if state.phase is Phase.ANSWERING:
        return [_late_answer(state, player, context) for player in state.awaited]
    if state.phase is Phase.JUDGING:
        return _late_verdict(state, context)
    if state.phase is Phase.WAITING or state.is_decided:
        return [finish(state, context)]
    if _has_enough_players(state, context):
        return open_round(state, context)
    return [
        _suspend(context) if state.options.wait_for_players else finish(state, context)
    ]


def without_waiting(state: State, context: Context) -> list[object]:
    """What happens at once, because nobody who could hold it up is left."""
    if state.phase is Phase.OVER:
        return []
    if not state.everybody:
        return [finish(state, context)]
    if state.phase is Phase.PAUSE:
        return []
    if state.phase is Phase.WAITING:
        return open_round(state, context) if _has_enough_players(state, context) else []
    if state.options.wait_for_players and len(state.seats) < m.FEWEST_PLAYERS:
        return [_suspend(context)]
    if not state.awaited and not state.played:
        goes_on = _has_enough_players(state, context)
        return [_suspend(context) if goes_on else finish(state, context)]
    if state.phase is Phase.JUDGING:
        return [] if state.judges else [_verdict(state, context)]
    if state.awaited:
        return []
    authors = piles.shuffled(list(state.played), context.random)
    answers = tuple(state.played[author] for author in authors)
    # The classic client lets only a czar pick.
    voters = (
        s for s in state.seats if state.czar is None and not context.is_classic(s)
    )
    due = context.now + state.options.pick_seconds
    return [m.Revealed(answers, authors, due, tuple(voters))]


def pick(state: State, player: int, answer: int, context: Context) -> object:
    if state.czar is None:
        return m.Voted(player, answer)
    return _win(state, [answer], context)


def _win(
    state: State, answers: Sequence[int], context: Context, by_chance: bool = False
) -> m.RoundWon:
    assert state.prompt is not None
    won, *tied = (
        m.Win(
            state.authors[id],
            state.prompt,
            state.answers[id],
            state.blanks if _can_score(state, id, context) else 0,
            by_chance,
        )
        for id in answers
    )
    due = context.now + context.settings.pause_seconds
    event = m.RoundWon(won, due, tied=tuple(tied))
    state = effects.after(state, event)
    if state.is_decided and not state.short_by_removal:
        return evolve(event, leaders=_leaders(state, context))
    return event


def finish(state: State, context: Context) -> m.Finished:
    leaders = state.leaders or _leaders(state, context)
    if state.short_by_removal and not state.leaders:
        reason = Reason.ABORTED
    elif state.phase is Phase.PAUSE and state.is_decided:
        reason = Reason.PLAYED
    else:
        reason = Reason.ABANDONED
    return m.Finished(next(iter(leaders), None), leaders[1:], reason)


def _late_answer(state: State, player: int, context: Context) -> m.Answered:
    selected = state.selected.get(player, ())
    rest = piles.without(state.hands[player], selected)
    drawn = context.random.sample(rest, state.blanks - len(selected))
    return m.Answered(player, (*selected, *drawn), late=True, selected=not drawn)


def _late_verdict(state: State, context: Context) -> list[object]:
    """An answer that a judge has selected counts as their pick."""
    events = []
    for judge in state.judges:
        cards = state.selected.get(judge)
        if ids := [id for id in state.choices(judge) if state.answers[id] == cards]:
            events.append(pick(state, judge, context.random.choice(ids), context))
            state = effects.after(state, events[-1])
    return events if state.phase is Phase.PAUSE else [*events, _verdict(state, context)]


def _verdict(state: State, context: Context) -> m.RoundWon:
    """By the votes so far, or else by chance."""
    if state.votes:
        return _win(state, state.most_voted, context)
    scoring = [id for id in state.answers if _can_score(state, id, context)]
    answer = context.random.choice(scoring or list(state.answers))
    return _win(state, [answer], context, by_chance=True)


def _can_score(state: State, answer: int, context: Context) -> bool:
    author = state.authors[answer]
    return not (author in state.late and _is_gone(state, author, context))


def _is_gone(state: State, player: int, context: Context) -> bool:
    return player in state.dropped or player in context.away


def _leaders(state: State, context: Context) -> tuple[int, ...]:
    """If nobody has scored, those who are gone do not share the win."""
    best = state.with_most_points
    earned = tuple(
        s for s in best if state.points[s] or not _is_gone(state, s, context)
    )
    return earned or best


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
