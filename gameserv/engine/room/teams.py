"""The teams and roles that players pick before a match."""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import ceil

from gameserv.engine.contract.room_setup import Seats, Setup
from gameserv.engine.contract.values import Map
from gameserv.engine.encoding.codec import ValidationError
from gameserv.engine.errors import Refusal
from gameserv.engine.room.commands import PickSeat
from gameserv.engine.room.entry import Entry
from gameserv.engine.room.events import SeatPicked
from gameserv.engine.room.roster import Player, Roster


def open_picks(setup: Setup, players: Roster, player: int) -> Iterator[PickSeat]:
    """The picks that would be accepted and change something."""
    seated = players[player]
    teams: list[str | None] = [*setup.teams] or [None]
    roles: list[str | None] = [*(role.name for role in setup.roles), None]
    picks = [PickSeat(team, role) for team in teams for role in roles]
    held = PickSeat(seated.team, seated.role)
    for pick in dict.fromkeys([*picks, PickSeat()]):
        if pick != held and not _is_taken(setup, players, player, pick):
            yield pick


def pick_seat(entry: Entry, player: int, pick: PickSeat) -> None:
    entry.require_no_match()
    require_free_seating(entry)
    setup = entry.setup()
    _require_one_of("team", pick.team, setup.teams)
    _require_one_of("role", pick.role, [role.name for role in setup.roles])
    if setup.teams and pick.role is not None and pick.team is None:
        raise ValidationError("command.team", "is required with a role")
    if _is_taken(setup, entry.meta.players, player, pick):
        raise Refusal("seat_taken", "That team is full, or that role is taken.")
    entry.emit(SeatPicked(player, pick.team, pick.role))


def require_free_seating(entry: Entry) -> None:
    if entry.meta.terms.seats:
        raise Refusal("reserved", "The seats of this room were fixed when it was made.")


def line_up(entry: Entry) -> Seats:
    """Give everybody a team and a role for the next match, as picked if possible."""
    setup, players = entry.setup(), list(entry.meta.players)
    teams = _fill_teams(setup, players)
    roles: dict[int, str] = {}
    for team in setup.teams or [None]:
        roles |= _fill_roles(setup, [p for p in players if teams.get(p.id) == team])
    for player in players:
        seat = teams.get(player.id), roles.get(player.id)
        if seat != (player.team, player.role):
            entry.emit(SeatPicked(player.id, *seat))
    return Seats([player.id for player in players], Map(teams), Map(roles))


def late_seat(setup: Setup, players: Roster) -> PickSeat:
    """The team and role for a player who joins a running match."""
    if not setup.teams and not setup.roles:
        return PickSeat()
    sizes = Counter(player.team for player in players)
    team = min(setup.teams, key=sizes.__getitem__, default=None)
    held = Counter(player.role for player in players if player.team == team)
    vacant = (role.name for role in setup.roles if held[role.name] < (role.count or 0))
    return PickSeat(team, next(vacant, _open_role(setup)))


def _require_one_of(field: str, name: str | None, names: Iterable[str]) -> None:
    if name is not None and name not in names:
        choices = ", ".join([*names, "null"])
        raise ValidationError(f"command.{field}", f"must be one of: {choices}")


def _is_taken(setup: Setup, players: Roster, player: int, pick: PickSeat) -> bool:
    mates = [each for each in players if each.team == pick.team and each.id != player]
    if pick.team is not None and len(mates) >= ceil(setup.players / len(setup.teams)):
        return True
    count = next((role.count for role in setup.roles if role.name == pick.role), None)
    return count is not None and sum(m.role == pick.role for m in mates) >= count


def _fill_teams(setup: Setup, players: list[Player]) -> dict[int, str]:
    if not setup.teams:
        return {}
    members = {team: [p for p in players if p.team == team] for team in setup.teams}
    for player in players:
        if player.team not in members:
            min(members.values(), key=len).append(player)
    # A match that starts by itself cannot be refused, so a short team gets a player.
    needed = max(min(setup.min_players, len(players)) // len(setup.teams), 1)
    while len(short := min(members.values(), key=len)) < needed:
        largest = max(members.values(), key=len)
        if len(largest) <= needed:
            break
        short.append(largest.pop())
    return {player.id: team for team, each in members.items() for player in each}


def _fill_roles(setup: Setup, team: list[Player]) -> dict[int, str]:
    roles: dict[int, str] = {}
    for role in setup.roles:
        wanting = [player.id for player in team if player.role == role.name]
        roles |= dict.fromkeys(wanting[: role.count], role.name)
    counted = {role.name: role.count for role in setup.roles if role.count}
    for name, count in counted.items():
        # Those with no pick go first, then those who picked a role with no count.
        spare = [player.id for player in team if roles.get(player.id) not in counted]
        spare.sort(key=roles.__contains__)
        missing = count - list(roles.values()).count(name)
        roles |= dict.fromkeys(spare[:missing], name)
    if (rest := _open_role(setup)) is not None:
        roles = {player.id: rest for player in team} | roles
    return roles


def _open_role(setup: Setup) -> str | None:
    return next((role.name for role in setup.roles if role.count is None), None)
