"""A TOML file of settings, which can say on which line a key stands."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from gameserv.engine.errors import CannotStart
from gameserv.ops.text import text_of

# What a web page or a word processor puts in, and no eye can tell.
_LOOKALIKES = {
    "\N{NO-BREAK SPACE}": "; type its no-break space again as a plain one",
    "\N{LEFT DOUBLE QUOTATION MARK}": "; type its curly quotes again as straight ones",
}


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._lines = text_of(path.read_bytes()).split("\n")
            self.values = _flat(self._lines)
            """By dotted name."""
        except OSError as error:
            raise CannotStart(f"cannot read {path}: {error.strerror}") from None
        except tomllib.TOMLDecodeError as error:
            raise CannotStart(f"cannot read {path}: {self._explain(error)}") from None
        except ValueError as error:
            raise CannotStart(f"cannot read {path}: {error}") from None

    def where(self, key: str) -> str:
        """tomllib keeps no positions, so this finds how much is read without `key`."""
        before = max(count for count, values in self._beginnings() if key not in values)
        return f"in {self._path}, line {before + 1}"

    def _explain(self, error: tomllib.TOMLDecodeError) -> str:
        if found := re.search(r"at line (\d+)", str(error)):
            line = self._lines[int(found[1]) - 1]
            hints = (hint for letter, hint in _LOOKALIKES.items() if letter in line)
            return f"{error}{next(hints, '')}"
        # Something was left open, right after the last whole statement.
        whole = max(count for count, _ in self._beginnings())
        return str(error).replace("end of document", f"line {whole + 1}")

    def _beginnings(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each count of first lines that is TOML by itself, and its values."""
        for count in range(len(self._lines) + 1):
            with suppress(ValueError):
                yield count, _flat(self._lines[:count])


def _flat(lines: list[str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for section, table in tomllib.loads("\n".join(lines)).items():
        if isinstance(table, dict):
            values |= {f"{section}.{key}": value for key, value in table.items()}
        else:
            values[section] = table
    return values
