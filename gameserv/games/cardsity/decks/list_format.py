"""One card a line: plain text, or a spreadsheet's single column."""

import re
from collections import Counter
from io import StringIO

from gameserv.games.cardsity.decks import cells
from gameserv.games.cardsity.decks.deck import (
    BadDeck,
    Collector,
    Colour,
    colour_named,
    keyword,
)

Line = tuple[str, str]
"""Its place in the file, and its text."""

_TITLE_LINES = 3
_NEEDS_HEADER = (
    "this has several columns, and no header says which is which. Name them type and "
    "text, or black and white."
)


def read(text: str, cards: Collector, from_spreadsheet: bool) -> None:
    lines = [
        (f"line {number}", line.strip())
        for number, line in enumerate(StringIO(text), 1)
        if line.strip()
    ]
    _refuse_columns(lines)
    if from_spreadsheet:
        lines = _only_column(text)
    colour = None
    for place, line in _below_title(lines, from_spreadsheet):
        if heading := _heading(line):
            colour = heading
        else:
            cards.add(place, line, colour)


def _refuse_columns(lines: list[Line]) -> None:
    """In prose a space follows a comma, so most lines without one are a table's."""
    for separator in cells.SEPARATORS:
        edge = re.escape(separator)
        between = re.compile(rf"{edge}(?![\s{edge}]|$)")
        split = [p for p, line in lines if between.search(line.strip(separator))]
        if len(split) > max(len(lines) / 2, 1):
            raise BadDeck(_NEEDS_HEADER, split[0])


def _only_column(text: str) -> list[Line]:
    """A single column does not show its separator, so any that fits will do."""
    problems = []
    ends = Counter(line.rstrip("\n")[-1:] for line in StringIO(text))
    for separator in sorted(cells.SEPARATORS, key=lambda each: -ends[each]):
        try:
            return [_only_cell(*row) for row in cells.rows(text, separator)]
        except BadDeck as problem:
            problems.append(problem)
    raise problems[0]


def _only_cell(place: str, row: list[str]) -> Line:
    if any(row[:-1]):
        raise BadDeck(_NEEDS_HEADER, place)
    return place, cells.from_text(row[-1])


def _below_title(lines: list[Line], from_spreadsheet: bool) -> list[Line]:
    """A title can be told from a card only by a header or heading just below it."""
    top = [line for _, line in lines[: _TITLE_LINES + 1]]
    for index, line in enumerate(top):
        if keyword(line) in ("text", "card") and (from_spreadsheet or not index):
            return lines[index + 1 :]
    colours = {_heading(line) for _, line in lines}
    if colours >= set(Colour):
        first = next(i for i, (_, line) in enumerate(lines) if _heading(line))
        if first > _TITLE_LINES:
            raise BadDeck("move this card below a heading.", lines[0][0])
        return lines[first:]
    return lines


def _heading(line: str) -> Colour | None:
    """`Prompts`, `[white]` or `Black cards:`. The sentence `Questions.` is a card."""
    return None if line.endswith((".", "!", "?")) or "_" in line else colour_named(line)
