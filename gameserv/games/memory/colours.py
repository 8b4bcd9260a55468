"""Colours for faces and for players."""

import re
from collections.abc import Iterable
from colorsys import hls_to_rgb
from itertools import count

# Multiples of an irrational number never repeat, and spread evenly from the start.
_HUE_STEP, _LIGHTNESS_STEP, _SATURATION_STEP = 0.618_033_989, 0.414_213_562, 0.732_05


def _hex(hue: float, lightness: float, saturation: float) -> str:
    parts = hls_to_rgb(hue, lightness, saturation)
    return "#" + bytes(round(255 * part) for part in parts).hex()


PALETTE = tuple(
    _hex(hue / 360, lightness, saturation)
    for lightness, saturation in [(0.5, 0.9), (0.26, 0.9), (0.8, 0.9), (0.52, 0.3)]
    for hue in (0, 220, 55, 120, 300, 180, 28, 268, 82, 332)
)
"""Ten hues in four tones, in an order that gives a small game the clearest."""


def is_colour(text: str) -> bool:
    return re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", text) is not None


def colour_for(player: int, others: Iterable[str]) -> str:
    """A colour for a newcomer that none of the others has."""
    taken = set(map(_in_full, others))
    return next(each for each in map(_nth, count(player)) if each not in taken)


def _nth(n: int) -> str:
    return _hex(
        n * _HUE_STEP % 1,
        0.35 + 0.2 * (n * _LIGHTNESS_STEP % 1),
        0.6 + 0.35 * (n * _SATURATION_STEP % 1),
    )


def _in_full(colour: str) -> str:
    return (
        re.sub(r"\w", r"\g<0>\g<0>", colour) if len(colour) == 4 else colour
    ).lower()
