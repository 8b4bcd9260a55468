"""Draw and guess. The drawing travels as signals, so none of it is stored."""

from enum import Enum
from typing import Annotated

from attrs import evolve, frozen

from gameserv import (
    Began,
    Between,
    Chat,
    Free,
    Game,
    Joined,
    Left,
    Length,
    Map,
    Refusal,
    Result,
    Secret,
    Setup,
    Start,
    Timeout,
)
from sketch.words import WORDS

REVEAL_SECONDS = 5
GUESSES_SHOWN = 6


@frozen
class Options:
    rounds: Annotated[int, Between(1, 5), "How many times each player draws"] = 2
    seconds: Annotated[int, Between(20, 180), "The time for one drawing"] = 80


@frozen
class Guess:
    text: Annotated[str, Length(1, 30), Free()]


@frozen
class GiveUp:
    pass


@frozen
class Line:
    """`points` is x, y, x, y and so on, each from 0 to 1000."""

    pen: Annotated[int, Between(0, 5)]
    points: Annotated[tuple[Annotated[int, Between(0, 1000)], ...], Length(2, 200)]


@frozen
class Draw:
    """A signal: these lines come after the first `start` lines of the drawing."""

    turn: int
    start: Annotated[int, Between(0, 5000)]
    lines: Annotated[tuple[Line, ...], Length(0, 20)]


@frozen
class Resend:
    """A signal: a page that has just opened asks for the drawing so far."""


@frozen
class TurnBegan:
    artist: int
    word: Annotated[str, Secret()]
    due: float


@frozen
class Tried:
    """A wrong guess has `text`, a right one has `points`, and giving up has neither."""

    player: int
    text: str = ""
    points: int = 0


@frozen
class Revealed:
    due: float


@frozen
class Seated:
    player: int
    present: bool


@frozen
class Ended:
    pass


class Phase(Enum):
    DRAWING = "drawing"
    REVEAL = "reveal"
    OVER = "over"


def knows_word(state, _, viewer):
    solved = state.done.get(viewer, 0) > 0
    return state.phase is not Phase.DRAWING or viewer == state.artist or solved


@frozen
class State:
    options: Options
    scores: Map[int, int]
    present: frozenset[int]
    phase: Phase = Phase.REVEAL
    artist: int = -1
    word: Annotated[str, Secret(knows_word)] = ""
    letters: int = 0
    """The word's length, which is public. A view may not work it out from `word`."""
    due: float = 0
    done: Map[int, int] = Map()
    """The points of those who have found the word or given up."""
    tries: tuple[Tried, ...] = ()
    used: tuple[str, ...] = ()
    turns: tuple[int, ...] = ()

    def guessers(self):
        return self.present - {self.artist, *self.done}


class Sketch(Game[State]):
    """One player draws a word, and the others race to guess it."""

    setup = Setup(players=12, min_players=2, start=Start.BY_HOST)
    Options = Options
    commands = (Guess, GiveUp)
    events = (TurnBegan, Tried, Revealed, Seated, Ended)
    signals = (Draw, Resend)
    hears = (Began, Joined, Left)

    def start(self, options, seats, random):
        return State(options, Map((player, 0) for player in seats), frozenset(seats))

    def legal(self, state, player):
        guessing = state.phase is Phase.DRAWING and player in state.guessers()
        return [GiveUp()] if guessing else []

    def may(self, state, player):
        # Not in `legal`, or a bot would guess without end.
        return [Guess("?")] if self.legal(state, player) else []

    def deadline(self, state):
        return state.due

    def decide(self, state, player, command, context):
        reveal = Revealed(context.now + REVEAL_SECONDS)
        match command:
            case Timeout() if state.phase is Phase.DRAWING:
                return [reveal]
            case Began() | Timeout():
                return [next_turn(state, context)]
            case Joined():
                return [Seated(player, True)]
            case Left() if len(state.present) <= 2:
                return [Seated(player, False), Ended()]
            case Left():
                event = Seated(player, False)
            case _ if not self.legal(state, player):
                raise Refusal("not_guessing", "You cannot guess now.")
            case Guess(text) if text.strip().lower() == state.word:
                left = (state.due - context.now) / state.options.seconds
                event = Tried(player, points=5 + round(5 * left))
            case Guess(text):
                return [Tried(player, text)]
            case _:
                event = Tried(player)
        is_last = player == state.artist or state.guessers() == {player}
        return [event, reveal] if is_last and state.phase is Phase.DRAWING else [event]

    def evolve(self, state, event):
        match event:
            case TurnBegan(artist, word, due):
                state = evolve(state, artist=artist, word=word, letters=len(word))
                state = evolve(
                    state, phase=Phase.DRAWING, due=due, done=Map(), tries=()
                )
                return evolve(state, turns=(*state.turns, artist))
            case Tried():
                return after_try(state, event)
            case Revealed(due):
                used = (*state.used, state.word)
                return evolve(state, phase=Phase.REVEAL, due=due, used=used)
            case Seated(player, True):
                scores = state.scores.set(player, 0)
                return evolve(state, present=state.present | {player}, scores=scores)
            case Seated(player, False):
                return evolve(state, present=state.present - {player})
        return evolve(state, phase=Phase.OVER)

    def view(self, state, player):
        return {
            "phase": state.phase,
            "turn": len(state.turns),
            "artist": state.artist,
            "word": state.word if knows_word(state, None, player) else None,
            "letters": state.letters,
            "scores": {each: state.scores[each] for each in sorted(state.present)},
            "tries": state.tries,
        }

    def result(self, state):
        if state.phase is not Phase.OVER:
            return None
        return Result(scores={each: state.scores[each] for each in state.present})

    def score(self, state, player):
        return state.scores[player]

    def turn(self, state):
        return len(state.turns), state.phase

    def audience(self, state, player, message):
        match message:
            case Draw() if player != state.artist:
                raise Refusal("not_artist", "Only the artist may draw.")
            case Resend():
                return [state.artist]
            case Chat() if state.phase is Phase.DRAWING:
                # Those who know the word cannot give it away in the chat.
                if knows_word(state, None, player):
                    return [p for p in state.present if knows_word(state, None, p)]
        return None


def next_turn(state, context):
    """Whoever has drawn least often is next."""
    artist = min(sorted(state.present), key=state.turns.count)
    if state.turns.count(artist) >= state.options.rounds:
        return Ended()
    word = context.random.choice([w for w in WORDS if w not in state.used] or WORDS)
    return TurnBegan(artist, word, context.now + state.options.seconds)


def after_try(state, tried):
    state = evolve(state, tries=(*state.tries, tried)[-GUESSES_SHOWN:])
    if tried.text:
        return state
    scores = state.scores.set(tried.player, state.scores[tried.player] + tried.points)
    scores = scores.set(state.artist, scores[state.artist] + tried.points // 2)
    return evolve(state, scores=scores, done=state.done.set(tried.player, tried.points))
