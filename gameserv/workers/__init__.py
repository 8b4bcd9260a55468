"""A pool of processes, for work that would hold up the reactor."""
