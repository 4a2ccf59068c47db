"""Draws rows as an SVG bar chart of Suri's speed over its strongest baseline's."""

from html import escape
from statistics import geometric_mean

from results import Row

LABEL_WIDTH = 380
PLOT_WIDTH = 420
ROW_HEIGHT = 20
TOP = 50
LONGEST_BAR = 4


def bars_of(rows: list[Row]) -> dict[str, float]:
    """The speed of each row. A suite has one bar, its geometric mean."""
    speeds: dict[str, list[float]] = {}
    for row in sorted(rows, key=lambda row: not row.suite):
        speeds.setdefault(f"{row.suite}, geometric mean" if row.suite else row.name, []).append(row.baseline / row.suri)
    return {name: geometric_mean(values) for name, values in speeds.items()}


def bar(name: str, speed: float, top: int, scale: float) -> list[str]:
    end = LABEL_WIDTH + min(speed * scale, PLOT_WIDTH)
    colour = "#2b7bba" if round(speed, 2) >= 1 else "#d1603d"
    return [
        f'<text x="{LABEL_WIDTH - 8}" y="{top + 12}" text-anchor="end">{escape(name)}</text>',
        f'<rect x="{LABEL_WIDTH}" y="{top}" width="{end - LABEL_WIDTH:.1f}" height="15" fill="{colour}"/>',
        f'<text x="{max(end, LABEL_WIDTH + scale) + 6:.1f}" y="{top + 12}">{speed:.2f}</text>',
    ]


def chart(rows: list[Row], hardware: str) -> str:
    width = LABEL_WIDTH + PLOT_WIDTH + 50
    bars = bars_of(rows)
    height = TOP + len(bars) * ROW_HEIGHT + 10
    scale = PLOT_WIDTH / LONGEST_BAR
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<text x="10" y="20" font-size="15" font-weight="bold">Speed over the strongest baseline: {escape(hardware)}</text>',
        f'<text x="10" y="38">The dashed line is the baseline, and an orange bar is slower. Bars end at {LONGEST_BAR}.</text>',
    ]
    for position, (name, speed) in enumerate(bars.items()):
        parts += bar(name, speed, TOP + position * ROW_HEIGHT, scale)
    parts.append(f'<path d="M{LABEL_WIDTH + scale:.1f} {TOP - 4}V{height - 8}" stroke="#888" stroke-dasharray="3"/>')
    return "\n".join([*parts, "</svg>\n"])
