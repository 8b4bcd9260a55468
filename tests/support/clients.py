"""The native REST calls, for any server that has `request`."""

import json

from attrs import frozen


@frozen
class Answer:
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class NativeCalls:
    def create(self, game, **fields):
        answer = self.request("POST", "/api/v1/rooms", {"game": game, **fields})
        assert answer.status == 201, answer.body
        return answer.json["id"]

    def try_join(self, room, name="Ana", **fields):
        path = f"/api/v1/rooms/{room}/players"
        return self.request("POST", path, {"name": name, **fields})

    def join(self, room, name="Ana", **fields):
        answer = self.try_join(room, name, **fields)
        assert answer.status == 201, answer.body
        return answer.json["token"]

    def table(self, game, players=2, **options):
        """A new room's id, and its players' tokens."""
        room = self.create(game, options=options)
        return room, [self.join(room, f"Player {n}") for n in range(players)]

    def state(self, room, token=None, query=""):
        answer = self.request("GET", f"/api/v1/rooms/{room}{query}", token=token)
        assert answer.status == 200, answer.body
        return answer.json

    def try_command(self, room, token, command, id=None, **fields):
        if isinstance(command, str):
            command = {"type": command}
        body = {"id": id, "command": command, **fields}
        return self.request("POST", f"/api/v1/rooms/{room}/commands", body, token)

    def command(self, room, token, command, id=None):
        answer = self.try_command(room, token, command, id)
        assert answer.status == 200, answer.body
        return answer.json["seq"]

    def try_bot(self, room, token, **fields):
        return self.request("POST", f"/api/v1/rooms/{room}/bots", fields, token)

    def bot(self, room, token, **fields):
        answer = self.try_bot(room, token, **fields)
        assert answer.status == 201, answer.body
        return answer.json["player"]

    def remove(self, room, token, player):
        path = f"/api/v1/rooms/{room}/players/{player}"
        return self.request("DELETE", path, token=token)
