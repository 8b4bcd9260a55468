"""The native REST and WebSocket API, the same for every game."""
