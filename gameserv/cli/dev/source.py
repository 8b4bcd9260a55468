"""A game that is imported from a path, with no install step."""

import importlib
import re
import sys
import tomllib
from pathlib import Path
from types import ModuleType
from typing import Any

from gameserv.engine.catalog import Rulebook
from gameserv.engine.contract.game import Game
from gameserv.engine.errors import Refusal


class GameSource:
    """`path` is a Python file, a folder with `rules.py`, or a project folder."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise Refusal("no_game", f"{path} does not exist")
        path = path.resolve()
        self.project = path if path.is_dir() else path.parent
        """Where tests are saved."""
        name, self._class_name = None, None
        if path.is_dir() and (path / "rules.py").is_file():
            path /= "rules.py"
        elif path.is_dir():
            name, path, self._class_name = _entry_point(path)
        elif path.suffix != ".py":
            raise Refusal("no_game", f"{path} is not a Python file")
        self.file = path
        self.root, self.module = _import_path(path)
        self.name = name or _name_of(path)
        self._before = set(sys.modules)
        self._files = {path}

    def load(self) -> Rulebook:
        """Import the game afresh. This raises whatever its code raises."""
        for name in self._own_modules():
            del sys.modules[name]
        if str(self.root) not in sys.path:
            sys.path.insert(0, str(self.root))
        importlib.invalidate_caches()
        # Bytecode is dated to the second, so it would hide a quick second edit.
        writes, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            module = importlib.import_module(self.module)
            if Path(module.__file__ or "").resolve() != self.file:
                problem = f"another module is named {self.module}; rename {self.file}"
                raise Refusal("no_game", problem)
            return Rulebook(self.name, self._game_in(module))
        finally:
            sys.dont_write_bytecode = writes
            self._files |= set(self._own_modules().values())

    def rule_files(self) -> set[Path]:
        # The neighbours too, since a module that failed to import is not listed.
        return self._files | set(self.file.parent.glob("*.py"))

    def web_files(self) -> set[Path]:
        return set(self.file.with_name("web").rglob("*.*"))

    def _own_modules(self) -> dict[str, Path]:
        own = {}
        for name in sys.modules.keys() - self._before:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            is_core = re.match(r"gameserv\b(?!\.games\.)", name)
            is_library = "site-packages" in file.parts or file.is_relative_to(
                sys.base_prefix + "/lib"
            )
            if self.root in file.parents and not (is_core or is_library):
                own[name] = file
        return own

    def _game_in(self, module: ModuleType) -> type[Game[Any]]:
        games = {
            name: value
            for name, value in vars(module).items()
            if isinstance(value, type) and issubclass(value, Game)
        }
        if self._class_name in games:
            return games[self._class_name]
        defined = [game for game in games.values() if game.__module__ == self.module]
        if not defined:
            raise Refusal("no_game", f"{self.file} defines no subclass of Game")
        return defined[-1]


def _entry_point(project: Path) -> tuple[str, Path, str]:
    """The name, file and class of the first game in a project's pyproject.toml."""
    try:
        declared = tomllib.loads((project / "pyproject.toml").read_text("utf-8"))
        name, target = next(
            iter(declared["project"]["entry-points"]["gameserv.games"].items())
        )
    except tomllib.TOMLDecodeError as error:
        raise Refusal("no_game", f"{project}/pyproject.toml: {error}") from None
    except (FileNotFoundError, KeyError, StopIteration):
        raise Refusal(
            "no_game",
            f"{project} has no rules.py, and no pyproject.toml that names a game; "
            "give the path of the file with the rules",
        ) from None
    module, _, class_name = target.partition(":")
    for root in project / "src", project:
        place = root.joinpath(*module.split("."))
        for file in place.with_suffix(".py"), place / "__init__.py":
            if file.is_file():
                return name, file, class_name
    raise Refusal(
        "no_game", f"pyproject.toml names {module}, which is not in {project}"
    )


def _import_path(file: Path) -> tuple[Path, str]:
    """The folder to import from, and the module's name."""
    root = file.parent
    while (root / "__init__.py").is_file():
        root = root.parent
    parts = file.relative_to(root).with_suffix("").parts
    return root, ".".join(parts).removesuffix(".__init__")


def _name_of(file: Path) -> str:
    name = file.parent.name if file.stem in ("rules", "__init__") else file.stem
    return re.sub(r"^[^a-z]+|[^a-z0-9_-]", "", name.lower()) or "game"
