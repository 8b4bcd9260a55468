"""The subcommands of `gameserv` that serve any game."""
