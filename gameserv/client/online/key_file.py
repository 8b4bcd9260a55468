"""Where a bot keeps its key between runs."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from gameserv.engine.errors import Refusal


def default_key_file(name: str, url: str) -> Path:
    """It names the server, so that no server is sent another's key."""
    address = urlsplit(url)
    stem = f"{name}@{address.netloc}{address.path.rstrip('/')}"
    return Path(re.sub(r"[^\w@.-]", "_", stem) + ".key")


def kept_key(path: Path, make: Callable[[], str]) -> str:
    """The file comes first, so that no bot is made whose key cannot be kept."""
    path.touch(0o600)
    if not (key := path.read_text("utf-8-sig", "replace").strip()):
        path.chmod(0o600)
        with path.open("w") as file:
            print(key := make(), file=file, flush=True)
            os.fsync(file.fileno())
    if not re.fullmatch(r"[!-~]+", key):
        raise Refusal("invalid", f"{path} does not hold a key.")
    return key
