"""Keeping a function online as an outside bot. See docs/clients/bots.md."""
