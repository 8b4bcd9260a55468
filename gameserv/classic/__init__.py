"""The kit for wires that let another server's clients connect unchanged."""
