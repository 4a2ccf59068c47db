"""The module of example/machine_learning beside PyTorch's softmax, and a call of it beside one that uses <<<>>>."""

import re
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any

from program import Outcome
from results import Row

ROUNDS = 31
LENGTHS = (128, 131, 200, 301, 512, 1024, 1531, 4096, 5000, 8191, 16383, 16384)

Job = Callable[[], object]
Timer = Callable[[], float]


def graph_timer(torch: Any, job: Job, repeats: int) -> Timer:
    """The device's seconds for one job."""
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(repeats):
            job()
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)

    def timer() -> float:
        graph.replay()  # Keeps the device busy while the timed one is being queued.
        start.record()
        graph.replay()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / 1000 / repeats

    return timer


def host_timer(torch: Any, job: Job, repeats: int) -> Timer:
    def timer() -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(repeats):
            job()
        return (time.perf_counter() - start) / repeats

    return timer


def medians(own: Timer, other: Timer) -> tuple[float, float]:
    """The two take turns."""
    pairs = [(own(), other()) for _ in range(ROUNDS)]
    return median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)


def run(folder: Path, pattern: str, small: bool) -> Outcome:
    outcome = Outcome()
    sys.path.insert(0, str(folder))
    try:
        torch, layers, by_hand = map(import_module, ("torch", "layers", "layers_by_hand"))
    except ModuleNotFoundError as error:
        outcome.remarks.append(f"the rows of PyTorch: {error}")
        return outcome
    if not torch.cuda.is_available():
        outcome.remarks.append("the rows of PyTorch, which has no GPU")
        return outcome
    outcome.hardware = f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}"

    def measure(name: str, rows: int, length: int, on_host: bool) -> None:
        if not re.search(pattern, name):
            return
        x = torch.randn(rows, length, device="cuda", dtype=torch.bfloat16)
        out = torch.empty_like(x)
        baseline: Callable[[Any, Any], object] = (
            by_hand.softmax if on_host else lambda x, out: torch.softmax(x, 1, out=out)
        )
        jobs: list[Job] = [lambda: layers.softmax(x, out), lambda: baseline(x, out)]
        for job in jobs:
            out.zero_()
            job()
            if not torch.allclose(out.float(), torch.softmax(x.float(), 1), rtol=2**-7, atol=0):
                outcome.failures.append(f"{name}: a wrong result")
        timers = [host_timer(torch, job, 500) if on_host else graph_timer(torch, job, 10) for job in jobs]
        against, bound = ("<<<>>>", 0.97) if on_host else ("PyTorch", 1.0)
        outcome.rows.append(Row(name, *medians(*timers), against, "speed", bound))

    for exponent in (16,) if small else (21, 26):
        for length in LENGTHS:
            measure(f"Softmax of 2^{exponent} bf16, rows of {length:,}", 2**exponent // length, length, False)
    measure("A call from PyTorch", 8, 128, True)
    return outcome
