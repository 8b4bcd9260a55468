"""The one place where a server's parts and features are put together."""

from gameserv.api.app import Api
from gameserv.api.hint import HintRoutes
from gameserv.api.play_routes import PlayRoutes
from gameserv.api.qr import QrCodes
from gameserv.api.room_routes import RoomRoutes
from gameserv.api.server_routes import ServerRoutes
from gameserv.community.challenges.feature import Challenges
from gameserv.community.decks.feature import Decks
from gameserv.community.feature import Community
from gameserv.community.matchmaking.feature import Matchmaking
from gameserv.community.members.feature import Members
from gameserv.community.moderation.feature import Moderation
from gameserv.community.notifications.alerts import Alerts
from gameserv.community.notifications.webhooks import Webhooks
from gameserv.community.outbox import Outbox
from gameserv.community.outside_bots.feature import OutsideBots
from gameserv.community.people.feature import People
from gameserv.community.ratings.feature import Ratings
from gameserv.community.tournaments.feature import Tournaments
from gameserv.net.http.outgoing import Posts
from gameserv.net.http.site import Site
from gameserv.ops.periodic import PeriodicTasks
from gameserv.rooms.gateway import Gateway
from gameserv.rooms.registry import Rooms
from gameserv.rooms.upkeep.expiry import Expirer
from gameserv.server.router import Router
from gameserv.workers.pool import Pool


class Server:
    """All that stands on a store's rooms. It is ready to serve once it is made."""

    def __init__(
        self, rooms: Rooms, pool: Pool, poster: Posts, featured: str | None = None
    ) -> None:
        """The `featured` game's classic wire is at `/` too."""
        db, clock, settings = rooms.db, rooms.clock, rooms.settings
        self.gateway = gateway = Gateway(rooms, pool)
        self.expirer = Expirer(rooms)
        self.api = api = Api(gateway)
        qr_codes = QrCodes(clock, settings.limits)
        api.add(ServerRoutes(api, rooms, gateway))
        api.add(RoomRoutes(api, rooms, gateway, qr_codes))
        api.add(PlayRoutes(rooms, gateway, api.callers))
        api.add(HintRoutes(rooms, gateway))

        tasks = PeriodicTasks(clock, db.works)
        self.community = community = Community(api, rooms.services.projections, tasks)
        add = community.add
        outbox = add(Outbox(db))
        people = add(People(api, rooms, gateway, qr_codes, community))
        add(Members(api, gateway, qr_codes, people.identities))
        add(Moderation(api, rooms, gateway, people))
        add(Alerts(api, db, outbox, poster, settings))
        add(Challenges(api, rooms, people))
        add(Webhooks(db, outbox, poster, settings.webhooks))
        add(OutsideBots(rooms))
        add(Decks(rooms, pool))
        matchmaking = add(Matchmaking(rooms, gateway))
        matchmaking.skills = add(Ratings(api, rooms, outbox)).skills
        add(Tournaments(api, gateway, qr_codes, outbox))
        community.startService()

        router = Router(api, gateway, featured)
        self.site = Site(router, clock, settings, gateway.occupancy, rooms.shares)

    async def close(self) -> None:
        """Answer what is on its way to the store, then hang up."""
        self.community.stopService()
        await self.gateway.close()
