"""The operator's routes about people."""

from typing import Annotated, Any

from gameserv.api.callers import Call, Caller
from gameserv.api.messages import Done
from gameserv.api.routing import After, route
from gameserv.community.moderation.messages import ListedPeople, ListedPerson
from gameserv.community.moderation.tables.actions import log
from gameserv.community.people.feature import People, PersonId
from gameserv.community.people.messages import LinkCode, NewName
from gameserv.engine.room import commands, operations
from gameserv.rooms.registry import Rooms
from gameserv.store.sql import Sql, literal

_PAGE_SIZE = 50


class OperatorsPeopleRoutes:
    def __init__(self, rooms: Rooms, feature: People) -> None:
        self._rooms = rooms
        self._db = rooms.db
        self._people = feature

    @route("GET", "/admin/people", Caller.OPERATOR)
    async def list_people(
        self,
        call: Call,
        q: Annotated[str, "An id, or a part of a name"] = "",
        after: After = 0,
    ) -> ListedPeople:
        """People, the newest first."""
        found = await self._db.read(lambda store: _search(store, q.strip(), after))
        more = str(after + _PAGE_SIZE) if len(found) > _PAGE_SIZE else None
        return ListedPeople(found[:_PAGE_SIZE], more)

    @route("POST", "/admin/people/<person>", Caller.OPERATOR)
    async def change_name(self, call: Call, person: PersonId, body: NewName) -> Done:
        """Rename a person, and their seats that have the old name."""
        old, rename = (await self._people.find(person)).name, commands.Rename(body.name)
        for seat in await self._people.rename(person, old, body.name):
            command = operations.command(seat.player, rename)
            await self._rooms.ask_if_open(seat.room, command)
        await self._db.execute(log("rename", person))
        return Done()

    @route("DELETE", "/admin/people/<person>", Caller.OPERATOR)
    async def remove_person(self, call: Call, person: PersonId) -> dict[str, Any]:
        """Erase a person, as they can themselves."""
        await self._people.find(person)
        await self._db.execute(log("erase", person))
        await self._people.eraser.erase(person)
        return {"removed": person}

    @route("POST", "/admin/people/<person>/links", Caller.OPERATOR, status=201)
    async def sign_in_code(self, call: Call, person: PersonId) -> LinkCode:
        """A link code for a person who has lost their devices."""
        await self._people.find(person)
        await self._db.execute(log("link", person))
        return await self._people.devices.new_link(call, person, None)


def _search(store: Sql, text: str, skip: int) -> list[ListedPerson]:
    """SQLite's `lower` knows only ASCII, so "čed" looks for "Čed" as well."""
    like = "lower(name) LIKE lower(?) ESCAPE '\\'"
    found = store.select(
        "SELECT p.*, (SELECT max(seen) FROM devices WHERE person = p.id), "
        "(SELECT count(*) FROM devices WHERE person = p.id) "
        "FROM (SELECT id, name, created FROM people WHERE erased IS NULL "
        f"AND (id = ? OR {like} OR {like}) ORDER BY created DESC, id LIMIT ? OFFSET ?) "
        "AS p ORDER BY created DESC, id",
        *(text, f"%{literal(text)}%", f"%{literal(text.title())}%"),
        *(_PAGE_SIZE + 1, skip),
    )
    return [ListedPerson(*row) for row in found]
