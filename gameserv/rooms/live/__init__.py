"""One room in memory: its writer, its presence and its listeners."""
