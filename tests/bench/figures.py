"""Samples from interleaved runs, and the tables and verdicts made of them.

Samples are `{who: {measure: [one value a run]}}`.
"""

from math import inf
from statistics import median

from attrs import frozen


async def interleaved(runs, contenders):
    """Run each of `{who: async function giving {measure: value}}` in turn."""
    samples = {who: {} for who in contenders}
    for _ in range(runs):
        for who, sample in contenders.items():
            note(samples[who], await sample())
    return samples


def note(values, found):
    for measure, value in found.items():
        values.setdefault(measure, []).append(round(value, 4))


def each_of(count, before, after, scale=1):
    """How far each of several meters has moved, for each of `count` things."""
    return {key: (after[key] - before[key]) / count * scale for key in before}


def ratios(ours, theirs):
    """Run by run, so that both sides of a ratio met the same machine."""
    return [a / b if b else inf for a, b in zip(ours, theirs, strict=True)]


def number(value):
    size = inf if isinstance(value, int) else abs(value)
    return f"{value:,.{0 if size >= 99.5 else 1 if size >= 9.95 else 2}f}"


def spread(values):
    middle = number(median(values))
    if len(values) == 1:
        return middle
    return f"{middle} ({number(min(values))} to {number(max(values))})"


def table(headings, rows):
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in [headings, *rows]]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def table_of(samples, first, columns):
    """A row for each contender, and a column for each of `{measure: heading}`."""
    rows = [
        [who, *(spread(found[m]) if m in found else "" for m in columns)]
        for who, found in samples.items()
    ]
    return table([first, *columns.values()], rows)


def listing(figures, indent=""):
    """Any figures as indented lines, under the names that they have in JSON."""
    for name, value in figures.items():
        if isinstance(value, dict):
            yield f"{indent}{name}:"
            yield from listing(value, indent + "  ")
        else:
            yield f"{indent}{name}: {spread(value) if type(value) is list else value}"


@frozen
class Target:
    what: str
    values: list[float]
    most: float
    decides: object = median
    shown: bool = False
    """Whether the docs show it even when it is met."""

    @property
    def met(self):
        return self.decides(self.values) <= self.most


def verdicts(targets):
    rows = [
        [t.what, spread(t.values), f"{t.most:g}", "met" if t.met else "**MISSED**"]
        for t in targets
    ]
    return table(["target", "measured", "at most", "verdict"], rows)
