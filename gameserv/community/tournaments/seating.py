"""How any game's seats are given to entrants, found by asking the game."""

from random import Random
from typing import Any

from attrs import evolve

from gameserv.community.tournaments.state import Seating
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.room_setup import Seats
from gameserv.engine.encoding import codec
from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.errors import Refusal
from gameserv.engine.room.roster import SMALL_ROOM
from gameserv.engine.room.terms import by_consent

LARGEST_TABLE, LARGEST_TEAM = 12, 4


def seating_for(
    rules: Rulebook, asked: Any, table_size: int | None, team_size: int = 1
) -> Seating:
    """By default the smallest table that the game allows."""
    options = _options_with_sides(rules, {} if asked is None else asked)
    setup = by_consent(rules.game.setup_for(options))
    fewest = max(-(-setup.min_players // team_size), 2)
    size = table_size or fewest
    if size < fewest or size * team_size > setup.players:
        seats = " to ".join(map(str, sorted({setup.min_players, setup.players})))
        why = f"needs {size * team_size} seats, but {rules.title} has {seats}"
        raise ValidationError("table_size", why)
    layout: tuple[int, ...] = ()
    if team_size > 1:
        sides = _sides(rules, options, size * team_size)
        teams = list(dict.fromkeys(sides))
        if None in teams or [sides.count(each) for each in teams] != [team_size] * size:
            why = f"does not fit: {rules.title} has no {size} teams of {team_size}"
            raise ValidationError("team_size", why)
        layout = tuple(map(teams.index, sides))
    return Seating(rules.name, codec.parse(codec.encode(options)), size, fewest, layout)


def seating_for_party(rules: Rulebook, asked: Any, table_size: int | None) -> Seating:
    """As few tables as the game allows."""
    seating = seating_for(rules, asked, None)
    most = rules.game.setup_for(rules.read_options(seating.options)).players
    size = min(most, table_size or LARGEST_TABLE)
    return evolve(seating, table_size=max(size, seating.fewest))


def _options_with_sides(rules: Rulebook, asked: Any) -> Any:
    """Where a game's default is a crowd, turn on the option that makes it a contest."""
    options = rules.read_options(asked)

    def seats(options: Any) -> int:
        return rules.game.setup_for(options).players

    def has_sides(options: Any) -> bool:
        count = by_consent(rules.game.setup_for(options)).min_players
        return any(side is not None for side in _sides(rules, options, count))

    if has_sides(options):
        return options
    switched = []
    for name, value in codec.fields_of(options).items():
        if value is False and name not in asked:
            try:
                switched.append(rules.read_options({**asked, name: True}))
            except Refusal:
                continue
    options = min(filter(has_sides, switched), key=seats, default=options)
    if seats(options) > SMALL_ROOM and not has_sides(options):
        raise ValidationError("options", "must have players play against each other")
    return options


def _sides(rules: Rulebook, options: Any, count: int) -> list[str | int | None]:
    """Of each seat, in a match for so many."""
    game, seats = rules.game, Seats(range(count))
    setup = game.setup_for(options)
    if setup.teams:
        return [setup.teams[each % len(setup.teams)] for each in seats]
    if "side" not in rules.hooks or game.prepare or setup.roles:
        return [game.planned_side(options, seats, each) or each for each in seats]
    state = game.start(options, seats, Random(0))
    return [game.side(state, each) for each in seats]
