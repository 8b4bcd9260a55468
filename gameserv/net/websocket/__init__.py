"""WebSocket connections, and sending one message to many."""
