"""A client that knows no game."""

from random import Random


def play_by_rest(server, room, tokens, moves=5000):
    """Send only what `legal` offers until the end, or for so many moves."""
    random = Random(1)
    for _ in range(moves):
        seqs = []
        for token in random.sample(tokens, len(tokens)):
            state = server.state(room, token)
            seqs.append(state["seq"])
            if state["legal"] or state["status"] == "over":
                break
        if state["status"] == "over":
            break
        if not state["legal"]:
            server.state(room, tokens[0], f"?after={min(seqs)}")
            continue
        command, id = random.choice(state["legal"]), state["you"]["last_id"] + 1
        answer = server.try_command(room, token, command, id)
        # A real clock may have moved the game on since we looked.
        assert answer.status == 200 or (
            answer.status == 409 and server.state(room)["seq"] > state["seq"]
        ), answer.body
    return server.state(room, tokens[0])
