"""How deeply JSON nests, found without parsing it."""

from array import array
from itertools import accumulate

from gameserv.engine.errors import Refusal

_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NO_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))


def too_deep(text: bytes, most: int) -> Refusal | None:
    """The refusal of JSON with more than `most` levels. 0 allows any number."""
    # Each level takes two bytes, and a shorter text is left for the parser to refuse.
    if not 0 < 2 * most < len(text) or text.count(b"[") + text.count(b"{") <= most:
        return None
    unescaped = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    outside_strings = b"".join(unescaped.split(b'"')[::2])
    steps = array("b", outside_strings.translate(_STEPS, _NO_BRACKETS))
    if max(accumulate(steps), default=0) <= most:
        return None
    return Refusal("too_deep", f"JSON may nest {most} levels deep at most.")
