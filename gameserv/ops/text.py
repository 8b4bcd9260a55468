"""Decodes a file that an editor or a spreadsheet saved."""

import chardet


def encoding_of(data: bytes) -> str:
    """The likeliest encoding. Raises `ValueError` for data that is not text."""
    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise ValueError("this is not a text file")
    return encoding


def text_of(data: bytes, encoding: str | None = None) -> str:
    """The text, with `\\n` for every line end and no byte order mark.

    Raises `ValueError`, which names the first line that cannot be decoded.
    """
    encoding = encoding or encoding_of(data)
    try:
        return _unix_lines(data.decode(encoding)).removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"{encoding[:40]!r} is not a known text encoding") from None
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        line = _unix_lines(before).count("\n") + 1
        raise ValueError(
            f"line {line} is not {encoding}; save the file as UTF-8"
        ) from None


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
