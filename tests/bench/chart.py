"""The chart: a panel of bars for each comparison with the peers."""

from html import escape
from statistics import median

from tests.bench.earlier import EARLIER, OURS
from tests.bench.figures import number

_PANELS = [
    ("moves", "cpu", "CPU a move, µs"),
    ("moves", "p99", "p99 latency at 1,000 moves a second, ms"),
    ("broadcast", "cpu", "CPU a delivered message, µs"),
    ("idle", "kib", "Memory an idle connection, KiB"),
]
_WIDTH, _HEIGHT, _ROW, _MARGIN = 440, 190, 24, 16
_LABELS, _LONGEST = 175, 190
_INK, _OURS, _THEIRS = "#1f2933", "#0b7a75", "#b4bdc7"


def draw(figures):
    panels = [
        _panel(
            title,
            {
                who: f[key]
                for who, f in figures[part]["samples"].items()
                if who != EARLIER
            },
        )
        for part, key, title in _PANELS
        if part in figures
    ]
    width, height = 2 * _WIDTH + _MARGIN, -(-len(panels) // 2) * _HEIGHT + 3 * _MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" '
        f'font-family="sans-serif" font-size="13" fill="{_INK}">',
        "<title>gameserv beside other servers</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="#fff"/>',
    ]
    for place, panel in enumerate(panels):
        x, y = _MARGIN + place % 2 * _WIDTH, _MARGIN + place // 2 * _HEIGHT
        lines += [f'<g transform="translate({x} {y})">', *panel, "</g>"]
    note = "Shorter is better. A bar is the median; its line spans the runs."
    lines.append(f'<text x="{_MARGIN}" y="{height - _MARGIN}">{note}</text>')
    return "\n".join([*lines, "</svg>", ""])


def _panel(title, samples):
    scale = _LONGEST / max(map(max, samples.values()))
    lines = [f'<text y="14" font-size="15" font-weight="bold">{title}</text>']
    for row, who in enumerate(sorted(samples, key=lambda who: median(samples[who]))):
        values, y = samples[who], 38 + row * _ROW
        low, middle, high = (max(f(values), 0) * scale for f in (min, median, max))
        bold = ' font-weight="bold"' if who == OURS else ""
        lines += [
            f'<text x="{_LABELS - 8}" y="{y + 4}" text-anchor="end"{bold}>'
            f"{escape(who)}</text>",
            f'<rect x="{_LABELS}" y="{y - 8}" width="{max(middle, 1):.1f}" height="16" '
            f'fill="{_OURS if who == OURS else _THEIRS}"/>',
            f'<path d="M{_LABELS + low:.1f} {y}h{high - low:.1f}" stroke="{_INK}"/>',
            f'<text x="{_LABELS + high + 6:.1f}" y="{y + 4}"{bold}>'
            f"{number(median(values))}</text>",
        ]
    return lines
