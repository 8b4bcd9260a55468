"""A team word game. It has no JavaScript: the default table draws its view."""

from typing import Annotated

from attrs import evolve, frozen

from gameserv import (
    Free,
    Game,
    Joined,
    Left,
    Length,
    Map,
    Refusal,
    Result,
    Role,
    Secret,
    Setup,
    Start,
    Timeout,
)
from wordhunt.words import WORDS

OTHER = {"red": "blue", "blue": "red"}
# Red begins, so it has one word more. Grey is nobody's, and black loses at once.
COUNTS = {"red": 7, "blue": 6, "grey": 6, "black": 1}
COLUMNS = 4


@frozen
class GiveClue:
    word: Annotated[str, Length(1, 24), Free(), "One word"]
    count: int


@frozen
class Pick:
    word: str


@frozen
class EndTurn:
    pass


@frozen
class Clue:
    team: str
    word: str
    count: int


@frozen
class Revealed:
    index: int


@frozen
class Lineup:
    teams: Map[int, str]
    captains: frozenset[int]


@frozen
class Won:
    team: str


def may_see_colour(state, index, viewer):
    return bool(index in state.revealed or viewer in state.captains or state.winner)


@frozen
class State:
    words: tuple[str, ...]
    colours: Annotated[tuple[str, ...], Secret(may_see_colour)]
    teams: Map[int, str]
    captains: frozenset[int]
    team: str = "red"
    clues: tuple[Clue, ...] = ()
    picks_left: int = 0
    """0 while the captain thinks of a clue."""
    revealed: frozenset[int] = frozenset()
    winner: str | None = None

    def found(self, team):
        return sum(self.colours[index] == team for index in self.revealed)

    def members(self, team):
        return [player for player in self.teams if self.teams[player] == team]


class WordHunt(Game[State]):
    """Captains give one-word clues, and their teams race to find their words."""

    title = "Word Hunt"
    setup = Setup(
        players=10,
        min_players=4,
        start=Start.BY_HOST,
        turn_seconds=180,
        teams=("red", "blue"),
        roles=(Role("captain", 1), Role("guesser")),
    )
    commands = (GiveClue, Pick, EndTurn)
    events = (Clue, Revealed, EndTurn, Lineup, Won)
    hears = (Joined, Left)

    def start(self, options, seats, random):
        colours = [colour for colour in COUNTS for _ in range(COUNTS[colour])]
        random.shuffle(colours)
        words = tuple(random.sample(WORDS, len(colours)))
        captains = frozenset(p for p in seats if seats.roles[p] == "captain")
        return State(words, tuple(colours), seats.teams, captains)

    def legal(self, state, player):
        if state.teams.get(player) != state.team:
            return []
        if player in state.captains:
            # The word is Free, so this one is only what a bot would say.
            counts = range(1, COUNTS[state.team] - state.found(state.team) + 1)
            return [GiveClue("anything", n) for n in counts if not state.picks_left]
        hidden = [w for i, w in enumerate(state.words) if i not in state.revealed]
        return [*map(Pick, hidden), EndTurn()] if state.picks_left else []

    def decide(self, state, player, command, context):
        match command:
            case Timeout():
                return [EndTurn()]
            case Joined():
                team = command.team or min(OTHER, key=lambda t: len(state.members(t)))
                return [Lineup(state.teams.set(player, team), state.captains)]
            case Left():
                return leave(state, player)
        super().decide(state, player, command, context)  # refuses what is not legal
        match command:
            case GiveClue(word, count):
                return [Clue(state.team, checked_clue(state, word), count)]
            case Pick(word):
                return pick(state, state.words.index(word))
        return [EndTurn()]

    def evolve(self, state, event):
        match event:
            case Clue(count=count):
                return evolve(state, clues=(*state.clues, event), picks_left=count + 1)
            case Revealed(index):
                revealed = state.revealed | {index}
                return evolve(state, revealed=revealed, picks_left=state.picks_left - 1)
            case Lineup(teams, captains):
                return evolve(state, teams=teams, captains=captains)
            case Won(team):
                return evolve(state, winner=team)
        return evolve(state, team=OTHER[state.team], picks_left=0)

    def view(self, state, player):
        cells = [
            {
                "word": word,
                "colour": colour if may_see_colour(state, index, player) else None,
                "picked": index in state.revealed,
            }
            for index, (word, colour) in enumerate(
                zip(state.words, state.colours, strict=True)
            )
        ]
        return {
            "prompt": prompt(state, player),
            "your_team": state.teams.get(player),
            "board": [cells[i : i + COLUMNS] for i in range(0, len(cells), COLUMNS)],
            "words_to_find": {team: COUNTS[team] - state.found(team) for team in OTHER},
            "clues": state.clues[::-1],
        }

    def result(self, state):
        return Result(state.members(state.winner)) if state.winner else None

    def side(self, state, player):
        return state.teams.get(player)

    def channels(self, state, player):
        return [] if player in state.captains else ["team"]


def checked_clue(state, word):
    word = word.strip().lower()
    if not word.isalpha():
        raise Refusal("bad_clue", "A clue is one word, with letters only.")
    if word in state.words:
        raise Refusal("bad_clue", "That word is on the board. Choose another.")
    return word


def pick(state, index):
    colour, events = state.colours[index], [Revealed(index)]
    if colour == "black":
        return [*events, Won(OTHER[state.team])]
    if colour in OTHER and state.found(colour) + 1 == COUNTS[colour]:
        return [*events, Won(colour)]
    goes_on = colour == state.team and state.picks_left > 1
    return events if goes_on else [*events, EndTurn()]


def leave(state, player):
    """A team plays on as long as it has a captain and a guesser."""
    team = state.teams[player]
    rest = [each for each in state.members(team) if each != player]
    if len(rest) < 2:
        return [Won(OTHER[team])]
    captains = state.captains - {player}
    if player in state.captains:
        captains |= {rest[0]}
    return [Lineup(state.teams.without(player), captains)]


def prompt(state, player):
    team, is_ours = state.team.title(), state.teams.get(player) == state.team
    if state.winner:
        return "All the colours are shown."
    if state.picks_left:
        clue = state.clues[-1]
        tap = is_ours and player not in state.captains
        doing = f"Tap up to {state.picks_left}." if tap else f"{team} is guessing."
        return f"The clue is “{clue.word}”, for {clue.count}. {doing}"
    if is_ours and player in state.captains:
        return f"Give one word that points to {state.team} words. Avoid the black one!"
    (captain,) = state.captains.intersection(state.members(state.team))
    return f"{{{captain}}} is thinking of a clue for {team}."
