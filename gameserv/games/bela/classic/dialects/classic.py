"""The classic dialect: an event for each message, and always four players."""

from collections.abc import Sequence

from gameserv.classic import Change, Status, events
from gameserv.classic.socketio import Event, Wait
from gameserv.games.bela import model as m
from gameserv.games.bela.cards import Card
from gameserv.games.bela.classic.dialects.base import (
    COVERED,
    TEAMS,
    AnswerBela,
    Dialect,
    Messages,
    Move,
    Quit,
    Request,
    Sit,
    bid,
    is_original,
)


class ClassicDialect(Dialect):
    name = "classic"

    @staticmethod
    def read(event: Event) -> Request | None:
        match event.name, event.argument:
            case "newUser", name:
                return Sit(name)
            case "calledTrump", suit:
                return bid(suit)
            case "calledScale", cards:
                return Move(m.Declare, {"cards": cards, "more": True})
            case "cardPlayed", card:
                return Move(m.Play, {"card": card})
            case "calledBela", {"card": card, "called": called}:
                return AnswerBela(card, called)
            case "calledBela", _:
                return AnswerBela(None, None)
            case "userLeaves" | "killedMatch" as name, _:
                return Quit(even_after_the_match=name == "killedMatch")
        return None

    @staticmethod
    def fits(options: m.Options) -> bool:
        # A table of the rooms dialect lacks the opening pause that this client needs.
        return (
            options.players == 4 and options.dialect != "rooms" and is_original(options)
        )

    @staticmethod
    def seat_refused(name: str) -> Event:
        return _hand(name, None, False)

    def on_event(self, event: object, change: Change) -> Messages:
        match event:  # the most common first
            case m.PhaseSet():
                yield from self.prompt()
                if change.events[0] == m.Passed(self.player):
                    yield self._hand()
            case m.CardPlayed(player, card):
                yield self._card("acceptCard", player, card)
                if player == self.player:
                    yield self._hand()
            case m.TrickGathered():
                yield self._game_points()
            case events.PlayerJoined(player):
                if player.id == self.player:
                    yield self._no_hand()
                yield self._users("updateUsernames")
            case events.PlayerLeft() if event is change.events[0]:
                yield self._users("updateUsernames")
            case events.RematchAgreed(self.player):
                yield self._no_hand()
            case events.MatchStarted():
                if change.before.meta.match:
                    yield self._users("updateUsernames")
                yield self._hand()
                yield self._users("updateUsers")
            case events.MatchEnded(winners):
                yield Event("endMatch", TEAMS[self.side_of(winners[0])])
            case m.Dealt():
                yield self._hand()
            case m.TrumpCalled():
                yield from self._trump()
                yield self._hand()
            case m.Submitted(self.player) if event is change.events[-1]:
                yield from self.prompt()
            case m.Announced(player, points):
                yield self._announcement(player, points, bela=False)
            case m.Shown(declarations):
                if declarations:
                    yield Event("showScales", self.scales())
                if self.deal.outcome is None:
                    yield self._game_points()
            case m.BelaCalled(player, points):
                yield self._announcement(player, points, bela=True)
                yield self._game_points()
            case m.Scored(m.Row(fell=int(side))):
                yield Event("fail", TEAMS[side])
            case m.Written():
                yield self._match_points()

    def closed_by(self, quitter: int) -> Messages:
        yield Event("killMatch", self.names[quitter])

    def resumed(self, offer: Card | None) -> Messages:
        if self.room_state.meta.status is not Status.PLAYING:
            yield self._no_hand()
            return
        yield self._hand()
        yield self._users("updateUsers")
        yield from self._deal_so_far()
        yield Wait(self.pause)
        yield from self.open_prompt(offer)

    def moved(self, offer: Card | None) -> Messages:
        """For the connection that the bundle opens on agreeing to a rematch."""
        if self.room_state.meta.status is not Status.PLAYING:
            yield self._no_hand()
            return
        yield self._hand()
        yield self._users("updateUsernames")
        yield self._users("updateUsers")
        if self.deal.trump or self.state.sheet:
            yield from self._deal_so_far()
        # `updateUsers` starts a timer that closes whichever dialog is the latest.
        yield Wait(self.pause)
        yield from self.open_prompt(offer)

    def bela_offered(self, card: Card) -> Event:
        return self._card("callBela", self.player, card)

    def refused(self, request: Request) -> Messages:
        yield Event("moveNotAllowed", self.names[self.player])
        if isinstance(request, Move) and request.kind is m.Play:
            yield Event("cardNotAllowed", self.names[self.player])
        if self.answered_a_form(request):
            yield from self.prompt()

    def prompt(self) -> Messages:
        state = self.state
        if state.turn is None:
            return
        name = self.names[state.turn]
        if state.phase is m.Phase.BIDDING:
            last = state.turn == state.deal.dealer
            yield Event("callTrump", {"username": name, "lastCall": last})
        elif state.phase is m.Phase.DECLARING:
            yield Event("callScale", name)
        else:
            yield Event("playCard", name)

    def _deal_so_far(self) -> Messages:
        yield self._match_points()
        yield from self._trump()
        yield self._game_points()
        for played in self.deal.trick.cards:
            yield self._card("acceptCard", played.player, played.card)

    def _hand(self) -> Event:
        cards = self.cards()
        return _hand(self.names[self.player], cards, COVERED not in cards)

    def _no_hand(self) -> Event:
        return _hand(self.names[self.player], [], False)

    def _users(self, event: str) -> Event:
        names = self.usernames()
        teams = {"A": names[0::2], "B": names[1::2]}
        return Event(event, {"usernames": names, "teams": teams})

    def _trump(self) -> Messages:
        if self.deal.caller is not None:
            name = self.names[self.deal.caller]
            yield Event("setTrump", {"trump": self.deal.trump, "username": name})

    def _announcement(self, player: int, points: int, bela: bool) -> Event:
        fields = {"username": self.names[player], "points": points, "bela": bela}
        return Event("announceScale", fields)

    def _card(self, event: str, player: int, card: Card) -> Event:
        return Event(event, {"username": self.names[player], "card": card})

    def _game_points(self) -> Event:
        return Event("gamePoints", _by_team(self.deal.points))

    def _match_points(self) -> Event:
        rows = [_by_team(row.points) for row in self.state.sheet]
        # The bundles, which all speak Engine.IO 3, overwrite the first row.
        games = [_by_team((0, 0)), *rows] if self.version == 3 else rows[::-1]
        return Event(
            "matchPoints", {"games": games, "total": _by_team(self.state.totals)}
        )


def _hand(name: str, cards: Sequence[str] | None, is_open: bool) -> Event:
    return Event("hand", {"username": name, "hand": cards, "display8": is_open})


def _by_team(points: Sequence[int]) -> dict[str, int]:
    return dict(zip(TEAMS, points, strict=True))
