"""Small games, each of which hides something from the search in its own way."""

from typing import Annotated

from attrs import evolve, frozen

from gameserv import Bot, Game, Map, Secret, Setup, Streamed


@frozen
class Pick:
    number: int


@frozen
class Box:
    seats: tuple[int, ...]
    content: Annotated[int, Secret()]
    guess: int | None = None


class Guessing(Game[Box]):
    """The first player wins by naming what is in the box. Whoever peeks always wins."""

    setup = Setup(players=2)
    commands = (Pick,)

    def start(self, options, seats, random):
        return Box(seats, random.randrange(4))

    def legal(self, state, player):
        return [Pick(number) for number in range(4) if player == state.seats[0]]

    def evolve(self, state, move):
        return evolve(state, guess=move.command.number)

    def view(self, state, player):
        return {"guess": state.guess}

    def answer(self, state):
        return state.content

    def result(self, state):
        if state.guess is None:
            return None
        return [state.seats[state.guess != self.answer(state)]]


class Tipster(Bot):
    def could_hold(self, turn, field, key, value):
        return (field, key, value) == ("content", None, 2)


class Tipped(Guessing):
    bot = f"{__name__}:Tipster"


@frozen
class OpenBox:
    seats: tuple[int, ...]
    content: int
    guess: int | None = None


class Last(Bot):
    levels = ("only",)

    def choose(self, view, legal, notes, random):
        return {"only": legal[-1]}[self.level]


class Unmarked(Guessing, Game[OpenBox]):
    bot = f"{__name__}:Last"

    def start(self, options, seats, random):
        return OpenBox(seats, random.randrange(4))


@frozen
class Fist:
    seats: tuple[int, ...]
    content: Annotated[Map[int, tuple[str, ...]], Secret.OWN]
    guess: int | None = None


class Coins(Guessing, Game[Fist]):
    """The secret is how many coins the other player holds."""

    def start(self, options, seats, random):
        return Fist(seats, Map({seats[1]: ("coin",) * random.randrange(4)}))

    def answer(self, state):
        return len(state.content[state.seats[1]])


@frozen
class Minefield:
    seats: tuple[int, ...]
    content: Annotated[Map[int, str], Secret()]
    guess: int | None = None


class Mines(Guessing, Game[Minefield]):
    """The secret is a key."""

    def start(self, options, seats, random):
        return Minefield(seats, Map({random.randrange(4): "mine"}))

    def answer(self, state):
        return next(iter(state.content))


@frozen
class Steered(Streamed):
    command: Pick


class Steering(Guessing):
    events = (Steered,)

    def decide(self, state, player, command, context):
        return [Steered(command)]


@frozen
class Race:
    points: Map[int, int]
    moves: int = 0


class Marathon(Game[Race]):
    """Too long for any playout to reach its end."""

    setup = Setup(players=2)
    commands = (Pick,)

    def start(self, options, seats, random):
        return Race(Map((seat, 0) for seat in seats))

    def legal(self, state, player):
        on_turn = list(state.points)[state.moves % 2]
        return [Pick(number) for number in (0, 9, 1) if player == on_turn]

    def evolve(self, state, move):
        points = state.points[move.player] + move.command.number
        return Race(state.points.set(move.player, points), state.moves + 1)

    def view(self, state, player):
        return {"points": state.points, "moves": state.moves}

    def score(self, state, player):
        return state.points[player]

    def result(self, state):
        return [] if state.moves > 10**6 else None


@frozen
class Packs:
    goods: Annotated[Map[int, tuple[str, ...]], Secret.OWN]
    cards: Annotated[Map[int, tuple[int, ...]], Secret.OWN]
    pile: Annotated[tuple[int, ...], Secret()]


class TwoPacks(Game[Packs]):
    """Each move draws a card. The goods have nothing to do with the cards."""

    commands = (Pick,)

    def start(self, options, seats, random):
        goods, cards = random.sample("wxyz", 4), random.sample(range(8), 8)
        return Packs(
            Map((seat, tuple(goods[seat::2])) for seat in seats),
            Map((seat, (cards.pop(),)) for seat in seats),
            tuple(cards),
        )

    def legal(self, state, player):
        return [Pick(0), Pick(1)] if player == len(state.pile) % 2 else []

    def evolve(self, state, move):
        hand = state.cards[move.player] + state.pile[:1]
        return Packs(state.goods, state.cards.set(move.player, hand), state.pile[1:])

    def view(self, state, player):
        return {"goods": state.goods.get(player), "cards": state.cards.get(player)}

    def result(self, state):
        return None if state.pile else [max(state.cards, key=state.cards.get)]
