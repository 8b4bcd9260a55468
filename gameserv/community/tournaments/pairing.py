"""Who plays whom, and in which seat. It is pure, and may be slow."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import ceil
from random import Random

from gameserv.community.tournaments.events import Event, Paired, RoundBegan, fold
from gameserv.community.tournaments.standings import active, has_more_rounds, records
from gameserv.community.tournaments.state import Pairing, Seating, Tournament, Why

_NEIGHBOURS = 12
"""A large field is first matched among so many neighbours in the standings."""
_SWAPS_FOR_EACH = 150
_REPEAT = 10**14
"""More than all the other costs of a round together."""


def next_rounds(
    state: Tournament, seating: Seating, fixed: Sequence[tuple[int, ...]] = ()
) -> list[Event]:
    """The next round around the `fixed` tables; for a league, all that are left."""
    events = _Draw(state, seating).round(fixed)
    latest = events
    while state.plan.ends_at and has_more_rounds(state := fold(state, latest, 0)):
        latest = _Draw(state, seating).round(())
        events = events + latest
    return events


def table_sizes(count: int, seating: Seating) -> list[int]:
    """As even as can be. Who fits no table sits out."""
    size = seating.table_size
    if count <= size:
        return [count] if count > 1 else []
    tables = ceil(count / size)
    if seating.layout or count // tables < max(seating.fewest, min(size, 3)):
        return [size] * (tables - 1)
    return [len(range(each, count, tables)) for each in range(tables)]


class _Draw:
    def __init__(self, state: Tournament, seating: Seating) -> None:
        self._state = state
        self._seating = seating
        self._format = state.plan.format
        self._records = records(state)
        self._met = [Counter(each.met) for each in self._records]
        self._random = Random(f"{state.secret} {len(state.rounds)}")
        self._level = [
            {"swiss": each.points, "knockout": -each.losses}.get(self._format, 0)
            for each in self._records
        ]
        """Entrants of the same level should meet."""

    def round(self, fixed: Sequence[tuple[int, ...]]) -> list[Event]:
        taken = {each for table in fixed for each in table}
        field = [each for each in active(self._state) if each not in taken]
        entrants = self._state.entrants
        playing = field.copy()
        if self._format == "night":  # one without a device would stop a whole table
            playing = [each for each in field if entrants[each].has_devices] or playing
        is_duel = self._seating.table_size == 2
        if is_duel and self._format == "round_robin":
            tables = self._all_play_all(playing)
        else:
            self._random.shuffle(playing)
            playing.sort(key=self._level.__getitem__, reverse=True)
            groups = self._duels(playing) if is_duel else self._groups(playing)
            tables = [Pairing(self._seated(each), self._why(each)) for each in groups]
        seated = {each for table in tables for each in table.entrants}
        byes = tuple(each for each in field if each not in seated)
        by_hand = [Pairing(each, "hand") for each in fixed]
        return [RoundBegan(self._seating, byes), Paired((*by_hand, *tables))]

    def _all_play_all(self, field: list[int]) -> list[Pairing]:
        """Berger's schedule, for as far as arrivals and departures allow."""
        count, met = len(field), self._met
        pairs = list(combinations(range(count), 2))
        cycle = min((met[field[a]][field[b]] for a, b in pairs), default=0)
        due = {(a, b) for a, b in pairs if met[field[a]][field[b]] == cycle}
        ring = count - 1 + count % 2
        turn = len(self._state.rounds)
        facing = ((a, (turn - a) % ring) for a in range(ring))
        planned = [(a, ring if a == b else b) for a, b in facing if a <= b]
        planned = [(a, b) for a, b in planned if b < count]
        if not due.issuperset(planned):
            # Whoever has the most matches left should not sit out.
            left = Counter(each for pair in due for each in pair)
            planned = _cheapest(count, [(a, b, -left[a] - left[b]) for a, b in due])
        ordered = ((a, b) if (a + b + cycle) % 2 else (b, a) for a, b in planned)
        return [Pairing((field[a], field[b]), "schedule") for a, b in ordered]

    def _duels(self, field: list[int]) -> list[list[int]]:
        """The bye is matched like an entrant, so that it can spare others a repeat."""
        count, met, level = len(field), self._met, self._level
        byes = []
        if count % 2:
            order = self._bye_order(field)
            fewest = self._records[order[0]].byes
            place = {entrant: index for index, entrant in enumerate(field)}
            byes = [
                (place[each], count, index * 10**10)
                for index, each in enumerate(order)
                if self._records[each].byes == fewest
            ]
        firsts = [len(e.seats) - 2 * sum(e.seats) for e in self._records]

        def cost(one: int, other: int) -> int:
            gap = round(2 * (level[one] - level[other]))
            same_seat = min(max(firsts[one] * firsts[other], 0), 9)
            return met[one][other] * _REPEAT + gap * gap * 100 + same_seat * 10

        reach = _NEIGHBOURS
        while True:
            is_whole = reach >= count
            edges = [
                (a, b, cost(field[a], field[b]))
                for a in range(count)
                for b in range(a + 1, min(a + 1 + reach, count))
                if is_whole or field[b] not in met[field[a]]
            ]
            pairs = _cheapest(count + count % 2, edges + byes)
            if is_whole or 2 * len(pairs) >= count:
                return [[field[a], field[b]] for a, b in pairs if b < count]
            reach *= 4

    def _groups(self, field: list[int]) -> list[list[int]]:
        """By level, and then swaps between near tables that spare repeats."""
        sizes, met, level = (
            table_sizes(len(field), self._seating),
            self._met,
            self._level,
        )
        sitting_out = self._bye_order(field)[: len(field) - sum(sizes)]
        waiting = [each for each in field if each not in sitting_out]
        if self._format == "round_robin":  # it must get nearer to its end
            unmet = (e for e in combinations(waiting, 2) if e[1] not in met[e[0]])
            waiting = list(dict.fromkeys([*next(unmet, ()), *waiting]))
        queue = iter(waiting)
        tables = [[next(queue) for _ in range(size)] for size in sizes]

        def cost(one: int, table: list[int], seat: int) -> float:
            known = met[one]
            return sum(
                (10**6 + 1000 * known[e] if e in known else 0)
                + (level[one] - level[e]) ** 2
                for e in table
                if e != table[seat]
            )

        pick = self._random.randrange
        reach = len(tables) if self._format == "round_robin" else _NEIGHBOURS
        for _ in range(_SWAPS_FOR_EACH * len(waiting) if len(tables) > 1 else 0):
            index = pick(len(tables) - 1)
            here = tables[index]
            there = tables[pick(index + 1, min(index + 1 + reach, len(tables)))]
            a, b = pick(len(here)), pick(len(there))
            before = cost(here[a], here, a) + cost(there[b], there, b)
            if cost(there[b], here, a) + cost(here[a], there, b) <= before:
                here[a], there[b] = there[b], here[a]
        return tables

    def _bye_order(self, field: list[int]) -> list[int]:
        """Missing a round brings a bye no nearer. Else the lowest is first."""

        def claim(entrant: int) -> tuple[float, ...]:
            record = self._records[entrant]
            return record.byes, -record.rounds, self._level[entrant]

        return sorted(field, key=claim)

    def _seated(self, table: list[int]) -> tuple[int, ...]:
        """Each gets a seat that they have had seldom, and not last time."""

        def cost(entrant: int, seat: int) -> int:
            had = self._records[entrant].seats
            return 3 * had.count(seat) + (had[-1:] == [seat])

        seats, improved = table.copy(), True
        while improved:
            improved = False
            for a, b in combinations(range(len(seats)), 2):
                before = cost(seats[a], a) + cost(seats[b], b)
                if cost(seats[a], b) + cost(seats[b], a) < before:
                    seats[a], seats[b], improved = seats[b], seats[a], True
        return tuple(seats)

    def _why(self, table: list[int]) -> Why:
        if not self._state.rounds:
            return "draw"
        if self._format in ("night", "round_robin"):
            return "mixed"
        if any(b in self._met[a] for a, b in combinations(table, 2)):
            return "repeat"
        if self._format == "knockout":
            return "draw"
        return "level" if len({self._level[e] for e in table}) == 1 else "nearest"


def _cheapest(count: int, edges: list[tuple[int, int, int]]) -> list[tuple[int, int]]:
    """As many pairs as the edges allow, at the least cost."""
    import rustworkx  # here, since only a worker process needs it

    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.add_nodes_from([None] * count)
    graph.add_edges_from(sorted(edges))
    dearest = max((cost for _, _, cost in edges), default=0)
    pairs = rustworkx.max_weight_matching(graph, True, lambda cost: dearest + 1 - cost)
    return sorted((min(pair), max(pair)) for pair in pairs)
