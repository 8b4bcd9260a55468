"""Finds the blanks of a prompt, however its author wrote them."""

import re

from gameserv.games.cardsity.decks.labels import read_pick
from gameserv.games.cardsity.model import BLANK, Prompt

# One to three underscores, unless they join two words as in snake_case.
_SHORT_BLANK = re.compile(r"(?<!\w)_{1,3}(?!_)|(?<!_)_{1,3}(?!\w)", re.ASCII)
_ANY_BLANK = re.compile(r"_+")
_MARKDOWN_ITALIC = re.compile(r"(?<!\w)_([A-Za-z][^_]*(?<=[A-Za-z\d]))_(?!\w)")
_PICK_NOTE = r"[(\[](?:draw \d+,? ?)?pick \d+[)\]]"
_NOTE_AT_EDGE = re.compile(rf"^{_PICK_NOTE} | {_PICK_NOTE}$", re.IGNORECASE)
# Stricter than `_SHORT_BLANK`, so that ^_^ does not make a card a prompt.
_PROMPT_SIGN = re.compile(r"""_{4}|(?<![^\s"'(])_+(?![^\s.,!?:;"')])""")


def has_long_blank(text: str) -> bool:
    return BLANK.search(text) is not None


def has_blank(text: str) -> bool:
    return _PROMPT_SIGN.search(text) is not None


def looks_like_prompt(text: str) -> bool:
    asks = text.endswith(("?", "？"))
    return asks or has_blank(text) or _NOTE_AT_EDGE.search(text) is not None


def read_prompt(text: str, stated: int | None) -> tuple[Prompt, bool]:
    """The prompt, and whether its blanks agree with the `stated` count.

    Where they do not, the larger number counts, so that every blank gets a card.
    """
    prompt, agrees = _read_once(text, stated)
    # Until it is stable, so that a deck's download reads as the same deck.
    while (again := _read_once(prompt.text, prompt.blanks)[0]) != prompt:
        prompt = again
    return prompt, agrees


def _read_once(text: str, stated: int | None) -> tuple[Prompt, bool]:
    if note := _NOTE_AT_EDGE.search(text):
        text, stated = _NOTE_AT_EDGE.sub("", text), stated or read_pick(note[0])
    text = _with_long_blanks(text, stated) if "_" in text else text
    found = len(BLANK.findall(text))
    blanks = max(found, stated or 1, 1)
    return Prompt(text, blanks), not (found and stated) or found == stated


def _with_long_blanks(text: str, stated: int | None) -> str:
    usual = _SHORT_BLANK.sub("____", _MARKDOWN_ITALIC.sub(r"\1", text))
    readings = text, usual, _SHORT_BLANK.sub("____", text), _ANY_BLANK.sub("____", text)
    if stated == 1 and not has_long_blank(usual):
        return usual
    return next((r for r in readings if len(BLANK.findall(r)) == stated), usual)
