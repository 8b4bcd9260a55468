"""Who answers, who judges, and what follows each move, timeout and departure."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice, permutations
from typing import Any

from gameserv import (
    Began,
    Context,
    Game,
    Left,
    Map,
    Random,
    Refusal,
    Rematch,
    Setup,
    Start,
    Timeout,
    evolve,
)
from gameserv.games.cardsity import model as m
from gameserv.games.cardsity import piles
from gameserv.games.cardsity.model import Phase, State

# One more than a client is shown, so that it learns that the list was cut.
_MOST_OFFERED = 101
_MAY_END_THE_WAIT = (m.Answered, m.Revealed, m.Departed)


class Cardsity(Game[State]):
    """Fill in the blanks with your silliest cards, and win over the judge."""

    title = "Cardsity"
    setup = Setup(
        players=m.MOST_PLAYERS,
        min_players=m.FEWEST_PLAYERS,
        start=Start.BY_HOST,
        rematch=Rematch.BY_HOST,
    )
    classic = "gameserv.games.cardsity.classic.wire:CardsityWire"
    prepare = "gameserv.games.cardsity.decks.library:supply_for"
    port = 9012

    Options = m.Options
    Settings = m.Settings
    View = m.View
    commands = (m.Play, m.Joker, m.Pick)
    hears = (Began, Left)
    events = (
        m.Reshuffled,
        m.Dealt,
        m.RoundOpened,
        m.JokerWritten,
        m.Answered,
        m.Revealed,
        m.RoundWon,
        m.Departed,
        m.Finished,
    )

    def setup_for(self, options: m.Options) -> Setup:
        return evolve(self.setup, players=options.max_players)

    def start(self, options: m.Supply, seats: tuple[int, ...], random: Random) -> State:
        prompts, pile = piles.first_piles(options, random)
        return State(
            options.options,
            seats,
            prompts,
            pile,
            hands=Map((player, ()) for player in seats),
            jokers=Map((player, options.options.jokers) for player in seats),
            points=Map((player, 0) for player in seats),
        )

    def legal(self, state: State, player: int) -> Iterable[m.Play | m.Pick]:
        if state.phase is Phase.JUDGING and player == state.czar:
            return map(m.Pick, state.answers)
        if state.phase is not Phase.ANSWERING or player not in _awaited(state):
            return ()
        hand, blanks = state.hands[player], _prompt(state).blanks
        different = tuple(dict.fromkeys(hand))
        if len(different) < blanks:
            return [m.Play(hand[:blanks])]
        return map(m.Play, islice(permutations(different, blanks), _MOST_OFFERED))

    def deadline(self, state: State) -> float | None:
        return state.due

    def result(self, state: State) -> Iterable[int] | None:
        if state.phase is not Phase.OVER:
            return None
        return () if state.winner is None else (state.winner,)

    def decide(
        self, state: State, player: int | None, command: Any, context: Context
    ) -> Iterator[object]:
        events = list(_first_events(state, player, command, context))
        while events:
            yield from events
            if not isinstance(events[-1], _MAY_END_THE_WAIT):
                return
            for event in events:
                state = self.evolve(state, event)
            events = _unawaited(state, context)

    def evolve(self, state: State, event: Any) -> State:
        match event:
            case m.Answered(player, cards):
                hand = piles.without(state.hands[player], cards)
                return evolve(
                    state,
                    hands=state.hands.set(player, hand),
                    played=state.played.set(player, cards),
                )
            case m.Reshuffled(pile):
                return evolve(state, pile=pile, drawn=piles.without(state.drawn, pile))
            case m.Dealt(hands):
                return _dealt(state, hands)
            case m.RoundOpened(czar, prompt, due):
                return evolve(
                    _cleared(state, Phase.ANSWERING, due),
                    round=state.round + 1,
                    czar=czar,
                    prompt=prompt,
                    prompts=state.prompts[1:],
                )
            case m.JokerWritten(player, text, place):
                pile = state.pile
                return evolve(
                    state,
                    hands=state.hands.set(player, (*state.hands[player], text)),
                    jokers=state.jokers.set(player, state.jokers[player] - 1),
                    pile=pile
                    if place is None
                    else (*pile[:place], text, *pile[place:]),
                )
            case m.Revealed(answers, authors, due):
                return evolve(
                    state,
                    phase=Phase.JUDGING,
                    due=due,
                    answers=Map(enumerate(answers)),
                    authors=Map(enumerate(authors)),
                )
            case m.RoundWon(win, due):
                total = state.points[win.player] + win.points
                return evolve(
                    state,
                    phase=Phase.PAUSE,
                    due=due,
                    points=state.points.set(win.player, total),
                    history=(*state.history, win),
                )
            case m.Departed(player, withdraws):
                return evolve(
                    _withdrawn(state, player) if withdraws else state,
                    seats=tuple(seat for seat in state.seats if seat != player),
                    hands=state.hands.without(player),
                    jokers=state.jokers.without(player),
                )
            case m.Finished(winner):
                state = _cleared(state, Phase.OVER, None)
                return evolve(state, czar=None, prompt=None, winner=winner)
        raise TypeError(event)

    def view(self, state: State, player: int | None) -> m.View:
        picked = state.phase is Phase.PAUSE
        return m.View(
            state.phase,
            state.round,
            state.czar,
            state.prompt,
            tuple(m.Score(seat, state.points[seat]) for seat in state.seats),
            tuple(seat for seat in state.seats if seat in state.played),
            tuple(
                m.Answer(id, cards, state.authors[id] if picked else None)
                for id, cards in state.answers.items()
            ),
            state.history[-1].player if picked else None,
            state.history,
            state.winner,
            None if player is None else self.own_view(state, player),
        )

    def own_view(self, state: State, player: int) -> m.Mine:
        return m.Mine(
            state.hands.get(player, ()),
            state.played.get(player),
            state.jokers.get(player, 0),
        )


def _first_events(
    state: State, player: int | None, command: Any, context: Context
) -> Iterable[object]:
    """What a command does by itself."""
    if isinstance(command, Began):
        return _open_round(state, context)
    if isinstance(command, Timeout):
        return _time_out(state, context)
    if player is None:
        raise Refusal("forbidden", "Only a player may do that.")
    match command:
        case Left():
            return [m.Departed(player, withdraws=state.phase is not Phase.PAUSE)]
        case m.Play(cards):
            return [_play(state, player, cards)]
        case m.Joker(text):
            return [_write(state, player, text, context.random)]
    if state.phase is not Phase.JUDGING:
        raise Refusal("not_judging", "There are no answers to judge now.")
    if player != state.czar:
        raise Refusal("not_czar", "Only the czar picks the winner.")
    if command.answer not in state.answers:
        raise Refusal("no_such_answer", "That answer is not on the table.")
    return [_win(state, command.answer, context)]


def _unawaited(state: State, context: Context) -> list[object]:
    """What happens at once, because nobody who could hold it up is left."""
    if state.phase is Phase.OVER:
        return []
    if state.phase is Phase.PAUSE:
        return [] if state.seats else [_finish(state)]
    awaited = _awaited(state)
    if not awaited and not state.played:
        return [_finish(state)]
    if state.phase is Phase.JUDGING:
        return [] if state.czar in state.seats else [_random_win(state, context)]
    if awaited:
        return []
    authors = piles.shuffled(list(state.played), context.random)
    answers = tuple(state.played[author] for author in authors)
    return [m.Revealed(answers, authors, context.now + state.options.pick_seconds)]


def _time_out(state: State, context: Context) -> Iterable[object]:
    if state.phase is Phase.ANSWERING:
        draw, blanks = context.random.sample, _prompt(state).blanks
        return [
            m.Answered(player, tuple(draw(state.hands[player], blanks)), late=True)
            for player in _awaited(state)
        ]
    if state.phase is Phase.JUDGING:
        return [_random_win(state, context)]
    if (
        len(state.seats) < m.FEWEST_PLAYERS
        or state.round >= state.options.max_rounds
        or any(state.points[seat] >= state.options.max_points for seat in state.seats)
    ):
        return [_finish(state)]
    return _open_round(state, context)


def _open_round(state: State, context: Context) -> Iterator[object]:
    czar, prompt = _next_czar(state, context.random), state.prompts[0]
    first = 0 if state.round else m.HAND_SIZE
    counts = {seat: first + prompt.blanks * (seat != czar) for seat in state.seats}
    yield from piles.deal(state, counts, context.random)
    yield m.RoundOpened(czar, prompt, context.now + state.options.pick_seconds)


def _next_czar(state: State, random: Random) -> int:
    if state.options.winner_becomes_czar and state.history:
        winner = state.history[-1].player
        if winner in state.seats:
            return winner
    return random.choice([seat for seat in state.seats if seat != state.czar])


def _play(state: State, player: int, cards: m.Cards) -> m.Answered:
    if state.phase is not Phase.ANSWERING:
        raise Refusal("not_answering", "The time to answer is over.")
    if player == state.czar:
        raise Refusal("czar_does_not_play", "The czar judges and does not answer.")
    if player in state.played:
        raise Refusal("already_played", "You have answered already.")
    if len(cards) != (blanks := _prompt(state).blanks):
        needed = "one card" if blanks == 1 else f"{blanks} cards"
        raise Refusal("wrong_count", f"This prompt takes {needed}.")
    hand = state.hands[player]
    if any(cards.count(card) > hand.count(card) for card in cards):
        raise Refusal("not_in_hand", "You can only play cards from your hand.")
    return m.Answered(player, cards)


def _write(state: State, player: int, text: str, random: Random) -> m.JokerWritten:
    if not state.jokers[player]:
        raise Refusal("no_jokers", "You have no joker left.")
    if text.splitlines() != [text]:
        raise Refusal("bad_joker", "A card has no line break.")
    joins = state.options.jokers_to_deck and text not in state.pile + state.drawn
    place = random.randint(0, len(state.pile)) if joins else None
    return m.JokerWritten(player, text, place)


def _random_win(state: State, context: Context) -> m.RoundWon:
    return _win(state, context.random.choice(list(state.answers)), context)


def _win(state: State, answer: int, context: Context) -> m.RoundWon:
    prompt = _prompt(state)
    win = m.Win(state.authors[answer], prompt, state.answers[answer], prompt.blanks)
    return m.RoundWon(win, context.now + context.settings.pause_seconds)


def _finish(state: State) -> m.Finished:
    # Of equals, `max` keeps the first: the earliest seat.
    return m.Finished(max(state.seats, key=state.points.__getitem__, default=None))


def _awaited(state: State) -> list[int]:
    return [s for s in state.seats if s != state.czar and s not in state.played]


def _prompt(state: State) -> m.Prompt:
    assert state.prompt is not None
    return state.prompt


def _dealt(state: State, dealt: Map[int, m.Cards]) -> State:
    hands = state.hands
    for player, cards in dealt.items():
        hands = hands.set(player, hands[player] + cards)
    taken = {card for cards in dealt.values() for card in cards}
    return evolve(
        state,
        hands=hands,
        pile=tuple(filterfalse(taken.__contains__, state.pile)),
        drawn=state.drawn + tuple(filter(taken.__contains__, state.pile)),
    )


def _withdrawn(state: State, player: int) -> State:
    authors = Map((id, who) for id, who in state.authors.items() if who != player)
    return evolve(
        state,
        played=state.played.without(player),
        answers=Map((id, state.answers[id]) for id in authors),
        authors=authors,
    )


def _cleared(state: State, phase: Phase, due: float | None) -> State:
    return evolve(
        state, phase=phase, due=due, played=Map(), answers=Map(), authors=Map()
    )
