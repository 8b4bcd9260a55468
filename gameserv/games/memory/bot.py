"""A bot that recalls the cards it has seen: the last few, or all of them."""

from collections.abc import Iterator, Sequence

from gameserv import Bot, Random
from gameserv.games.memory import model as m

Notes = tuple[m.OpenCard, ...]
"""Cards still in play, the one seen latest last."""

_EASY_SPAN = 5


class MemoryBot(Bot):
    levels = ("easy", "hard")

    def remember(self, notes: Notes | None, view: m.View) -> Notes:
        latest_first = dict.fromkeys(reversed([*(notes or ()), *_shown(view)]))
        kept = [
            each for each in latest_first if view.cards[each.card].scored_by is None
        ]
        return tuple(reversed(kept[:_EASY_SPAN] if self.level == "easy" else kept))

    def choose(
        self, view: m.View, legal: Sequence[m.Flip], notes: Notes | None, random: Random
    ) -> m.Flip:
        faces = {each.card: each.face for each in notes or ()}
        known = [flip for flip in legal if flip.card in faces]
        if view.mine and view.mine.held:
            wanted = {view.mine.held.face}
        else:
            seen = list(faces.values())
            wanted = {face for face in seen if seen.count(face) == 2}
        matching = [flip for flip in known if faces[flip.card] in wanted]
        unknown = [flip for flip in legal if flip.card not in faces]
        return random.choice(matching or unknown or legal)


def _shown(view: m.View) -> Iterator[m.OpenCard]:
    for pair in (view.mine and view.mine.last, view.last):
        if pair:
            yield from pair.cards
    for card in view.cards:
        if card.face is not None and card.scored_by is None:
            yield m.OpenCard(card.card, card.face)
    if view.mine and view.mine.held:
        yield view.mine.held
