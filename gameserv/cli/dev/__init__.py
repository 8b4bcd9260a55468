"""`gameserv dev`: every seat of a game on one page, reloaded as it is edited."""
