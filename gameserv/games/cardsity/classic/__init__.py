"""The classic wire: one WebSocket with logins, lobbies and untyped packets."""
