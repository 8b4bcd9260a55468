"""Keeping each person's last address, without a write for every request."""

from gameserv.api.callers import Call
from gameserv.community.moderation.tables import addresses
from gameserv.net.http.proxies import SeenProxies
from gameserv.store.access import StoreAccess


class LastAddresses:
    def __init__(self, db: StoreAccess, proxies: SeenProxies) -> None:
        self._db = db
        self._proxies = proxies
        self._known: dict[str, str] = {}
        self._unsaved: dict[str, str] = {}

    def note(self, call: Call) -> None:
        person, address = call.me.id, call.address
        is_own = address not in self._proxies.addresses
        if address and is_own and self._known.get(person) != address:
            self._known[person] = self._unsaved[person] = address

    async def save(self) -> None:
        unsaved, self._unsaved = self._unsaved, {}
        if unsaved:
            await self._db.execute(*(addresses.note(*each) for each in unsaved.items()))

    async def sweep(self) -> None:
        """Whoever still plays is then saved again, with a new time."""
        self._known.clear()
        await self._db.run(addresses.delete_old)
