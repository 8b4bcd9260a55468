"""The files that `gameserv new` writes."""
