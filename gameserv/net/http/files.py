"""Files from one folder, and from nowhere else."""

from collections.abc import Sequence
from pathlib import Path

from twisted.web.resource import IResource
from twisted.web.static import File


def file_in(folder: str | Path, segments: Sequence[bytes]) -> IResource | None:
    """The file at a URL's path, or its folder's index. Hidden files are absent."""
    try:
        root = Path(folder).resolve()
        path = root.joinpath(*(segment.decode() for segment in segments))
        path = (path / "index.html" if path.is_dir() else path).resolve()
        inside = path.relative_to(root)
        if not path.is_file() or any(part.startswith(".") for part in inside.parts):
            return None
    except (OSError, RuntimeError, ValueError):
        return None
    return File(str(path), defaultType="application/octet-stream")
