"""The pure core: the game contract, a room's state and life cycle, and the codec."""
