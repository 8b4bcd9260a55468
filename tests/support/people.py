"""A person's calls, for any server that has `request`."""

RESIGN = {"type": "resign"}


class Person:
    def __init__(self, server, name="Ana", made=None, headers=(), bot=False, **origin):
        """`headers`, and an `address` in memory, go with every request."""
        self.server, self.name = server, name
        self._headers, self._origin = dict(headers), origin
        made = made or self._send("POST", "people", {"name": name, "bot": bot}, {}).json
        self.id, self.key = made["id"], made["key"]

    def call(self, method, path, body=None):
        return self._send(method, path, body, {"Person-Key": self.key})

    def _send(self, method, path, body, headers):
        more = {"headers": self._headers | headers, **self._origin}
        return self.server.request(method, f"/api/v1/{path}", body, **more)

    def get(self, path):
        answer = self.call("GET", path)
        assert answer.status == 200, answer.body
        return answer.json

    def try_join(self, room):
        return self.call("POST", f"rooms/{room}/players", {"name": self.name})

    def join(self, room):
        answer = self.try_join(room)
        assert answer.status == 201, answer.body
        return answer.json["token"]

    def on_another_device(self):
        code = self.call("POST", "me/links").json["code"]
        made = self.server.request("POST", "/api/v1/people/link", {"code": code})
        return Person(self.server, self.name, made.json)

    def rating(self):
        return next((each["rating"] for each in self.get("me")["ratings"]), None)


def duel(server, black, white, rated=True, **options):
    """A room of Go for two, and both tokens."""
    room = server.create("go", options={"duel": True, **options}, rated=rated)
    return room, black.join(room), white.join(room)


def open_the_game(server, room, black, white):
    """Both move, so that the match counts. It gives White's token."""
    for point, token in enumerate([black, white]):
        server.command(room, token, {"type": "vote", "point": point})
    return white


def everybody_moves(server, room, tokens):
    """In any game, on a fake clock."""
    unmoved = set(tokens)
    for _ in range(200):
        for token in tokens:
            if legal := server.state(room, token)["legal"]:
                server.command(room, token, legal[len(legal) // 2])
                unmoved.discard(token)
            if not unmoved:
                return
        server.advance(1)
    raise AssertionError("somebody never moved")


def beat(winner, loser):
    room, *tokens = duel(winner.server, winner, loser)
    token = open_the_game(winner.server, room, *tokens)
    winner.server.command(room, token, RESIGN)
    return room
