"""Who is let into a room."""
