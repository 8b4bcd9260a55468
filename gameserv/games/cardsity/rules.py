"""The game as a room sees it: its commands, views and result."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice, permutations
from typing import Any

from gameserv import (
    Began,
    Context,
    Dropped,
    Game,
    Joined,
    Left,
    Map,
    Random,
    Refusal,
    Rematch,
    Result,
    Returned,
    Setup,
    Start,
    Timeout,
    evolve,
)
from gameserv.games.cardsity import effects, piles, rounds
from gameserv.games.cardsity import model as m
from gameserv.games.cardsity.model import Phase, State

# One more than a client is shown, so that it learns that the list was cut.
_MOST_OFFERED = 101
_MAY_END_THE_WAIT = (
    m.Answered,
    m.Voted,
    m.Revealed,
    m.Arrived,
    m.Departed,
    m.Suspended,
)
_SAMPLE_JOKER = m.Joker("My own card.")
# Unicode counts Hangul fillers as letters, and the empty Braille cell as a symbol.
_INVISIBLE = "\u115f\u1160\u3164\uffa0\u2800"


class Cardsity(Game[State]):
    """Fill in the blanks with your silliest cards, and win over the judge."""

    title = "Cardsity"
    setup = Setup(
        players=m.MOST_PLAYERS,
        min_players=m.FEWEST_PLAYERS,
        start=Start.BY_HOST,
        rematch=Rematch.BY_HOST,
        skip_absent=True,
    )
    classic = "gameserv.games.cardsity.classic.wire:CardsityWire"
    prepare = "gameserv.games.cardsity.decks.library:supply_for"
    deck_format = "gameserv.games.cardsity.decks.saved:Format"
    port = 9012

    Options = m.Options
    Settings = m.Settings
    View = m.View
    commands = (m.Play, m.Joker, m.Pick, m.Select, m.Finish)
    hears = (Began, Joined, Left, Dropped, Returned)
    events = (
        m.Reshuffled,
        m.Dealt,
        m.RoundOpened,
        m.JokerWritten,
        m.Selected,
        m.Answered,
        m.Revealed,
        m.Voted,
        m.RoundWon,
        m.Arrived,
        m.ConnectionNoted,
        m.Departed,
        m.Suspended,
        m.Finished,
    )

    def setup_for(self, options: m.Options) -> Setup:
        return evolve(self.setup, players=options.max_players)

    def rates(self, options: m.Options) -> bool:
        """Nobody joins a rated match late, so a pause for players would never end."""
        return not options.wait_for_players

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
        if state.phase is Phase.JUDGING and player in state.judges:
            return map(m.Pick, state.choices(player))
        if state.phase is not Phase.ANSWERING or player not in state.awaited:
            return ()
        hand, blanks = state.hands[player], state.blanks
        different = tuple(dict.fromkeys(hand))
        if len(different) < blanks:
            return [m.Play(hand[:blanks])]
        return map(m.Play, islice(permutations(different, blanks), _MOST_OFFERED))

    def may(self, state: State, player: int) -> Iterator[m.Joker | m.Select | m.Finish]:
        if state.jokers.get(player):
            yield _SAMPLE_JOKER
        if _is_awaited(state, player):
            answers = [state.answers[id] for id in state.choices(player)]
            yield m.Select(answers[0] if answers else state.hands[player][:1])
        if _may_finish(state, player):
            yield m.Finish()

    def deadline(self, state: State) -> float | None:
        return state.due

    def turn(self, state: State) -> tuple[int, Phase, m.Prompt | None]:
        # A round that was called off is played again with another prompt.
        return state.round, state.phase, state.prompt

    def side(self, state: State, player: int) -> int:
        return player

    def score(self, state: State, player: int) -> int | None:
        points: int | None = state.points.get(player)
        return points

    def result(self, state: State) -> Result | None:
        if state.phase is not Phase.OVER:
            return None
        return Result(state.winners, reason=state.reason)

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
            events = rounds.without_waiting(state, context)

    def evolve(self, state: State, event: Any) -> State:
        return effects.after(state, event)

    def log(
        self, before: State, event: Any, after: State, player: int | None
    ) -> Iterator[dict[str, Any]]:
        match event:
            case m.RoundOpened(czar, prompt):
                opened = {"round": after.round, "czar": czar, "prompt": prompt.text}
                yield {"type": "round", **opened}
            case m.RoundWon(win, tied=tied):
                for each in win, *tied:
                    yield {"type": "win", "player": each.player, "cards": each.cards}

    def view(self, state: State, player: int | None) -> m.View:
        picked, here = state.phase is Phase.PAUSE, state.everybody
        votes = list(state.votes.values()) if picked and state.czar is None else None
        winners = state.round_winners
        return m.View(
            state.phase,
            state.round,
            state.rounds_won,
            state.czar,
            state.prompt,
            tuple(m.Score(seat, state.points[seat]) for seat in here),
            tuple(seat for seat in state.seats if seat in state.played),
            tuple(
                m.Answer(
                    id,
                    cards,
                    state.authors[id] if picked else None,
                    None if votes is None else votes.count(id),
                )
                for id, cards in state.answers.items()
            ),
            tuple(state.judges) if state.phase is Phase.JUDGING else (),
            next(iter(winners), None),
            winners,
            state.history,
            next(iter(state.winners), None),
            state.newcomers,
            tuple(
                m.Score(*each) for each in state.points.items() if each[0] not in here
            ),
            max(m.FEWEST_PLAYERS - len(here), 0),
            None if player is None else self.own_view(state, player),
        )

    def own_view(self, state: State, player: int) -> m.Mine:
        return m.Mine(
            state.hands.get(player, ()),
            state.played.get(player),
            state.jokers.get(player, 0),
            player in state.late,
            state.selected.get(player, ()),
        )


def _first_events(
    state: State, player: int | None, command: Any, context: Context
) -> Iterable[object]:
    """What a command does by itself."""
    if isinstance(command, Began):
        return rounds.open_round(state, context)
    if isinstance(command, Timeout):
        return rounds.time_out(state, context)
    if player is None:
        raise Refusal("forbidden", "Only a player may do that.")
    match command:
        case Joined() if context.is_classic(player):
            # That protocol cannot tell a newcomer about a round in progress.
            raise Refusal("already_started", "The game has begun.")
        case Joined():
            return [m.Arrived(player)]
        case Left(removed):
            return [m.Departed(player, state.phase is not Phase.PAUSE, removed)]
        case Dropped():
            return _connection(state, player, False)
        case Returned() if state.phase is Phase.WAITING:
            resumed = rounds.without_waiting(state, context)
            return [*_connection(state, player, True), *resumed]
        case Returned():
            return _connection(state, player, True)
        case m.Finish() if _may_finish(state, player):
            return [rounds.finish(state, context)]
        case m.Finish():
            raise Refusal("not_waiting", "You can only end a game that is paused.")
        case _ if player in state.newcomers:
            raise Refusal("not_dealt_in", "You will be dealt in at the next round.")
        case m.Play(cards):
            return [_play(state, player, cards)]
        case m.Joker(text):
            return [_write(state, player, text, context.random)]
        case m.Select(cards):
            return [_select(state, player, cards)]
    _check_pick(state, player, command.answer)
    return [rounds.pick(state, player, command.answer, context)]


def _connection(state: State, player: int, connected: bool) -> list[object]:
    is_news = connected == (player in state.dropped)
    return [m.ConnectionNoted(player, connected)] if is_news else []


def _is_awaited(state: State, player: int) -> bool:
    if state.phase is Phase.JUDGING:
        return player in state.judges
    return state.phase is Phase.ANSWERING and player in state.awaited


def _may_finish(state: State, player: int) -> bool:
    """A newcomer may only end a game that nobody else is left to end."""
    return state.phase is Phase.WAITING and player in (state.seats or state.newcomers)


def _play(state: State, player: int, cards: m.Cards) -> m.Answered:
    if state.phase is not Phase.ANSWERING:
        raise Refusal("not_answering", "The time to answer is over.")
    if player == state.czar:
        raise Refusal("czar_does_not_play", "The czar judges and does not answer.")
    if player in state.played:
        raise Refusal("already_played", "You have answered already.")
    if len(cards) != state.blanks:
        needed = "one card" if state.blanks == 1 else f"{state.blanks} cards"
        raise Refusal("wrong_count", f"This prompt takes {needed}.")
    _check_held(cards, state.hands[player])
    return m.Answered(player, cards)


def _check_held(cards: m.Cards, hand: m.Cards) -> None:
    if any(cards.count(card) > hand.count(card) for card in cards):
        raise Refusal("not_in_hand", "You can only play cards from your hand.")


def _select(state: State, player: int, cards: m.Cards) -> m.Selected:
    if not _is_awaited(state, player):
        raise Refusal("not_awaited", "You have nothing to choose now.")
    if len(cards) > state.blanks:
        raise Refusal("wrong_count", "That is more cards than the prompt takes.")
    if state.phase is Phase.ANSWERING:
        _check_held(cards, state.hands[player])
    elif cards and cards not in (state.answers[id] for id in state.choices(player)):
        raise Refusal("no_such_answer", "You cannot pick that answer.")
    return m.Selected(player, cards)


def _check_pick(state: State, player: int, answer: int) -> None:
    if state.phase is not Phase.JUDGING:
        raise Refusal("not_judging", "There are no answers to judge now.")
    if player != state.czar and player not in state.voters:
        raise Refusal("not_czar", "You do not judge this round.")
    if player in state.votes:
        raise Refusal("already_voted", "You have voted already.")
    if answer not in state.answers:
        raise Refusal("no_such_answer", "That answer is not on the table.")
    if answer not in state.choices(player):
        raise Refusal("own_answer", "You cannot vote for your own answer.")


def _write(state: State, player: int, text: str, random: Random) -> m.JokerWritten:
    if not state.jokers[player]:
        raise Refusal("no_jokers", "You have no joker left.")
    if not any(map(_is_visible, text)):
        raise Refusal("bad_joker", "Write something on the card.")
    if text.splitlines() != [text]:
        raise Refusal("bad_joker", "A card has no line break.")
    joins = state.options.jokers_to_deck and text not in state.pile + state.drawn
    place = random.randint(0, len(state.pile)) if joins else None
    return m.JokerWritten(player, text, place)


def _is_visible(character: str) -> bool:
    # An emoji that is newer than Python's tables is unassigned there.
    category = unicodedata.category(character)
    return (category[0] in "LNPS" or category == "Cn") and character not in _INVISIBLE
