"""Whole tournaments on the pure core, with results by chance."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from random import Random

from hypothesis import example, given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from gameserv.community.tournaments import events as e
from gameserv.community.tournaments.pairing import next_rounds, table_sizes
from gameserv.community.tournaments.standings import active, standings, status
from gameserv.community.tournaments.state import (
    Member,
    Pairing,
    Plan,
    Result,
    Seating,
)
from gameserv.engine.contract.values import Map
from tests.support.effort import sized
from tests.support.seeded import seeded

SEEDS = st.integers(0, 10**6)
FEW = seeded(sized(12, 300))


def entered(format, count, size=2, seed=0, **plan):
    plan = Plan("Cup", format, Seating("game", {}, size, 2), **plan)
    entries = [e.Entered(Member(f"E{n}"), n) for n in range(count)]
    return e.fold(None, [e.Created(Member("Org"), plan, str(seed)), *entries], 0)


def paired(state):
    return e.fold(state, next_rounds(state, state.plan.seating), 0)


def played(state, random, ties=True):
    rulings = []
    for table in state.pending():
        count = len(table.entrants)
        places = range(1, count + 1)
        ranks = (
            random.choices(places, k=count) if ties else random.sample(places, count)
        )
        result = Result(
            Map(zip(table.entrants, ranks, strict=True)),
            Map((each, random.randrange(3)) for each in table.entrants),
        )
        rulings.append(e.Ruled(table.number, result))
    return e.fold(state, rulings, 0)


def finished(state, seed, ties=True):
    random = Random(seed)
    while status(state) != "over":
        state = played(paired(state), random, ties)
    return state


def meetings(state):
    tables = state.tables.values()
    return Counter(p for t in tables for p in combinations(sorted(t.entrants), 2))


def can_pair(left, met, may_rest):
    """By brute force: whether a round with no repeat exists."""
    if len(left) % 2:
        return any(can_pair(left - {each}, met, ()) for each in may_rest)
    first = min(left, default=None)
    return first is None or any(
        (first, other) not in met and can_pair(left - {first, other}, met, ())
        for other in left - {first}
    )


class Pairings(SynchronousTestCase):
    def assert_everybody_once_a_round(self, state):
        for round in state.rounds:
            seated = [n for table in state.tables_of(round) for n in table.entrants]
            everybody = list(range(len(state.entrants)))
            self.assertEqual(sorted([*seated, *round.byes]), everybody)

    @FEW
    @given(st.integers(2, 200), st.integers(2, 6), SEEDS)
    @example(200, 2, 0)
    def test_swiss_seats_everybody_and_shares_the_byes(self, count, size, seed):
        state = finished(entered("swiss", count, size, seed, rounds=3), seed)
        self.assert_everybody_once_a_round(state)
        byes = Counter(each for round in state.rounds for each in round.byes)
        self.assertLessEqual(
            max(byes[n] for n in range(count)) - min(byes[n] for n in range(count)), 1
        )
        self.assertLessEqual(max(len(t.entrants) for t in state.tables.values()), size)
        if count > 2 * size * size:
            self.assertEqual(max(meetings(state).values()), 1)

    @FEW
    @given(st.integers(2, 11), SEEDS)
    def test_swiss_repeats_only_where_no_other_round_exists(self, count, seed):
        state, random = entered("swiss", count, seed=seed, rounds=12), Random(seed)
        for _ in range(count + 1):
            met = meetings(state)
            byes = Counter(each for round in state.rounds for each in round.byes)
            fewest = min(byes[n] for n in range(count))
            may_rest = [n for n in range(count) if byes[n] == fewest]
            state = paired(state)
            repeats = any(t.why == "repeat" for t in state.pending())
            self.assertEqual(repeats, any(meetings(state)[p] > met[p] for p in met))
            self.assertEqual(repeats, not can_pair(set(range(count)), met, may_rest))
            self.assertLessEqual(set(state.rounds[-1].byes), set(may_rest))
            state = played(state, random)

    @FEW
    @given(st.integers(16, 200), SEEDS)
    def test_swiss_pairs_by_points_and_balances_the_first_seat(self, count, seed):
        state = played(paired(entered("swiss", count, seed=seed)), Random(seed), False)
        points = {place.entrant: place.points for place in standings(state)}
        uneven = [
            t
            for t in paired(state).pending()
            if len({points[n] for n in t.entrants}) > 1
        ]
        self.assertLessEqual(len(uneven), 1)
        tables = finished(state, seed).tables.values()
        balance = Counter(table.entrants[0] for table in tables)
        balance.subtract(table.entrants[1] for table in tables)
        self.assertLessEqual(max(map(abs, balance.values())), 3)

    @FEW
    @given(st.integers(2, 30), st.integers(1, 2))
    @example(64, 1)
    def test_a_round_robin_meets_everybody_in_the_fewest_rounds(self, count, cycles):
        rounds = cycles * (count - 1 + count % 2)
        asked = rounds if cycles > 1 else None
        state = paired(entered("round_robin", count, rounds=asked, ends_at=1))
        self.assert_everybody_once_a_round(state)
        self.assertEqual(len(state.rounds), rounds)
        self.assertEqual(
            meetings(state), dict.fromkeys(combinations(range(count), 2), cycles)
        )
        balance = Counter(table.entrants[0] for table in state.tables.values())
        balance.subtract(table.entrants[1] for table in state.tables.values())
        self.assertLessEqual(max(map(abs, balance.values())), cycles % 2)

    @FEW
    @given(st.integers(3, 14), st.integers(2, 6), SEEDS)
    def test_a_round_robin_takes_in_a_latecomer(self, count, size, seed):
        state = played(paired(entered("round_robin", count, size, seed)), Random(seed))
        changes = [e.Entered(Member("Late"), count), e.Withdrew(0, "withdrew")]
        state = finished(e.fold(state, changes, 0), seed)
        met = meetings(state)
        self.assertLessEqual(set(combinations(range(1, count + 1), 2)), set(met))
        self.assertLessEqual(len(state.rounds), count + 3)
        if size == 2:
            self.assertEqual(max(met.values()), 1)

    @FEW
    @given(st.integers(2, 200), st.integers(2, 6), st.integers(1, 2), SEEDS)
    def test_a_knockout_leaves_one(self, count, size, lives, seed):
        state = finished(
            entered("knockout", count, size, seed, lives=lives), seed, False
        )
        first, second, *_ = standings(state)
        self.assertEqual(active(state), [first.entrant])
        self.assertEqual((first.rank, second.rank, second.lives), (1, 2, 0))
        if (size, lives) == (2, 1):
            self.assertEqual(len(state.rounds), (count - 1).bit_length())

    def test_missing_a_round_earns_no_bye(self):
        for seed in range(10):
            state = played(paired(entered("swiss", 6, seed=seed)), Random(seed))
            state = paired(e.fold(state, [e.Entered(Member("Late"), 6)], 0))
            self.assertNotEqual(state.rounds[-1].byes, (6,))

    def test_the_same_state_gives_the_same_round(self):
        one, other = (finished(entered("swiss", 21), 0) for _ in range(2))
        self.assertEqual(one.tables, other.tables)

    def test_tables_are_as_even_as_the_game_allows(self):
        for count, size, fewest, sizes in [
            (8, 4, 3, [4, 4]),
            (7, 4, 3, [4, 3]),
            (7, 4, 4, [4]),
            (5, 4, 2, [4]),
            (8, 6, 2, [4, 4]),
            (2, 4, 3, [2]),
        ]:
            self.assertEqual(table_sizes(count, Seating("", {}, size, fewest)), sizes)


def exact_standings(state):
    """The documented rules again, in fractions, from the ranks alone."""
    everybody = range(len(state.entrants))
    duels = [
        (
            a,
            b,
            Fraction(1 + (ranks[a] < ranks[b]) - (ranks[a] > ranks[b]), 2),
            len(ranks) - 1,
        )
        for ranks in (table.result.ranks for table in state.tables.values())
        for a in ranks
        for b in ranks
        if a != b
    ]
    points, buchholz, score, direct = (Counter() for _ in range(4))
    if state.plan.format == "swiss":
        points.update(each for round in state.rounds for each in round.byes)
    for a, _, won, opponents in duels:
        points[a] += won / opponents
    met = {(a, b) for a, b, _, _ in duels}
    for a, b, won, _ in duels:
        buchholz[a] += points[b]
        if points[a] == points[b]:
            level = [n for n in everybody if points[n] == points[a]]
            direct[a] += won * all(pair in met for pair in combinations(level, 2))
    for table in state.tables.values():
        score.update(table.result.scores.as_dict())
    merits = [(points[n], direct[n], buchholz[n], score[n]) for n in everybody]
    return [(1 + sum(other > own for other in merits), *own) for own in merits]


class Standings(SynchronousTestCase):
    @FEW
    @given(
        st.sampled_from(["swiss", "round_robin"]),
        st.integers(2, 60),
        st.integers(2, 6),
        SEEDS,
    )
    @example("swiss", 200, 4, 0)
    def test_they_agree_with_an_exact_calculation(self, format, count, size, seed):
        state = finished(entered(format, count, size, seed, rounds=4), seed)
        expected = exact_standings(state)
        for place in standings(state):
            by = place.tiebreaks
            found = place.rank, place.points, by.head_to_head, by.buchholz, by.score
            for value, exact in zip(found, expected[place.entrant], strict=True):
                self.assertAlmostEqual(value, float(exact), 6)

    def test_head_to_head_comes_before_the_score(self):
        state = entered("round_robin", 4)
        for number, pair in enumerate([(1, 0), (0, 2), (0, 3), (1, 2), (3, 1), (2, 3)]):
            result = Result(Map(zip(pair, (1, 2), strict=True)), Map({0: 50}))
            began = e.RoundBegan(state.plan.seating), e.Paired((Pairing(pair, "hand"),))
            state = e.fold(state, [*began, e.Ruled(number, result)], 0)
        self.assertEqual([place.entrant for place in standings(state)], [1, 0, 2, 3])

    def test_partners_are_no_opponents_and_the_absent_get_nothing(self):
        teams = Map({0: "us", 1: "them", 2: "us", 3: "them"})
        result = Result(Map({0: 1, 1: 2, 2: 1, 3: 2}), teams=teams)
        self.assertEqual(result.points, {0: 1, 1: 0, 2: 1, 3: 0})
        self.assertEqual(Result(Map({0: 2, 1: 2}), absent=(0, 1)).points, {0: 0, 1: 0})
