def pairs_of(state):
    """The two cards of each face: a look under the cards that no client has."""
    return [
        [card for card, each in enumerate(state.faces) if each == face]
        for face in range(state.options.pairs)
    ]
