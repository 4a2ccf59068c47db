"""The rows that a compiler answers, with no GPU: registers and compile time."""

import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from results import Row

HERE = Path(__file__).resolve().parent
FLAGS = ["-std=c++20", f"-I{HERE.parent / 'include'}"]
TWINS = {"saxpy": "Saxpy", "transpose": "Transpose", "blockReduce": "Block reduce"}


def compile_file(command: list[str]) -> str:
    """Gives what the compiler printed, followed by its output if that is text."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "output")
        done = subprocess.run([*command, "-o", str(output)], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr}")
        return done.stderr + (output.read_text() if "-S" in command else "")


def twin_rows(target: str, registers: list[tuple[str, str]]) -> list[Row]:
    def of(kernel: str) -> int:
        return next(int(count) for symbol, count in registers if kernel in symbol and "ApartConfig" not in symbol)

    return [
        Row(f"{name}, {target}", of(f"{kernel}BySuri"), of(f"{kernel}ByHand"), "by hand", "registers", 1)
        for kernel, name in TWINS.items()
    ]


def nvidia_registers() -> list[Row]:
    source = str(HERE / "compile/registers.cpp")
    log = compile_file(["nvcc", *FLAGS, "-arch=sm_90", "-x", "cu", "-cubin", "-Xptxas=-v", source])
    return twin_rows("sm_90", re.findall(r"entry function '(\w+)'.*?Used (\d+) registers", log, re.DOTALL))


def amd_registers() -> list[Row]:
    source = str(HERE / "compile/registers.cpp")
    listing = compile_file(["hipcc", *FLAGS, "-O3", "--offload-arch=gfx90a", "--cuda-device-only", "-S", source])
    return twin_rows("gfx90a", re.findall(r"\.symbol: +(\w+).*?\.vgpr_count: +(\d+)", listing, re.DOTALL))


def compile_times() -> list[Row]:
    """The median of five rounds, in which the files take turns. CMake's way is its two definitions."""
    nvcc = ["nvcc", *FLAGS, "-O2", "-arch=sm_90", "-x", "cu", "-c"]
    program = str(HERE / "compile/first_program.cpp")
    commands = {
        "through CMake": [*nvcc, "-DSURI_DETAIL_LINKS_RUNTIME", "-DSURI_DETAIL_RUNTIME_HAS_CUDA", program],
        "header-only": [*nvcc, program],
        "plain": [*nvcc, str(HERE / "compile/first_program_plain.cu")],
    }
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(5):
        for name, command in commands.items():
            start = time.perf_counter()
            compile_file(command)
            seconds[name].append(time.perf_counter() - start)
    median = {name: statistics.median(values) for name, values in seconds.items()}
    return [
        Row(f"nvcc time, {way}", median[way], median["plain"], "plain CUDA", "time", bound)
        for way, bound in {"through CMake": 2.5, "header-only": 5.2}.items()
    ]
