"""Runs the benchmarks, and prints Suri's ratio to the strongest baseline of each row."""

import argparse
import shutil
import sys
from pathlib import Path

import compilers
import program
import pytorch
from chart import chart
from results import Row, suite_table, table

PARTS = ("gpu", "cpu", "pytorch", "compilers")


def run_program(path: Path, arguments: argparse.Namespace) -> bool:
    """Says whether every result was right."""
    if not path.exists():
        print(f"Left out: {path.name} was not built.\n")
        return True
    command = [str(path.absolute()), f"--seed={arguments.seed}", *(["--small"] if arguments.small else [])]
    outcome = program.run(command, path.name, arguments.filter, arguments.row_limit)
    if outcome.rows:
        print(f"{outcome.hardware}\n\n{table(outcome.rows)}\n")
        if suites := suite_table(outcome.rows):
            print(f"{suites}\n")
        if arguments.charts is not None:
            (arguments.charts / f"{path.name}.svg").write_text(chart(outcome.rows, outcome.hardware))
    for name, seconds in outcome.seconds.items() if arguments.verbose else []:
        print(f"{name} (us): " + ", ".join(f"{variant}: {value * 1e6:.4g}" for variant, value in seconds.items()))
    return print_rest(outcome)


def print_rest(outcome: program.Outcome) -> bool:
    for remark in outcome.remarks:
        print(f"Left out: {remark}\n")
    for failure in outcome.failures:
        print(f"FAILED {failure}")
    return not outcome.failures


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


def run_pytorch(arguments: argparse.Namespace) -> bool:
    """Says whether every result was right."""
    outcome = pytorch.run(arguments.bin, arguments.filter, arguments.small)
    if outcome.rows:
        print(f"{outcome.hardware}\n\n{table(outcome.rows)}\n")
    return print_rest(outcome)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder of bench_gpu and bench_cpu")
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part; may repeat")
    parser.add_argument("--filter", default=".", help="a regular expression for the rows of the programs")
    parser.add_argument("--verbose", action="store_true", help="also print every baseline's time")
    parser.add_argument("--charts", type=Path, help="write a chart of each program into this folder")
    parser.add_argument("--seed", type=int, default=1, help="draw other ragged extents")
    parser.add_argument("--small", action="store_true", help="one round, and the GPU's rows at small sizes: a check")
    parser.add_argument("--row-limit", type=float, metavar="SECONDS", help="run each row alone, for at most so long")
    arguments = parser.parse_args()

    right = True
    for part in arguments.only or PARTS:
        if part == "compilers":
            run_compilers()
        elif part == "pytorch":
            right &= run_pytorch(arguments)
        else:
            right &= run_program(arguments.bin / f"bench_{part}", arguments)
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
