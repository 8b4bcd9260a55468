"""The rooms dialect: one event each way, named rooms, and three players or four."""

from typing import Any

from gameserv.classic import Change, Status, events
from gameserv.classic.socketio import Event, Wait
from gameserv.games.bela import model as m
from gameserv.games.bela.cards import PLACES, Card, points_of
from gameserv.games.bela.classic.dialects.base import (
    COVERED,
    TEAMS,
    AnswerBela,
    Dialect,
    Messages,
    Move,
    Reorder,
    Request,
    Sit,
    bid,
    is_original,
)


def _say(action: str, **fields: Any) -> Event:
    return Event("serverMessage", {"action": action, **fields})


class RoomsDialect(Dialect):
    name = "rooms"

    @staticmethod
    def read(event: Event) -> Request | None:
        if event.name != "clientMessage" or not isinstance(event.argument, dict):
            return None
        field = event.argument.get
        match field("action"):
            case "JOIN_ROOM":
                return Sit(field("username"), field("roomId"), field("roomCapacity"))
            case "REORDER_PLAYERS":
                return Reorder(field("usernames"))
            case "CALLED_TRUMP":
                return bid(field("trump"))
            case "CALLED_SCALE":
                return Move(m.Declare, {"cards": field("cards")})
            case "DISCARDED":
                return Move(m.Discard, {"cards": field("cards")})
            case "PLAYED_CARD":
                return Move(m.Play, {"card": field("card")})
            case "CALLED_BELA":
                return AnswerBela(field("card"), field("called"))
        return None

    @staticmethod
    def fits(options: m.Options) -> bool:
        return options.players is not None and is_original(options)

    @staticmethod
    def seat_refused(name: str) -> Event:
        return _say("NO_ROOM")

    def on_event(self, event: object, change: Change) -> Messages:
        match event:  # the most common first
            case m.PhaseSet():
                yield from self.prompt()
                if change.events[0] == m.Passed(self.player):
                    yield self._hand()
            case m.CardPlayed(player, card):
                yield self._accepted(player, card)
                if player == self.player:
                    yield self._hand()
            case m.TrickGathered():
                yield self._game_points()
            case events.PlayerJoined() | events.PlayerLeft() | events.Configured():
                if event is change.events[0] and not change.before.meta.match:
                    yield self._waiting()
                    yield from self._arrangement()
            case events.HostChanged() if event is change.events[0]:
                yield from self._arrangement()
            case events.MatchStarted(state):
                earlier = change.before.state
                if earlier is None or earlier.seats != state.seats:
                    yield _say("UPDATE_USERS", users=self.usernames())
                if earlier is not None:
                    yield self._match_points()
                yield self._hand()
            case m.Dealt() | m.Discarded(self.player):
                yield self._hand()
            case m.TrumpCalled():
                yield from self._trump()
                yield self._hand()
            case m.Announced(player, points):
                yield _say("ANNOUNCE_SCALE", username=self.names[player], points=points)
            case m.Shown(declarations):
                if declarations:
                    yield _say("SHOW_SCALES", scales=self.scales())
                if self.deal.outcome is None:
                    yield self._game_points()
            case m.BelaCalled():
                yield _say("INFO", message="BELA!")
            case m.Scored(m.Row(fell=int(), caller=int(caller))):
                yield _say("INFO", message=f"{self._side(caller)} je pao!")
            case m.Written(_, winners):
                yield self._match_points()
                if winners:
                    side = self._side(winners[0])
                    yield _say("INFO", message=f"{side} je pobijedio!")

    def closed_by(self, quitter: int) -> Messages:
        yield _say("INFO", message=f"Igrač {self.names[quitter]} je otišao!")
        yield Wait(self.pause)
        yield _say("NO_ROOM")

    def resumed(self, offer: Card | None) -> Messages:
        # Only the first ends the client's spinner, and only the second closes it.
        yield self._waiting()
        yield _say("UPDATE_USERS", users=self.usernames())
        yield self._hand()
        yield self._match_points()
        yield from self._trump()
        yield self._game_points()
        for played in self.deal.trick.cards:
            yield self._accepted(played.player, played.card)
        yield Wait(self.pause)
        yield from self.open_prompt(offer)

    def bela_offered(self, card: Card) -> Event:
        return _say("CALL_BELA", card=card)

    def refused(self, request: Request) -> Messages:
        yield _say("INFO", message="REKA SAN NE MOŽE!")
        if isinstance(request, Reorder):
            yield from self._arrangement()
        elif self.answered_a_form(request):
            if self.state.phase is m.Phase.BIDDING:
                yield Wait(self.pause)  # or the notice's timer closes the dialog
            elif self.state.phase is m.Phase.DISCARDING:
                yield self._hand()
            yield from self.prompt()

    def prompt(self) -> Messages:
        """A discard has none: the length of the hand asks for it."""
        state = self.state
        if state.turn is None:
            return
        name = self.names[state.turn]
        if state.phase is m.Phase.BIDDING:
            yield _say(
                "CALL_TRUMP", username=name, lastCall=state.turn == state.deal.dealer
            )
        elif state.phase is m.Phase.DECLARING:
            yield _say("CALL_SCALE", username=name)
        elif state.phase is m.Phase.PLAYING:
            yield _say("PLAY_CARD", username=name)

    def _waiting(self) -> Event:
        meta = self.room_state.meta
        seated, capacity = len(meta.players), meta.options.players
        if seated < capacity:
            message = f"Čekamo još igrača ({seated}/{capacity})"
        else:
            message = "Admin mijenja redoslijed igrača"
        return _say("INFO_WAITING", message=message)

    def _arrangement(self) -> Messages:
        meta = self.room_state.meta
        if (
            meta.status is Status.WAITING
            and meta.host == self.player
            and len(meta.players) == meta.options.players
        ):
            yield _say("ARRANGE_USERS", users=self.usernames())

    def _hand(self) -> Event:
        cards = self.cards()
        hand = [self._entry(card) for card in cards]
        return _say("SET_HAND", hand=hand, displayAll=COVERED not in cards)

    def _entry(self, card: str) -> dict[str, Any]:
        if card == COVERED:
            return {"sign": card}
        return {
            "sign": card,
            "points": points_of([card], self.deal.trump),
            "scalePriority": PLACES[card],
            "trump": card[0] == self.deal.trump,
        }

    def _trump(self) -> Messages:
        if self.deal.caller is not None:
            name = self.names[self.deal.caller]
            yield _say("SET_TRUMP", username=name, trump=self.deal.trump)

    def _accepted(self, player: int, card: Card) -> Event:
        return _say("ACCEPT_CARD", username=self.names[player], card=card)

    def _game_points(self) -> Event:
        return _say("GAME_POINTS", gamePoints=self.deal.points)

    def _match_points(self) -> Event:
        games = [row.points for row in self.state.sheet]
        return _say("MATCH_POINTS", games=games, total=self.state.totals)

    def _side(self, player: int) -> str:
        if len(self.state.seats) == 3:
            return f"Igrač {self.names[player]}"
        return f"Tim {TEAMS[self.side_of(player)]}"
