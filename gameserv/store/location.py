"""Where `--store` points, for the server and the `gameserv` command alike."""

from pathlib import Path

from gameserv.errors import CannotStart


def store_path(asked: str) -> Path | None:
    """None for a store in memory."""
    if asked == ":memory:":
        return None
    scheme, is_url, rest = asked.partition("://")
    if is_url and scheme != "sqlite":
        # Only the scheme: the rest may hold a password.
        raise CannotStart(f"--store takes a SQLite file, not a {scheme}:// address")
    # Absolute, because a daemon changes its directory after this.
    return Path(rest if is_url else asked).expanduser().resolve()
