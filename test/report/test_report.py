"""Usage: test_report.py BIN_DIRECTORY. Runs program_report on SURI_DEVICE, and reads what it leaves."""

import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BIN = Path(sys.argv.pop(1)).resolve()
LISTENER = BIN / "libreport_listener.so"
DEVICE = os.environ.get("SURI_DEVICE", "cpu")
SKIP = 77


def run(case, folder=None, **environment):
    command = [BIN / "program_report", case]
    return subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, errors="replace", check=False
    )


def events(report, category):
    return [event for event in report["traceEvents"] if event.get("cat") == category]


def rows(report, name):
    return [kernel for kernel in report["kernels"] if kernel["name"] == name]


def total(report, name, key):
    """A kernel has a row for each set of figures that its instantiations have."""
    return sum(kernel[key] for kernel in rows(report, name))


class Reports(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.path = self.folder / "Run One.json"

    def report(self, case, **environment):
        self.result = run(case, self.folder, SURI_REPORT=self.path.name, **environment)
        self.assertEqual((self.result.returncode, self.result.stderr), (0, ""))
        self.assertEqual(list(self.folder.iterdir()), [self.path])
        return json.loads(self.path.read_text(encoding="utf-8"))

    def test_a_report_has_its_version_the_device_and_every_kernel(self):
        report = self.report("mixed")
        self.assertEqual((report["format"], report["version"]), ("suri-report", 2))
        self.assertEqual((report["complete"], report["warnings"]), (True, []))
        self.assertEqual([device["api"] for device in report["devices"]], [DEVICE.split(":")[0]])
        launches = {name: total(report, name, "launches") for name in ["spin", "Idle", "Unused"] if rows(report, name)}
        self.assertEqual(launches, {"spin": 2, "Idle": 3, "Unused": 0})
        self.assertEqual((report["launches"], report["graphs"]["launches"]), (5, 2))
        # On AMD an empty kernel has no registers.
        unknown = {kernel["registers"] is None for kernel in report["kernels"] if kernel["name"] == "spin"}
        self.assertEqual(unknown, {DEVICE.startswith("cpu")})

    def test_a_launch_has_its_shape_and_its_device_time(self):
        report = self.report("mixed")
        first, second = sorted((e for e in events(report, "kernel") if e["name"] == "spin"), key=lambda e: e["ts"])
        shape = [first["args"][key] for key in ("blocks", "threads", "dynamicSharedBytes")]
        self.assertEqual(shape, [[2, 3], [4, 8], 100])
        self.assertEqual(first["args"]["occupancy"] is None, DEVICE == "cpu")
        self.assertLessEqual(first["ts"] + first["dur"], second["ts"] + 0.001)
        seconds = sum(report["kernels"][row]["seconds"] for row in {first["args"]["kernel"], second["args"]["kernel"]})
        self.assertAlmostEqual(seconds * 1e6, first["dur"] + second["dur"], places=2)
        # The program's own events lie around the report's, and three million dependent steps take over 0.3 ms.
        outer = int(re.search(r"seconds (\d+)", self.result.stdout)[1]) / 1e3
        self.assertTrue(300 < second["dur"] <= outer + 1, (second["dur"], outer))
        self.assertEqual(len({event["tid"] for event in events(report, "kernel")}), 2)

    def test_it_is_a_chrome_trace(self):
        report = self.report("mixed")
        self.assertEqual(next(iter(report)), "traceEvents")
        for event in report["traceEvents"]:
            needed = {"name", "pid", "tid"} | {"M": {"args"}, "X": {"ts", "dur"}, "i": {"ts"}}[event["ph"]]
            self.assertLessEqual(needed, event.keys())

    def test_a_name_stays_text(self):
        names = [event["name"] for event in events(self.report("mixed"), "range")]
        self.assertEqual(names, ['a "quoted" </script> \\ \n \u00e9 \ufffd'])

    def test_totals_stay_exact_and_memory_flat_once_the_timeline_is_full(self):
        launches = os.environ.get("LAUNCHES", "300000")
        report = self.report("many", LAUNCHES=launches)
        self.assertEqual(report["launches"], int(launches) + 4)
        idle = [event for event in events(report, "kernel") if event["name"] == "Idle"]
        self.assertIn(len(idle), [20_000, 20_001])
        self.assertEqual(len(events(report, "range")), 20_000)
        self.assertGreater(total(report, "Idle", "seconds") * 1e6, sum(e["dur"] for e in idle) + 1)
        # Of the kernel that came late, the first launch and the slowest, whose 30 million steps take over 3 ms.
        late = [event for event in events(report, "kernel") if event["name"] == "spin"]
        self.assertEqual(late[0]["args"]["blocks"], [2])
        self.assertLessEqual(len(late), 2)
        self.assertGreater(late[-1]["dur"], 3000)
        self.assertLess(self.path.stat().st_size, 8 << 20)
        self.assertLess(int(re.search(r"grew (\d+)", self.result.stdout)[1]), 2048)

    def test_a_program_that_calls_exit_elsewhere_still_writes_it(self):
        self.assertEqual(len(events(self.report("exit"), "kernel")), 1)

    def test_a_run_that_breaks_off_replaces_the_last_report_with_one_that_says_so(self):
        for case in ["crash", "interrupted", "uncaught"]:
            self.report("mixed")
            self.assertLess(run(case, SURI_REPORT=str(self.path)).returncode, 0)
            (report,) = [json.loads(path.read_bytes()) for path in self.folder.iterdir()]
            self.assertEqual((report["complete"], report["kernels"]), (False, []), case)
            self.assertIn("incomplete", report["warnings"][0])

    def test_each_lambda_has_a_row_that_is_named_by_its_line(self):
        report = self.report("lambdas")
        self.assertIn("sum 55", self.result.stdout)
        first = int(re.search(r"first line (\d+)", self.result.stdout)[1])
        launched = [k for k in report["kernels"] if k["launches"] and k["name"].startswith("forEach at ")]
        self.assertEqual(
            {kernel["launches"]: kernel["name"].removesuffix(" #2") for kernel in launched},
            {count: f"forEach at report.cpp:{first + lines}" for count, lines in enumerate([0, 2, 4, 9, 9], 1)},
        )
        self.assertEqual(len({(kernel["name"], kernel["parameters"]) for kernel in launched}), 5)

    def test_the_kernels_of_a_graph_are_counted_with_their_shapes(self):
        report = self.report("graph")
        self.assertEqual((total(report, "spin", "launches"), report["graphs"]["launches"]), (10, 5))
        shapes = [(e["args"]["blocks"], e["args"]["threads"]) for e in events(report, "kernel") if e["args"]["inGraph"]]
        self.assertEqual(shapes, [([2, 3], [4, 8]), ([1], [1])] * 5)

    @unittest.skipIf(DEVICE.startswith("hip"), "HIP's graphs cannot record events")
    def test_each_replay_times_its_own_kernels(self):
        report = self.report("graph")
        self.assertEqual(total(report, "spin", "timedLaunches"), 10)
        inside = [event for event in events(report, "kernel") if event["args"]["inGraph"]]
        for replay, quick, slow in zip(events(report, "graph"), inside[::2], inside[1::2], strict=True):
            self.assertGreater(slow["dur"], 300)
            # Each is within its own replay, to the microsecond that an event is good for.
            edges = [replay["ts"], quick["ts"], quick["ts"] + quick["dur"], slow["ts"], slow["ts"] + slow["dur"]]
            for earlier, later in itertools.pairwise([*edges, replay["ts"] + replay["dur"]]):
                self.assertLessEqual(earlier, later + 1)
        self.assertAlmostEqual(report["graphs"]["kernelSeconds"] * 1e6, sum(e["dur"] for e in inside), places=2)
        self.assertAlmostEqual(report["graphs"]["kernelSeconds"], total(report, "spin", "seconds"))

    def assert_untimed(self, report, name, launches, blocks):
        (kernel,) = [kernel for kernel in rows(report, name) if kernel["launches"]]
        self.assertEqual([kernel[key] for key in ["launches", "timedLaunches", "seconds"]], [launches, 0, None])
        listed = [(e["ph"], "dur" in e, e["args"]["blocks"]) for e in events(report, "kernel") if e["name"] == name]
        self.assertEqual(listed, [("i", False, blocks)] * launches)

    def test_a_launch_that_has_not_ended_is_counted_and_has_no_time(self):
        report = self.report("unfinished")
        self.assert_untimed(report, "Lingering", 1, [1])
        self.assertEqual(total(report, "Idle", "timedLaunches"), 1)

    @unittest.skipUnless(DEVICE == "cpu", "only a CPU build has the mock API")
    def test_what_an_api_cannot_time_or_see_is_said_so(self):
        report = self.report("untimed")
        self.assert_untimed(report, "Idle", 2, [7])
        self.assert_untimed(report, "Lingering", 1, [9])
        self.assertEqual((report["graphs"]["timedLaunches"], report["graphs"]["kernelSeconds"]), (2, 0))
        self.assertRegex("".join(report["warnings"]), "^Other code captured Unused into a graph")

    def test_a_link_stays_a_link(self):
        self.path.touch()
        link = self.folder / "link.json"
        link.symlink_to(self.path)
        run("mixed", SURI_REPORT=str(link))
        self.assertTrue(link.is_symlink())
        self.assertEqual(json.loads(self.path.read_bytes())["launches"], 5)

    def test_each_process_can_have_its_own(self):
        for _ in range(2):
            run("mixed", SURI_REPORT=str(self.folder / "rank-%p.json"))
        self.assertEqual(len(list(self.folder.glob("rank-[0-9]*.json"))), 2)

    def test_a_folder_is_refused(self):
        self.assertIn("Is a directory", run("mixed", SURI_REPORT=str(self.folder)).stdout)


class Profilers(unittest.TestCase):
    def heard(self, tool, **environment):
        lines = run("mixed", **environment).stdout.splitlines()
        return [line.removeprefix(tool + " ") for line in lines if line.startswith(tool)]

    def check(self, heard):
        self.assertTrue(heard[0].startswith('push a "quoted"'))
        self.assertEqual(heard[1:], ["push spin", "pop", "push spin", "pop", "push Idle", "pop", "pop"])

    def test_roctx_hears_ranges_and_kernel_names(self):
        self.check(self.heard("roctx", LD_PRELOAD=str(LISTENER)))

    @unittest.skipUnless(b"InitializeInjectionNvtx2" in LISTENER.read_bytes(), "this build has no NVTX")
    def test_nvtx_hears_ranges_and_kernel_names(self):
        self.check(self.heard("nvtx", NVTX_INJECTION64_PATH=str(LISTENER)))


if __name__ == "__main__":
    if run("mixed").returncode == SKIP:
        sys.exit(SKIP)
    unittest.main()
