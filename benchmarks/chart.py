"""Draws rows as an SVG bar chart of Suri's speed over its strongest baseline's."""

from html import escape

from results import Row

LABEL_WIDTH = 380
PLOT_WIDTH = 420
ROW_HEIGHT = 20
TOP = 50


def speed_up(row: Row) -> float:
    return row.baseline / row.suri


def bar(row: Row, top: int, scale: float) -> list[str]:
    end = LABEL_WIDTH + speed_up(row) * scale
    target = LABEL_WIDTH + (row.bound if row.measure == "speed" else 1 / row.bound) * scale
    colour = "#2b7bba" if row.met else "#d1603d"
    return [
        f'<text x="{LABEL_WIDTH - 8}" y="{top + 12}" text-anchor="end">{escape(row.name)}</text>',
        f'<rect x="{LABEL_WIDTH}" y="{top}" width="{end - LABEL_WIDTH:.1f}" height="15" fill="{colour}"/>',
        f'<path d="M{target:.1f} {top - 1}v17" stroke="#111" stroke-width="2"/>',
        f'<text x="{max(end, target) + 6:.1f}" y="{top + 12}">{speed_up(row):.2f}</text>',
    ]


def chart(rows: list[Row], hardware: str) -> str:
    width = LABEL_WIDTH + PLOT_WIDTH + 50
    height = TOP + len(rows) * ROW_HEIGHT + 10
    scale = PLOT_WIDTH / max(3.0, *(speed_up(row) for row in rows))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<text x="10" y="20" font-size="15" font-weight="bold">Speed over the strongest baseline: {escape(hardware)}</text>',
        '<text x="10" y="38">The dashed line is the baseline, a black mark the target, and an orange bar a miss.</text>',
    ]
    for position, row in enumerate(rows):
        parts += bar(row, TOP + position * ROW_HEIGHT, scale)
    parts.append(f'<path d="M{LABEL_WIDTH + scale:.1f} {TOP - 4}V{height - 8}" stroke="#888" stroke-dasharray="3"/>')
    return "\n".join([*parts, "</svg>\n"])
