"""Bela's bots: the standard one follows rules of thumb, and the expert looks ahead."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from gameserv import Bot, Random, Turn
from gameserv.games.bela import bot_rules
from gameserv.games.bela import model as m
from gameserv.games.bela.expert.choices import Expert
from gameserv.games.bela.expert.deals import (
    Tricks,
    possible_cards,
    unseen_cards,
    with_trick,
)
from gameserv.games.bela.model import Phase

_BEFORE_PLAY = (Phase.DEALING, Phase.BIDDING, Phase.DISCARDING, Phase.DECLARING)


class BelaBot(Bot):
    levels = ("", "expert")
    arena_options: ClassVar[Mapping[str, Any]] = {"players": 4}

    @staticmethod
    def sides(players: int) -> int:
        return 2 if players == 4 else players

    def remember(self, notes: Tricks | None, view: m.View) -> Tricks:
        if view.phase in _BEFORE_PLAY:
            return ()
        return with_trick(notes or (), view.trick.cards)

    def choose_with(self, turn: Turn) -> Any:
        if self.level == "expert":
            expert = Expert(turn, self.remember(turn.notes, turn.view), self.player)
            match turn.view.phase:
                case Phase.BIDDING:
                    return expert.bid()
                case Phase.DISCARDING:
                    return expert.discard()
                case Phase.PLAYING:
                    return expert.play()
        return super().choose_with(turn)

    def choose(
        self, view: m.View, legal: Sequence[Any], notes: Tricks | None, random: Random
    ) -> Any:
        match view.phase:
            case Phase.BIDDING:
                return max(legal, key=lambda bid: _bid_worth(bid, view))
            case Phase.DISCARDING:
                worth = bot_rules.discard_worth
                return max(legal, key=lambda d: worth(d.cards, view.hand, view.trump))
            case Phase.DECLARING:
                return max(legal, key=lambda each: len(each.cards))
        unseen = unseen_cards(view, self.remember(notes, view))
        play = bot_rules.CardWeigher(view, self.player, unseen)
        return max(
            legal, key=lambda each: (play.worth(each.card), type(each) is m.CallBela)
        )

    def could_hold(self, turn: Turn, field: str, key: Any, value: Any) -> bool:
        tricks = self.remember(turn.notes, turn.view)
        if field == "hands":
            return value in possible_cards(turn.view, tricks)[key]
        return field in ("submitted", "opening") or value in unseen_cards(
            turn.view, tricks
        )


def _bid_worth(bid: m.Pass | m.CallTrump, view: m.View) -> float:
    if isinstance(bid, m.Pass):
        return bot_rules.STRENGTH_TO_CALL[len(view.seats)]
    return bot_rules.trump_strength(view.hand, bid.suit)
