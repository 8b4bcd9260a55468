"""A workbook's cell as its author saw it: `50%`, and not the 0.5 that is stored."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import NamedTuple


class Cell(NamedTuple):
    row: int
    column: int
    text: str
    doubtful: bool
    """Whether the author may have typed something else, as with any date."""


Sheet = tuple[str, Iterable[Cell]]
"""Its name, and the cells that are not empty, row by row."""

# Quoted or escaped text, a currency, what only lays out or colours, and the rest.
_PART = re.compile(
    r"""(?ix) "(?P<quoted>[^"]*)" | \\(?P<escaped>.) | \[\$(?P<currency>[^-\]]*)[^\]]*\]
    | [_*]. | \[[^\]]*\]
    | (?P<code> general | am/pm | [0#?][0#?,.]* | y+ | m+ | d+ | h+ | s+ | . )"""
)
_DATE_CODES = {
    "yyyy": "%Y",
    "yy": "%y",
    "mmmm": "%B",
    "mmm": "%b",
    "mm": "%m",
    "dddd": "%A",
    "ddd": "%a",
    "dd": "%d",
    "hh": "%H",
    "ss": "%S",
    "am/pm": "%p",
}


def shown(value: object, number_format: str) -> tuple[str, bool]:
    """The text of a value in one of Excel's formats, and whether it is doubtful."""
    if isinstance(value, bool):
        return str(value).upper(), False
    if isinstance(value, int | float):
        return _number(value, number_format.split(";"))
    if isinstance(value, date | time):
        return _date(value, number_format.split(";")[0]), True
    return str(value), True


def _parts(section: str) -> list[tuple[str, str]]:
    """Each is a code, or else plain text."""
    return [
        (
            part["code"] or "",
            part["quoted"] or part["escaped"] or part["currency"] or "",
        )
        for part in _PART.finditer(section)
    ]


def _number(value: float, sections: list[str]) -> tuple[str, bool]:
    has_own_sign = value < 0 and len(sections) > 1
    parts = _parts(sections[has_own_sign])
    codes = [code for code, _ in parts]
    digits = [c for c in codes if c.startswith(tuple("0#?@")) or c.lower() == "general"]
    if len(digits) != 1:  # a fraction, an exponent or a telephone number
        return f"{value:.15g}", True
    number = _digits(abs(value) * 100 ** codes.count("%"), digits[0])
    text = "".join(number if code in digits else code + plain for code, plain in parts)
    return "-" * (value < 0 and not has_own_sign) + text.strip(), False


def _digits(value: float, code: str) -> str:
    exact = f"{value:.15g}"
    if code[0] not in "0#?":
        return exact
    whole, _, decimals = code.partition(".")
    with localcontext(rounding=ROUND_HALF_UP):
        text = f"{Decimal(exact):{',' * (',' in whole)}.{len(decimals)}f}"
    before, _, after = text.partition(".")
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return before.zfill(whole.count("0")) + "." * bool(after) + after


def _date(value: date | time, section: str) -> str:
    parts = _parts(section)
    letters = " " + "".join(c[0].lower() for c, _ in parts if c[:1].isalpha()) + " "
    moment = datetime.combine(date.min, value) if isinstance(value, time) else value
    texts, at = [], 0
    for code, plain in parts:
        if not code[:1].isalpha():
            texts.append(code + plain)
            continue
        at += 1
        field = _DATE_CODES.get(code.lower().ljust(2, code[0].lower()), code)
        if field == "%m" and (letters[at - 1] == "h" or letters[at + 1] == "s"):
            field = "%M"
        elif field == "%H" and "a" in letters:
            field = "%I"
        text = moment.strftime(field)
        texts.append(text.removeprefix("0") if len(code) == 1 else text)
    return "".join(texts)
