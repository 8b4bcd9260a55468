"""Outside bots as a feature. One is online for as long as it renews its offer."""

from typing import Annotated, Any

from attrs import frozen

from gameserv.api.callers import Call, Caller
from gameserv.api.messages import Done, Object
from gameserv.api.routing import route
from gameserv.community.feature import Feature
from gameserv.community.outside_bots import tables
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.rooms.registry import Rooms

OFFER_SECONDS = 30

_MOST_LISTED = 50
_LARGEST_OPTIONS = 2000

GameName = Annotated[str, "A game's name"]


@frozen
class Offer:
    options: Annotated[Any, "Those that a room must have"] = None


@frozen
class Offered:
    options: Annotated[Object, "Those that you named, as a room shows them"]
    seconds: Annotated[float, "How long the offer lasts, unless you make it again"]


@frozen
class OnlineBots:
    bots: Annotated[tuple[tables.OnlineBot, ...], "The oldest 50"]


class OutsideBots(Feature):
    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms
        self._db = rooms.db

    async def export(self, person: str) -> dict[str, Any]:
        offers = await self._db.read(lambda store: tables.of_person(store, person))
        return {"offers": offers} if offers else {}

    async def forget(self, person: str) -> None:
        await self._db.execute(tables.forget(person))

    @route("GET", "/games/<name>/bots")
    async def online_bots(self, call: Call, name: GameName) -> OnlineBots:
        """The outside bots that take challenges now."""
        self._require_game(name)
        found = await self._db.read(lambda it: tables.online(it, name, _MOST_LISTED))
        return OnlineBots(tuple(found))

    @route("POST", "/me/offers/<name>", Caller.PERSON)
    async def offer(self, call: Call, name: GameName, body: Offer) -> Offered:
        """As a bot, be listed as online for a game."""
        if not call.me.bot:
            raise Refusal("forbidden", 'Only a person made with "bot": true can offer.')
        self._require_game(name)
        named = {} if body.options is None else body.options
        read = codec.parse(codec.encode(self._rooms.games[name].read_options(named)))
        options = {key: value for key, value in read.items() if key in named}
        if len(encoded := codec.encode(options)) > _LARGEST_OPTIONS:
            why = f"The options of an offer may have {_LARGEST_OPTIONS} bytes."
            raise Refusal("too_large", why)
        self._rooms.shares.current().stored(len(encoded))
        await self._db.execute(tables.renew(call.me.id, name, encoded, OFFER_SECONDS))
        return Offered(options, OFFER_SECONDS)

    @route("DELETE", "/me/offers", Caller.ANY_PERSON)
    async def end_offers(self, call: Call) -> Done:
        """As a bot, go offline at once."""
        await self.forget(call.me.id)
        return Done()

    def _require_game(self, name: str) -> None:
        if name not in self._rooms.games:
            raise Refusal("not_found", "There is no such game.")
