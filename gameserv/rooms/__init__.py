"""Live rooms: the clocks, presence and storage around the pure engine."""
