"""The fields of a state that all viewers share, and that a move does not change."""

from itertools import islice
from typing import Any

from gameserv.api.hint import why_no_hints
from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.room_setup import RematchPolicy
from gameserv.engine.room.admission import missing_people, why_no_seat
from gameserv.engine.room.attendance import can_be_away
from gameserv.engine.room.labels import room_labels
from gameserv.engine.room.roster import Hold, Leaver, Player
from gameserv.engine.room.sides import team_of
from gameserv.engine.room.standings import result_of
from gameserv.engine.room.state import PLAYING, RoomMeta, RoomState, Status
from gameserv.rooms.live.presence import Presence

MOST_PLAYERS = 100
LARGE_CROWD, MOST_OF_A_LARGE_CROWD = 1000, 10
"""Past so many players, a hundred names would be most of what each is sent."""

_REMATCH_BY = {RematchPolicy.UNANIMOUS: "all", RematchPolicy.BY_HOST: "host"}


def shared_fields(
    rules: Rulebook,
    room_state: RoomState,
    presence: Presence,
    latest: RoomMeta,
    teams: bool = True,
) -> dict[str, Any]:
    """Only `teams` needs the game's state. `room_state` may be older than `latest`."""
    meta = room_state.meta
    setup, labels = meta.setup(rules.game), room_labels(meta)
    most = MOST_OF_A_LARGE_CROWD if meta.players.count > LARGE_CROWD else MOST_PLAYERS
    return {
        "game": rules.name,
        "status": meta.status,
        "options": meta.options,
        "players": [
            {
                "player": player.id,
                "name": player.name,
                "label": labels[player.id],
                "connected": player.hold is Hold.BOT or presence.connected(player.id),
                "bot": player.bot is not None or player.outside_bot,
                "stand_in": player.bot is not None and player.hold is not Hold.BOT,
                "host": player.id == meta.host,
                "team": _team(rules, room_state, player) if teams else None,
                "role": player.role,
                "muted": player.muted,
                "person": _person(player, latest),
                "wins": meta.wins.get(player.id, 0),
            }
            | ({"outside_bot": True} if player.outside_bot else {})
            | ({"moves_at_random": True} if player.moves_at_random else {})
            for player in islice(meta.players, most)
        ],
        "player_count": meta.players.count,
        "min_players": setup.min_players,
        "max_players": setup.players,
        "joinable": meta.joinable,
        "hints": why_no_hints(rules, meta) is None,
        "rated": meta.terms.rated,
        "reserved": len(missing_people(meta)) if meta.terms.seats else None,
        "hosted": meta.terms.hosted,
        "report_to": meta.terms.report_to,
        "moved_to": meta.moved_to,
        "unagreed": _unagreed(meta),
        "changed_options": meta.changed_options,
        "has_seat": why_no_seat(rules.game, meta) is None,
        "locked": bool(meta.password_hash),
        "left": [_leaver(each, labels) for each in meta.left[-most:]],
        "result": result_of(meta),
        "rematch": _rematch(meta, setup.rematch),
    }


def have_same_fields(one: RoomMeta, other: RoomMeta) -> bool:
    """Whether `shared_fields` gives the same, as from one match to the next."""
    return one is other or (
        one.status is other.status is PLAYING
        and one.players is other.players
        and one.options is other.options
        and one.host == other.host
        and one.terms is other.terms
        and one.joinable == other.joinable
        and one.password_hash == other.password_hash
        and one.left == other.left
        and one.wins is other.wins
        and one.stalling is other.stalling
    )


def absent_players(meta: RoomMeta, presence: Presence) -> list[int]:
    """Those whose absence counts."""
    return [
        player.id
        for player in meta.players.first()
        if (not presence.connected(player.id) or player.id in meta.stalling)
        and can_be_away(meta, player.id)
    ]


def _person(player: Player, latest: RoomMeta) -> str | None:
    """A nickname must not lead to a profile, not even by way of the room's history."""
    seated = latest.players.get(player.id)
    is_shown = latest.terms.rated or (seated and seated.shows_person)
    return player.person if is_shown else None


def _team(rules: Rulebook, room_state: RoomState, player: Player) -> str | None:
    meta = room_state.meta
    if meta.status is PLAYING:
        return team_of(rules, meta, room_state.state, player.id)
    if (
        player.team is None
        and meta.status is Status.WAITING
        and "planned_side" in rules.hooks
    ):
        return rules.game.planned_side(meta.options, meta.players.seats(), player.id)
    return player.team


def _leaver(leaver: Leaver, labels: dict[int, str]) -> dict[str, Any]:
    remover = "operator" if leaver.by is None else "host"
    return {
        "player": leaver.player,
        "name": leaver.name,
        "label": labels[leaver.player],
        "removed_by": remover if leaver.removed else None,
        "by": leaver.by,
    }


def _unagreed(meta: RoomMeta) -> list[int]:
    if meta.match or not meta.terms.need_consent:
        return []
    return [each for each in meta.players.seats() if each not in meta.agreed]


def _rematch(meta: RoomMeta, policy: RematchPolicy) -> dict[str, Any] | None:
    if (
        meta.status is not Status.OVER
        or policy not in _REMATCH_BY
        or not meta.terms.hosted
    ):
        return None
    return {"by": _REMATCH_BY[policy], "agreed": sorted(meta.agreed)[:MOST_PLAYERS]}
