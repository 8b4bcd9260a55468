"""Which outside bots are online, and what each offers to play."""
