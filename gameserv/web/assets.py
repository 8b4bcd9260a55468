"""The client's files, compressed once and then answered from memory."""

import gzip
import hashlib
from collections.abc import Iterator
from pathlib import Path

from gameserv.engine.catalog import Catalog
from gameserv.engine.errors import Refusal
from gameserv.net import http
from gameserv.net.http.site import Request

SHELL = Path(__file__).with_name("static")

_TYPES = {
    ".css": b"text/css; charset=utf-8",
    ".js": b"text/javascript; charset=utf-8",
    ".png": b"image/png",
    ".svg": b"image/svg+xml",
    ".txt": b"text/plain; charset=utf-8",
}


class Assets:
    """Only files found at start are served, so no path can lead anywhere else."""

    def __init__(self, games: Catalog) -> None:
        self._files = dict(_files_in(SHELL, ""))
        for rules in games.values():
            if rules.table_folder is not None:
                self._files |= _files_in(rules.table_folder, f"games/{rules.name}/")
        self._packed: dict[str, tuple[bytes, bytes]] = {}

    def answer(self, request: Request, name: str) -> bytes:
        if name not in self._files:
            raise Refusal("not_found", "There is no such file.")
        file = self._files[name]
        if name not in self._packed:
            packed = gzip.compress(file.read_bytes(), mtime=0)
            tag = b'W/"%s"' % hashlib.sha256(packed).hexdigest()[:20].encode()
            self._packed[name] = packed, tag
        body, tag = self._packed[name]
        headers = {
            b"ETag": tag,
            b"Cache-Control": b"no-cache",
            b"Vary": b"Accept-Encoding",
        }
        if http.header(request, b"if-none-match") == tag.decode():
            request.setResponseCode(304)
            body = b""
        elif "gzip" in (http.header(request, b"accept-encoding") or ""):
            headers[b"Content-Encoding"] = b"gzip"
        else:
            body = gzip.decompress(body)
        if body:
            http.answer(request, body, content_type=_TYPES[file.suffix])
        http.set_headers(request, headers)
        return body


def _files_in(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for file in folder.rglob("*"):
        if file.suffix in _TYPES:
            yield prefix + file.relative_to(folder).as_posix(), file
