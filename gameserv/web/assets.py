"""The client's files, compressed once and then answered from memory."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from pathlib import Path

from gameserv.engine.catalog import Catalog
from gameserv.engine.encoding import codec
from gameserv.engine.errors import Refusal
from gameserv.net.http.compressed import Compressed
from gameserv.net.http.site import Request
from gameserv.web.texts import Texts

SHELL = Path(__file__).with_name("static")

_TYPES = {
    ".css": b"text/css; charset=utf-8",
    ".js": b"text/javascript; charset=utf-8",
    ".png": b"image/png",
    ".svg": b"image/svg+xml",
    ".txt": b"text/plain; charset=utf-8",
}


def catalogue_folders(games: Catalog) -> dict[str, Path]:
    """Where the translations are, by the name that a script passes to `texts`."""
    folders = {each.parent.name: each for each in sorted(SHELL.glob("*/locales"))}
    for rules in games.values():
        if rules.web_folder is not None:
            folders[rules.name] = rules.web_folder / "locales"
    return folders | {"gameserv": SHELL / "locales"}


class Assets:
    """Only files found at start are served, so no path can lead anywhere else."""

    def __init__(self, games: Catalog) -> None:
        self._files = dict(_files_in(SHELL, ""))
        for rules in games.values():
            if rules.table_folder is not None:
                self._files |= _files_in(rules.table_folder, f"games/{rules.name}/")
        self._static = {
            f"games/{rules.name}/static.js": rules.game.static
            for rules in games.values()
            if rules.game.static is not None
        }
        self._texts = Texts(catalogue_folders(games))
        self._packed: dict[Hashable, Compressed] = {}

    def answer(self, request: Request, name: str) -> bytes:
        if name in self._static:
            module = partial(_as_module, self._static[name])
            return self._answer(request, name, module, _TYPES[".js"])
        if name not in self._files:
            raise Refusal("not_found", "There is no such file.")
        file = self._files[name]
        return self._answer(request, name, file.read_bytes, _TYPES[file.suffix])

    def answer_texts(self, request: Request, languages: Sequence[str]) -> bytes:
        choice = self._texts.choose(languages)
        return self._answer(
            request,
            choice,
            lambda: codec.encode(self._texts.bundle(choice)),
            b"application/json",
        )

    def _answer(
        self, request: Request, key: Hashable, read: Callable[[], bytes], kind: bytes
    ) -> bytes:
        if key not in self._packed:
            self._packed[key] = Compressed(read(), kind)
        return self._packed[key].answer(request)


def _as_module(data: object) -> bytes:
    return b"export default %b;" % codec.encode(data)


def _files_in(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for file in folder.rglob("*"):
        if file.suffix in _TYPES:
            yield prefix + file.relative_to(folder).as_posix(), file
