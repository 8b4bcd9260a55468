"""`gameserv verify`: every room replayed, and compared with what was stored."""

from argparse import ArgumentParser, Namespace

from tqdm import tqdm

from gameserv.cli import open_store, say
from gameserv.community import feature
from gameserv.community.people import consistency
from gameserv.engine.catalog import installed_games
from gameserv.engine.encoding.drift import RULES_CHANGED
from gameserv.engine.errors import Refusal
from gameserv.rooms.stored.audit import problem_with
from gameserv.rooms.stored.summaries import every_room
from gameserv.store.base import Store, StoreDamaged
from gameserv.store.sqlite import SqliteStore

_ADVICE = """
The history of these rooms is refused. After a clean stop their matches go on, and after
a crash they are set aside. To keep both, undo the edit, or make the new rule an option
whose default is the old rule. See "Changing a game" in docs/authors/contract.md."""


def add_to(parser: ArgumentParser) -> None:
    """replay every room in the store, and compare it with its snapshots"""
    parser.set_defaults(run=_verify)


def check_rooms(store: Store) -> int:
    """Name each room that is not sound, and return how many are not."""
    games, count, unsound, changed = installed_games(), 0, 0, False
    for info in tqdm(every_room(store), unit=" rooms", leave=False, disable=None):
        problem: str | None = "its game is not installed, so it cannot be replayed"
        try:
            if info.game in games:
                problem = problem_with(store, games[info.game], info.id)
        except StoreDamaged as error:
            problem = str(error)
        count += 1
        if problem:
            unsound += 1
            changed |= problem.startswith(RULES_CHANGED)
            with tqdm.external_write_mode():
                say(f"{info.id} ({info.game}): {problem}")
    say(f"Sound rooms: {count - unsound} of {count}")
    if changed:
        say(_ADVICE)
    return unsound


def check_people(store: Store) -> int:
    """Name each kind of fault in people's tables, and return how many there are."""
    try:
        faults, (people, matches) = (
            [*feature.faults(store)],
            consistency.totals(store),
        )
    except StoreDamaged as error:
        say(f"The tables of people cannot be read: {error}")
        return 1
    for fault, count in faults:
        say(f"There are {fault}: {count}")
    if people and not faults:
        say(f"Sound people: {people}, with match records: {matches}")
    return len(faults)


def _verify(arguments: Namespace) -> None:
    with open_store(arguments, even_damaged=True) as store:
        damage = store.damage() if isinstance(store, SqliteStore) else None
        if damage:
            say(f"The file {damage}")
        if check_rooms(store) + check_people(store) or damage:
            raise Refusal("damaged", "the store is not sound")
