"""HTTP and WebSocket bases with the limits built in. They know no game."""
