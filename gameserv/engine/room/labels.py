"""Names made distinct, where two at one table look the same."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

from confusable_homoglyphs.utils import load

from gameserv.engine.room.names import visible_part
from gameserv.engine.room.state import RoomMeta

# These would reorder the text, and the number that a label adds to it.
_BIDI_CONTROLS = re.compile("[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]")


def room_labels(meta: RoomMeta) -> dict[int, str]:
    """The label of each player whom a state names, leavers included.

    Those who played keep their label when they leave. Other leavers give it up.
    """
    played = {each.player: each.name for each in meta.standings}
    played |= {each.player: each.name for each in meta.left if each.played}
    named = played | {each.id: each.name for each in meta.players.first()}
    others = [(e.player, e.name) for e in meta.left if e.player not in named]
    bots = {each.id for each in meta.players.first() if each.outside_bot}
    bots |= {each.player for each in meta.left if each.outside_bot}
    # So every table shows the mark, even one that cuts a long name short.
    return labels(
        (player, f"Bot {name}" if player in bots else name)
        for player, name in [*sorted(named.items()), *others]
    )


def labels(names: Iterable[tuple[int, str]]) -> dict[int, str]:
    """Of names that look the same, the first stays and the others get a number."""
    found: dict[int, str] = {}
    taken: set[str] = set()
    last_number: dict[frozenset[str], int] = {}
    for player, name in names:
        label = name = _BIDI_CONTROLS.sub("", name)
        looks = _skeletons(name)
        numbers = count(last_number.get(looks, 1) + 1)
        while not taken.isdisjoint(_skeletons(label)):
            last_number[looks] = next(numbers)
            label = f"{name} ({last_number[looks]})"
        taken |= _skeletons(label)
        found[player] = label
    return found


@lru_cache(maxsize=4096)
def _skeletons(name: str) -> frozenset[str]:
    """What a name looks like (Unicode TS 39), with its case folded before and after.

    "Ivan" must match both "ivan" and "lvan".
    """
    letters = unicodedata.normalize("NFD", visible_part(name))
    folded_first = letters.casefold().translate(_PROTOTYPES)
    folded_last = letters.translate(_PROTOTYPES).casefold().translate(_PROTOTYPES)
    return frozenset((folded_first, folded_last))


def _prototypes() -> dict[int, str]:
    """For each confusable character, the one text that stands for all like it."""
    similar = {
        text.strip("\u200e"): [each["c"].strip("\u200e") for each in others]
        for text, others in load("confusables.json").items()
    }

    def weight(text: str) -> tuple[int, int, bool, str]:
        return len(similar.get(text, ())), len(text), text.isascii(), text

    return {
        ord(text): max(text, others[0], key=weight)
        for text, others in similar.items()
        if len(text) == len(others) == 1
    }


_PROTOTYPES = _prototypes()
