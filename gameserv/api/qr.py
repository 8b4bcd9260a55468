"""The QR codes of invitations. Drawing one costs as much as a hundred moves."""

import re
from typing import Annotated

import segno
from twisted.internet.interfaces import IReactorTime

from gameserv.engine.contract.values import Length
from gameserv.engine.encoding.codec import ValidationError
from gameserv.net.limits import RateLimiters
from gameserv.ops.settings import Limits

_KEPT = 256

Base = Annotated[str, Length(1, 300), "The server's root as you dial it"]


def checked_base(base: str) -> str:
    if base and not re.fullmatch(r"https?://[!-~]+", base):
        raise ValidationError("base", "must be an http or https address")
    return base


class QrCodes:
    def __init__(self, clock: IReactorTime, limits: Limits) -> None:
        self._new = RateLimiters(clock, "new invitations", limits.rooms_per_minute, 60)
        self._drawn: dict[str, tuple[str, ...]] = {}

    def draw(self, url: str, address: str | None) -> tuple[str, ...]:
        """Rows of 0 and 1."""
        if url not in self._drawn:
            self._new.charge(address)
            if len(self._drawn) >= _KEPT:
                del self._drawn[next(iter(self._drawn))]
            matrix = segno.make_qr(url).matrix
            self._drawn[url] = tuple("".join(map(str, row)) for row in matrix)
        return self._drawn[url]
