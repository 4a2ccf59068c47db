"""A row of the report, and the table of them."""

from dataclasses import dataclass
from statistics import geometric_mean


@dataclass(frozen=True)
class Row:
    """Suri beside its strongest baseline. Both figures are costs: seconds, or registers."""

    name: str
    suri: float
    baseline: float
    baseline_name: str
    measure: str  # "time" or "registers": the ratio is at most the bound; "speed": its inverse is at least that
    bound: float
    suite: str = ""
    mean_bound: float = 0  # For the geometric mean of its suite.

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
    lines = [["", "Suri", "Baseline", "Strongest baseline", "Ratio", "Target", ""]]
    for row in rows:
        target = f"{'at least' if row.measure == 'speed' else 'at most'} {row.bound:g}"
        figures = [
            row.figure(row.suri),
            row.figure(row.baseline),
            f"`{row.baseline_name}`" if "<" in row.baseline_name else row.baseline_name,
        ]
        lines.append([row.name, *figures, f"{row.ratio:.3f} x {row.measure}", target, "met" if row.met else "MISSED"])
    return markdown(lines)


def suite_table(rows: list[Row]) -> str:
    """The worst speed of each suite, and the geometric mean. It is empty if there are no suites."""
    lines = [["Suite", "Rows", "Worst speed", "Target", "Geometric mean", "Target", ""]]
    for suite in dict.fromkeys(row.suite for row in rows if row.suite):
        members = [row for row in rows if row.suite == suite]
        worst = min(members, key=lambda row: row.ratio)
        mean = geometric_mean(row.ratio for row in members)
        figures = [f"{worst.ratio:.3f} ({worst.name})", f"{worst.bound:g}", f"{mean:.3f}", f"{worst.mean_bound:g}"]
        lines.append(
            [suite, str(len(members)), *figures, "met" if worst.met and mean >= worst.mean_bound else "MISSED"]
        )
    return markdown(lines) if len(lines) > 1 else ""


def markdown(lines: list[list[str]]) -> str:
    """The first line is the heading. Cells are padded, so that the table reads in a terminal too."""
    widths = [max(len(cell) for cell in column) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(cell.ljust(width) for cell, width in zip(line, widths)) + " |" for line in lines)
