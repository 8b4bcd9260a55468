"""A client that knows no game."""

from random import Random


def play_by_rest(server, room, tokens, moves=5000):
    """Send only what `legal` offers until the end, or for so many moves."""
    random = Random(1)
    for _ in range(moves):
        states = {token: server.state(room, token) for token in tokens}
        latest = max(states.values(), key=lambda state: state["seq"])
        if latest["status"] == "over":
            break
        awaited = [token for token in tokens if states[token]["legal"]]
        if not awaited:
            seen = min(state["seq"] for state in states.values())
            server.state(room, tokens[0], f"?after={seen}")
            continue
        token = random.choice(awaited)
        command, id = (
            random.choice(states[token]["legal"]),
            states[token]["you"]["last_id"] + 1,
        )
        answer = server.try_command(room, token, command, id)
        # A real clock may have moved the game on since we looked.
        overtaken = server.state(room)["seq"] > states[token]["seq"]
        assert answer.status == 200 or (answer.status == 409 and overtaken), answer.body
    return server.state(room, tokens[0])
