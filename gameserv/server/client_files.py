"""The operator's copy of an original browser client, from `web.client_dir`."""

from contextlib import suppress
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

from twisted.web.resource import IResource

from gameserv.net.http.files import file_in


class ClientFiles:
    """Serves the folder at `/`, and also under the `<base href>` of its index."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._base = _base_segments(Path(folder, "index.html"))

    def file(self, segments: list[bytes]) -> IResource | None:
        found = file_in(self._folder, segments)
        if found is None and self._base and segments[: len(self._base)] == self._base:
            return file_in(self._folder, segments[len(self._base) :])
        return found

    def index(self) -> IResource | None:
        return file_in(self._folder, [])


class _BaseFinder(HTMLParser):
    href = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "base" and not self.href:
            self.href = dict(attrs).get("href") or ""


def _base_segments(index: Path) -> list[bytes]:
    """The folder in which a browser looks for the page's relative links."""
    finder = _BaseFinder()
    with suppress(OSError, ValueError):
        finder.feed(index.read_text("utf-8", "replace"))
        path = urlsplit(urljoin("/", finder.href)).path
        return unquote_to_bytes(path).split(b"/")[1:-1]
    return []
