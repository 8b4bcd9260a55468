"""Challenges: reserved seats that a client asks for, their limits, and blocking."""
