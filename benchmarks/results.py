"""A row of the report, and the table of them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """Suri beside its strongest baseline. Both figures are costs: seconds, or registers."""

    name: str
    suri: float
    baseline: float
    baseline_name: str
    measure: str  # "time" or "registers": the ratio is at most the bound; "speed": its inverse is at least that
    bound: float

    @property
    def ratio(self) -> float:
        return self.baseline / self.suri if self.measure == "speed" else self.suri / self.baseline

    @property
    def met(self) -> bool:
        return self.ratio >= self.bound if self.measure == "speed" else self.ratio <= self.bound

    def figure(self, value: float) -> str:
        if self.measure == "registers":
            return f"{value:.0f}"
        for unit, scale in (("s", 1.0), ("ms", 1e-3)):
            if value >= scale:
                return f"{value / scale:.4g} {unit}"
        return f"{value / 1e-6:.4g} us"


def table(rows: list[Row]) -> str:
    """Markdown, padded so that it reads in a terminal too."""
    lines = [["", "Suri", "Baseline", "Strongest baseline", "Ratio", "Target", ""]]
    for row in rows:
        target = f"{'at least' if row.measure == 'speed' else 'at most'} {row.bound:g}"
        figures = [
            row.figure(row.suri),
            row.figure(row.baseline),
            f"`{row.baseline_name}`" if "<" in row.baseline_name else row.baseline_name,
        ]
        lines.append([row.name, *figures, f"{row.ratio:.3f} x {row.measure}", target, "met" if row.met else "MISSED"])
    widths = [max(len(cell) for cell in column) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(cell.ljust(width) for cell, width in zip(line, widths)) + " |" for line in lines)
