"""One card a line: plain text, or a spreadsheet's single column."""

import re
from collections import Counter
from io import StringIO

from gameserv.games.cardsity.decks import cells
from gameserv.games.cardsity.decks.blanks import has_long_blank, looks_like_prompt
from gameserv.games.cardsity.decks.collector import Collector
from gameserv.games.cardsity.decks.deck import BadDeck
from gameserv.games.cardsity.decks.labels import (
    Colour,
    colour_named,
    keyword,
    read_blanks,
)
from gameserv.games.cardsity.decks.markup import ENTITY

Line = tuple[str, str]
"""Its place in the file, and its text."""

_TITLE_LINES = 3
_BULLET = re.compile(r"([-*•]|\d{1,5}[.)])\s+")
_COUNT = re.compile(
    r'([;\t|,]) *"?(\d{1,2}|(?:draw \d,? )?pick \d{1,2})"?[;\t|,]*$', re.IGNORECASE
)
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
    lines, counts = _split_counts(lines)
    _refuse_columns(lines)
    if from_spreadsheet and counts:
        lines = [
            (p, line if p in counts else _unquoted(line.rstrip(cells.SEPARATORS)))
            for p, line in lines
        ]
    elif from_spreadsheet:
        lines = _only_column(text, len(lines))
    _add(_below_title(lines, from_spreadsheet, cards), counts, cards)


def read_sheet(text: str, cards: Collector) -> None:
    """A workbook's sheet as tab-separated text: a column of cards, and maybe counts."""
    lines, counts = [], {}
    for place, row in cells.rows(text, "\t"):
        card, *rest = filter(None, row)
        if rest and not _COUNT.fullmatch("\t" + "\t".join(rest)):
            raise BadDeck("columns", _NEEDS_HEADER, place)
        lines.append((place, card))
        counts[place] = read_blanks(rest[0]) if rest else None
    _add(_below_title(lines, True, cards), counts, cards)


def _add(lines: list[Line], counts: dict[str, int | None], cards: Collector) -> None:
    lines = _without_bullets(lines)
    heading = None
    by_name = None
    if lines and not colour_named(lines[0][1]):
        by_name = cards.colour_by_name([line for _, line in lines])
    for index, (place, line) in enumerate(lines):
        named = colour_named(line)
        # In a file of answers, "Black" is one of them.
        if named and (line.endswith(":") or not by_name):
            if index and heading is None and not line.endswith(":"):
                raise BadDeck("heading", _HEADING_OR_CARD, place)
            heading = named
        elif heading is Colour.WHITE and has_long_blank(line):
            raise BadDeck(
                "blank_in_answer",
                "this has a blank, but a heading above makes it white.",
                place,
            )
        else:
            cards.add(place, line, heading or by_name, counts.get(place))


def _split_counts(lines: list[Line]) -> tuple[list[Line], dict[str, int | None]]:
    """Take the count off `Name two things.;2`.

    A card may end in a number too, so this needs a prompt before a semicolon, tab or
    bar, or a count on most lines.
    """
    found = [_COUNT.search(line) for _, line in lines]
    separators = Counter(count[1] for count in found if count)
    texts, counts = [], {}
    for (place, line), count in zip(lines, found, strict=True):
        text = line[: count.start()].strip() if count else line
        is_usual = count and separators[count[1]] > max(len(lines) / 2, 1)
        if count and (is_usual or (count[1] != "," and _ends_a_prompt(text))):
            line, counts[place] = _unquoted(text), read_blanks(count[2])
        texts.append((place, line))
    return texts, counts


def _ends_a_prompt(text: str) -> bool:
    return text.endswith((".", "!")) or looks_like_prompt(text)


def _unquoted(cell: str) -> str:
    inside = re.fullmatch(r'"((?:[^"]|"")*)"', cell)
    return inside[1].replace('""', '"') if inside else cell


def _without_bullets(lines: list[Line]) -> list[Line]:
    """A list that was copied from a document has a bullet or number on every card."""
    marked = [_BULLET.match(line) for _, line in lines if not colour_named(line)]
    if len(marked) < 3 or not all(marked):
        return lines
    return [
        (p, t[found.end() :] if (found := _BULLET.match(t)) else t) for p, t in lines
    ]


def _refuse_columns(lines: list[Line]) -> None:
    """In prose a space follows a comma, so most lines without one are a table's."""
    for separator in cells.SEPARATORS:
        edge = re.escape(separator)
        between = re.compile(rf"{edge}(?![\s{edge}]|$)")
        split = [
            place
            for place, line in lines
            if separator in line
            and between.search(ENTITY.sub("&", line).strip(separator))
        ]
        if len(split) > max(len(lines) / 2, 1):
            raise BadDeck("columns", _NEEDS_HEADER, split[0])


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
        raise BadDeck("columns", _NEEDS_HEADER, place)
    return place, cells.from_text(row[-1])


def _below_title(
    lines: list[Line], from_spreadsheet: bool, cards: Collector
) -> list[Line]:
    """A title can be told from a card only by its `# `, or by a header below it."""
    headed = from_spreadsheet or {colour_named(line) for _, line in lines} >= {*Colour}
    for index, (_, line) in enumerate(lines[: _TITLE_LINES + 1 if headed else 1]):
        names_column = keyword(line) in ("text", "card")
        if names_column or colour_named(line):
            for title in lines[:index]:
                cards.skip_title(*title)
            unmarked = [p for p, title in lines[:index] if not title.startswith("# ")]
            if len(unmarked) > 1 and not (from_spreadsheet or names_column):
                raise BadDeck("title", _TITLE_OR_CARD, unmarked[0])
            return lines[index + names_column :]
    if lines and lines[0][1].startswith("# "):
        cards.warn("title", *lines[0])
        return lines[1:]
    return lines
