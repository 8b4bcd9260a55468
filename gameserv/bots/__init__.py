"""Running the bots of live rooms."""
