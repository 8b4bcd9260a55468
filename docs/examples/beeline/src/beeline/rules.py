"""Beeline: hives gather nectar, and nectar makes more hives and jars of honey."""

from collections import Counter
from typing import Annotated, Literal, get_args

from attrs import evolve, frozen

from gameserv import (
    Game,
    Map,
    Pick,
    Range,
    Result,
    Revealed,
    Secret,
    Setup,
    Start,
    Turns,
)

Flower = Literal["clover", "heather", "linden"]
FLOWERS = get_args(Flower)
SPOTS = [(q, r) for r in range(-2, 3) for q in range(-2, 3) if abs(q + r) <= 2]
"""Each meadow's place on the hex map, in axial coordinates."""
NUMBERS = 4, 5, 5, 6, 6, 6
ROUNDS = 10
"""The first two are for placing hives."""
SAFE_HAND, JAR_COST, HIVE_POINTS = 5, 3, 2


@frozen
class Build:
    meadow: int


@frozen
class Roll:
    pass


@frozen
class Discard:
    cards: tuple[Flower, ...]


@frozen
class Bottle:
    flower: Flower
    jars: int


@frozen
class Offer:
    give: tuple[Flower, ...]
    want: Flower


@frozen
class Accept:
    pass


@frozen
class Decline:
    pass


@frozen
class EndTurn:
    pass


@frozen
class Meadow:
    flower: Flower
    number: int


def knows_jars(state, owner, viewer):
    return viewer == owner or state.turns.round == ROUNDS


@frozen
class State:
    turns: Turns
    meadows: tuple[Meadow, ...]
    hands: Annotated[Map[int, tuple[Flower, ...]], Secret.OWN]
    jars: Annotated[Map[int, tuple[int, ...]], Secret(knows_jars)]
    labels: Annotated[tuple[int, ...], Secret()]
    """The deck that says what each jar is worth."""
    hives: Map[int, int] = Map()
    """Each hive's owner, by its meadow."""
    dice: tuple[int, ...] = ()
    offer: Offer | None = None


def are_neighbours(one, other):
    q, r = (a - b for a, b in zip(SPOTS[one], SPOTS[other], strict=True))
    return max(abs(q), abs(r), abs(q + r)) == 1


def sites(state, player, anywhere=False):
    own = [meadow for meadow, owner in state.hives.items() if owner == player]
    free = (meadow for meadow in range(len(SPOTS)) if meadow not in state.hives)
    return [m for m in free if anywhere or any(are_neighbours(m, o) for o in own)]


def harvest(state, player):
    meadows = [state.meadows[m] for m, owner in state.hives.items() if owner == player]
    return [m.flower for die in state.dice for m in meadows if die >= m.number]


def exchange(state, player, pay=(), take=()):
    hand = Counter(state.hands[player]) - Counter(pay) + Counter(take)
    return evolve(state, hands=state.hands.set(player, tuple(sorted(hand.elements()))))


def points(state, owner, viewer):
    """A jar whose label the viewer does not know counts for the least, which is 1."""
    jars, hives = state.jars[owner], list(state.hives.values()).count(owner)
    known = knows_jars(state, owner, viewer)
    return HIVE_POINTS * hives + (sum(jars) if known else len(jars))


def roll(state, random):
    """A meadow blooms for each die that reaches its number. A double wakes the bear."""
    state = evolve(state, dice=(random.randint(1, 6), random.randint(1, 6)))
    for player in state.hands:
        state = exchange(state, player, take=harvest(state, player))
    bear = state.dice[0] == state.dice[1]
    rich = [p for p, hand in state.hands.items() if bear and len(hand) > SAFE_HAND]
    turns = state.turns.to("work").ask(rich, "discard", own_clock=True)
    return evolve(state, turns=turns)


class Beeline(Game[State]):
    """Keep bees on a map of meadows, trade nectar, and bottle the best honey."""

    setup = Setup(
        players=4, min_players=2, start=Start.BY_HOST, turn_seconds=90, free_undo=True
    )
    commands = (Build, Roll, Discard, Bottle, Offer, Accept, Decline, EndTurn)
    static = Map({"spots": SPOTS, "flowers": FLOWERS, "rounds": ROUNDS})

    def start(self, options, seats, random):
        kinds = [Meadow(flower, number) for flower in FLOWERS for number in NUMBERS]
        kinds.append(random.choice(kinds))
        meadows = tuple(random.sample(kinds, len(SPOTS)))
        labels = tuple(random.sample([1, 2, 3, 4] * 6, 24))
        empty = Map((player, ()) for player in seats)
        return State(Turns.of(seats, "place", snake=2), meadows, empty, empty, labels)

    def legal(self, state, player):
        hand = state.hands[player]
        # A timeout sends the first command, so the harmless one comes first.
        match state.turns.step(player):
            case "place":
                yield from map(Build, sites(state, player, anywhere=True))
            case "roll":
                yield Roll()
            case "discard":
                yield Discard(Pick(hand, len(hand) // 2))
            case "reply":
                yield Decline()
                if state.offer.want in hand:
                    yield Accept()
            case "work":
                yield EndTurn()
                if set(hand) == set(FLOWERS):
                    yield from map(Build, sites(state, player))
                for flower in FLOWERS:
                    if most := min(hand.count(flower) // JAR_COST, len(state.labels)):
                        yield Bottle(flower, Range(1, most))

    def may(self, state, player):
        if state.turns.step(player) == "work" and (hand := state.hands[player]):
            yield from (Offer(Pick(hand, Range(1, 3)), want) for want in FLOWERS)

    def evolve(self, state, move):
        player, turns = move.player, state.turns
        match move.command:
            case Build(meadow):
                state = evolve(state, hives=state.hives.set(meadow, player))
                if turns.phase == "work":
                    return exchange(state, player, pay=FLOWERS)
                state = exchange(state, player, take=[state.meadows[meadow].flower])
                turns = turns.next()
                turns = turns.to("place" if turns.round < 2 else "roll")
            case Roll():
                return roll(state, move.random)
            case Discard(cards):
                state, turns = exchange(state, player, cards), turns.answered(player)
            case Bottle(flower, count):
                jars = state.jars.set(player, state.jars[player] + state.labels[:count])
                state = evolve(state, jars=jars, labels=state.labels[count:])
                return exchange(state, player, pay=[flower] * JAR_COST * count)
            case Offer() as offer:
                state = evolve(state, offer=offer)
                turns = turns.ask(turns.others, "reply")
            case Accept():
                give, want = state.offer.give, [state.offer.want]
                state = exchange(state, turns.mover, pay=give, take=want)
                state, turns = exchange(state, player, want, give), turns.dismiss()
            case Decline():
                turns = turns.answered(player)
            case EndTurn():
                turns = turns.next("roll")
        return evolve(state, turns=turns, offer=state.offer if turns.asked else None)

    def turn(self, state):
        return state.turns.key

    def log(self, before, move, after, player):
        who = {"player": move.player}
        match move.command:
            case Roll():
                yield {"type": "roll", **who, "dice": after.dice}
                for each in after.hands:
                    if cards := harvest(after, each):
                        yield {"type": "gather", "player": each, "cards": cards}
            case Discard(cards) if player != move.player:
                yield {"type": "lose", **who, "count": len(cards)}
            case Bottle(flower, jars):
                yield Revealed(
                    {"type": "bottle", **who, "flower": flower, "count": jars}
                )
            case EndTurn():
                pass
            case _:
                yield move

    def view(self, state, player):
        return {
            "round": min(state.turns.round + 1, ROUNDS),
            "step": state.turns.question or state.turns.phase,
            "mover": state.turns.mover,
            "awaited": state.turns.awaited,
            "meadows": state.meadows,
            "hives": state.hives,
            "dice": state.dice,
            "offer": state.offer,
            "hand": state.hands.get(player),
            "players": [
                {
                    "player": each,
                    "cards": len(state.hands[each]),
                    "jars": len(state.jars[each]),
                    "score": points(state, each, player),
                }
                for each in state.turns.order
            ],
        }

    def score(self, state, player):
        return points(state, player, viewer=None)

    def result(self, state):
        return Result() if state.turns.round == ROUNDS else None
