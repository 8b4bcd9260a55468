"""A file's text, however an editor or a spreadsheet saved it."""

import codecs

# The mark of UTF-32 begins with that of UTF-16, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


def text_of(data: bytes) -> str:
    """With `\\n` for every line end. A `ValueError` names the line that is no text."""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    data = data.removeprefix(mark)
    encoding = _MARKS[mark] if mark else _guess(data)
    try:
        return _unix_lines(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = _unix_lines(data[: error.start].decode(encoding)).count("\n") + 1
        raise ValueError(
            f"line {line} is not {encoding} like the rest; save the file as UTF-8"
        ) from None


def _guess(data: bytes) -> str:
    # Latin letters in UTF-16 have a zero for every other byte.
    if data.count(0) * 4 > len(data):
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    readable = data.decode("utf-8", "ignore")
    bad_bytes = len(data) - len(readable.encode())
    good_letters = len(readable) - len(readable.encode("ascii", "ignore"))
    # One stray byte must not turn all the other accents of a UTF-8 file to nonsense.
    return "cp1252" if bad_bytes > good_letters else "utf-8"


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
