"""A server for members only: its door, who is online, and televisions."""
