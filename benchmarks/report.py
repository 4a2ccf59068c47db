"""Runs the benchmarks, and prints Suri's ratio to the strongest baseline of each row."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import compilers
from chart import chart
from results import Row, table

PARTS = ("gpu", "cpu", "compilers")


def parse_row(entry: dict[str, Any]) -> Row:
    measure, bound = entry["label"].split()
    seconds = {key.removeprefix("by "): value for key, value in entry.items() if key.startswith("by ")}
    suri = seconds.pop("suri")
    strongest = min(seconds, key=lambda name: seconds[name])
    return Row(entry["name"].split("/iterations")[0], suri, seconds[strongest], strongest, measure, float(bound))


def run_program(program: Path, pattern: str, verbose: bool, charts: Path | None) -> bool:
    """Says whether every result was right."""
    if not program.exists():
        print(f"Left out: {program.name} was not built.\n")
        return True
    command = [str(program), "--benchmark_format=json", f"--benchmark_filter={pattern}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0 or not done.stdout:
        print(f"Left out: {program.name}: {done.stderr.strip()}\n")
        return done.returncode == 0 or "no such device" in done.stderr
    report = json.loads(done.stdout)
    failures = [entry for entry in report["benchmarks"] if entry.get("error_occurred")]
    entries = [entry for entry in report["benchmarks"] if entry not in failures]
    hardware = report["context"]["hardware"]
    rows = [parse_row(entry) for entry in entries]
    print(f"{hardware}\n\n{table(rows)}\n")
    if charts is not None and rows:
        (charts / f"{program.name}.svg").write_text(chart(rows, hardware))
    for entry in entries if verbose else []:
        times = ", ".join(f"{key[3:]}: {value * 1e6:.4g}" for key, value in entry.items() if key.startswith("by "))
        print(f"{parse_row(entry).name} (us): {times}")
    for entry in failures:
        print(f"FAILED {entry['name']}: {entry['error_message']}")
    return not failures


def run_compilers() -> None:
    rows: list[Row] = []
    jobs = {"nvcc": [compilers.nvidia_registers, compilers.compile_times], "hipcc": [compilers.amd_registers]}
    for compiler, measures in jobs.items():
        if shutil.which(compiler) is None:
            print(f"Left out: the rows of {compiler}, which is not on the PATH.\n")
            continue
        rows += [row for measure in measures for row in measure()]
    if rows:
        print(f"Compilers\n\n{table(rows)}\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder of bench_gpu and bench_cpu")
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part; may repeat")
    parser.add_argument("--filter", default=".", help="a regular expression for the rows of the programs")
    parser.add_argument("--verbose", action="store_true", help="also print every baseline's time")
    parser.add_argument("--charts", type=Path, help="write a chart of each program into this folder")
    arguments = parser.parse_args()

    right = True
    for part in arguments.only or PARTS:
        if part == "compilers":
            run_compilers()
        else:
            right &= run_program(arguments.bin / f"bench_{part}", arguments.filter, arguments.verbose, arguments.charts)
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
