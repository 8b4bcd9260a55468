"""The rules of a room: seats, matches, results and turns."""
