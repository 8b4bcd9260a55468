"""A TOML file of settings."""

import tomllib
from pathlib import Path
from typing import Any

from gameserv.engine.errors import CannotStart
from gameserv.ops.text import text_of


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            document = tomllib.loads(text_of(path.read_bytes()))
        except OSError as error:
            raise CannotStart(f"cannot read {path}: {error.strerror}") from None
        except ValueError as error:
            raise CannotStart(f"cannot read {path}: {error}") from None
        self.values: dict[str, Any] = {}
        """By dotted name."""
        for section, table in document.items():
            if isinstance(table, dict):
                self.values |= {f"{section}.{key}": each for key, each in table.items()}
            else:
                self.values[section] = table

    def where(self, key: str) -> str:
        return f"in {self._path}"
