"""One card a line: plain text, or a spreadsheet's single column."""

import re
from io import StringIO

from gameserv.games.cardsity.decks import cells
from gameserv.games.cardsity.decks.deck import (
    MOST_CARDS,
    BadDeck,
    Collector,
    Colour,
    check_title,
    colour_named,
    has_blank,
    keyword,
    too_many_cards,
)

Line = tuple[str, str]
"""Its place in the file, and its text."""

_TITLE_LINES = 3
_HEADING_OR_CARD = 'this may be a heading or a card. End it with ":" or with ".".'
_TITLE_OR_CARD = 'this may be a title or a card. Put "# " before it, or move it down.'
_NEEDS_HEADER = (
    "this has several columns, and no header says which is which. Name them type and "
    "text, or black and white."
)


def read(text: str, cards: Collector, from_spreadsheet: bool) -> None:
    lines = [
        (f"line {number}", line.strip())
        for number, line in enumerate(StringIO(text), 1)
        if line.strip().strip(cells.SEPARATORS)
    ]
    if len(lines) > 2 * MOST_CARDS:  # not worth a closer look
        raise too_many_cards(lines[MOST_CARDS][0])
    _refuse_columns(lines)
    if from_spreadsheet:
        lines = _only_column(text, len(lines))
    colour = None
    for index, (place, line) in enumerate(_below_title(lines, from_spreadsheet)):
        if heading := colour_named(line):
            if index and colour is None and not line.endswith(":"):
                raise BadDeck(_HEADING_OR_CARD, place)
            colour = heading
        elif colour is Colour.WHITE and has_blank(line):
            raise BadDeck(
                "this has a blank, but a heading above makes it white.", place
            )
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


def _only_column(text: str, lines: int) -> list[Line]:
    """A single column does not show its separator, so any that fits will do."""
    problems = []
    # Empty columns beside it leave their separator at the edge of most lines.
    padding = {
        each: text.count(f"{each}\n") + text.count(f"\n{each}") > lines / 2
        for each in cells.SEPARATORS
    }
    for separator in sorted(padding, key=padding.__getitem__, reverse=True):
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
    """A title can be told from a card only by its `# `, or by a header below it."""
    headed = from_spreadsheet or {colour_named(line) for _, line in lines} >= {*Colour}
    for index, (_, line) in enumerate(lines[: _TITLE_LINES + 1 if headed else 1]):
        names_column = keyword(line) in ("text", "card")
        if names_column or colour_named(line):
            for title in lines[:index]:
                check_title(*title)
            unmarked = [p for p, title in lines[:index] if not title.startswith("# ")]
            if len(unmarked) > 1 and not (from_spreadsheet or names_column):
                raise BadDeck(_TITLE_OR_CARD, unmarked[0])
            return lines[index + names_column :]
    return lines[1:] if lines and lines[0][1].startswith("# ") else lines
