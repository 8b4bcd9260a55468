"""The journal of every room, and the snapshots that make it quick to load."""
