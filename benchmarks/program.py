"""Runs a benchmark program, and reads its rows."""

import json
import re
import subprocess
from dataclasses import dataclass, field
from typing import Any

from results import Row

LEFT_OUT = "left out: "


@dataclass
class Outcome:
    """What became of the rows. A remark is of something that could not run here, which is no failure."""

    hardware: str = ""
    rows: list[Row] = field(default_factory=list)
    seconds: dict[str, dict[str, float]] = field(default_factory=dict)  # Of each row's variants.
    remarks: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def add(self, entry: dict[str, Any]) -> None:
        name = row_name(entry["name"])
        if not entry.get("error_occurred"):
            measure, bound, mean_bound, suite = entry["label"].split(" ", 3)
            seconds = {key.removeprefix("by "): value for key, value in entry.items() if key.startswith("by ")}
            strongest = min((variant for variant in seconds if variant != "suri"), key=lambda variant: seconds[variant])
            figures = (seconds["suri"], seconds[strongest])
            self.rows.append(Row(name, *figures, strongest, measure, float(bound), suite, float(mean_bound)))
            self.seconds[name] = seconds
        elif entry["error_message"].startswith(LEFT_OUT):
            self.remarks.append(f"{name}: {entry['error_message'].removeprefix(LEFT_OUT)}")
        else:
            self.failures.append(f"{name}: {entry['error_message']}")


def row_name(benchmark: str) -> str:
    return benchmark.split("/iterations")[0]


def output_of(command: list[str], name: str, outcome: Outcome, limit: float | None) -> str:
    """Gives nothing if the program did not end well, and notes why under `name`."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=limit, check=False)
    except subprocess.TimeoutExpired:
        outcome.failures.append(f"{name}: still running after {limit:g} s")
        return ""
    if done.returncode == 0 and done.stdout:
        return done.stdout
    if done.returncode == 0 or "no such device" in done.stderr:
        outcome.remarks.append(f"{name}: {done.stderr.strip()}")
    else:
        outcome.failures.append(f"{name}: exit status {done.returncode}: {done.stderr.strip()}")
    return ""


def run_rows(command: list[str], name: str, pattern: str, outcome: Outcome, limit: float | None = None) -> None:
    arguments = ["--benchmark_format=json", f"--benchmark_filter={pattern}"]
    if not (text := output_of([*command, *arguments], name, outcome, limit)):
        return
    try:
        report = json.loads(text)
    except json.JSONDecodeError:
        outcome.failures.append(f"{name}: its output is not JSON: {text.strip()}")
        return
    outcome.hardware = report["context"]["hardware"]
    for entry in report["benchmarks"]:
        outcome.add(entry)


def run(command: list[str], name: str, pattern: str, row_limit: float | None) -> Outcome:
    """With a limit in seconds each row has a process of its own, so a crash or a hang costs only that row."""
    outcome = Outcome()
    if row_limit is None:
        run_rows(command, name, pattern, outcome)
        return outcome
    listing = output_of([*command, "--benchmark_list_tests", f"--benchmark_filter={pattern}"], name, outcome, row_limit)
    for benchmark in listing.splitlines():
        # Not re.escape: POSIX has no escape for a space.
        exact = re.sub(r"[.^$*+?()\[{|\\]", r"\\\g<0>", benchmark)
        run_rows(command, row_name(benchmark), f"^{exact}$", outcome, row_limit)
    return outcome
