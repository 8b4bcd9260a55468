"""What a room was opened on. It binds everybody in it, the host too."""

from functools import lru_cache

from attrs import evolve, frozen

from gameserv.engine.contract.room_setup import RematchPolicy, Setup, StartPolicy
from gameserv.engine.room.roster import SMALL_ROOM


@frozen
class Terms:
    """A rated room, a challenge and a tournament's table differ only in these."""

    rated: bool = False
    seats: tuple[str, ...] = ()
    """The only people who may sit, in seat order. "" is a seat that was given up."""
    hosted: bool = True
    """Without a host the options are fixed, and the room plays one match."""
    report_to: str = ""
    """Names whatever opened the room, which hears its result and closes it."""
    key_hash: str = ""
    """Of the key that finds this room again."""
    together: bool = False
    """The match begins only when somebody sits down while all the others are here."""

    @property
    def need_consent(self) -> bool:
        """Whether a match begins only once every player has agreed to its options."""
        return self.rated or bool(self.seats)

    @property
    def is_contest(self) -> bool:
        """Whether the result counts for something outside the room."""
        return self.rated or not self.hosted


@lru_cache(maxsize=256)
def by_consent(setup: Setup) -> Setup:
    """A game's setup, where no match may begin by itself."""
    most = min(setup.players, SMALL_ROOM)
    return evolve(
        setup,
        players=most,
        min_players=min(max(setup.min_players, 2), most),
        start=StartPolicy.BY_HOST,
        rematch=RematchPolicy.UNANIMOUS,
        patience_seconds=None,
    )
