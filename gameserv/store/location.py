"""Where `--store` points, for the server and the `gameserv` command alike."""

from importlib.util import find_spec
from pathlib import Path

from gameserv.engine.errors import CannotStart


def store_path(asked: str) -> Path | None:
    """None for a store in memory."""
    if asked == ":memory:":
        return None
    scheme, is_url, rest = asked.partition("://")
    if is_url and scheme != "sqlite":
        # Only the scheme: the rest may hold a password.
        raise CannotStart(f"--store takes a file or postgresql://, not {scheme}://")
    # Absolute, because a daemon changes its directory after this.
    return Path(rest if is_url else asked).expanduser().resolve()


def is_postgres(asked: str) -> bool:
    return asked.startswith(("postgresql://", "postgres://"))


def require_cluster_extra() -> None:
    """Call it before importing anything that needs those drivers."""
    if not all(map(find_spec, ("psycopg", "txredisapi"))):
        raise CannotStart(
            "a PostgreSQL store needs the extra gameserv[cluster]; in gameserv's "
            "folder, run: pip install '.[cluster]'"
        )
