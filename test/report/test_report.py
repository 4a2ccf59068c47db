"""Usage: test_report.py BIN_DIRECTORY. Runs program_report on SURI_DEVICE, and reads what it leaves."""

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
        self.assertEqual((report["format"], report["version"]), ("suri-report", 1))
        self.assertEqual([device["api"] for device in report["devices"]], [DEVICE.split(":")[0]])
        # A kernel has a row for each set of figures that its instantiations have.
        launches = {kernel["name"]: 0 for kernel in report["kernels"]}
        for kernel in report["kernels"]:
            launches[kernel["name"]] += kernel["launches"]
        self.assertEqual(launches, {"spin": 2, "Idle": 1, "Unused": 0})
        self.assertEqual((report["launches"], report["graphs"]["launches"]), (3, 2))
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
            needed = {"M": {"name", "pid", "args"}, "X": {"name", "pid", "tid", "ts", "dur"}}[event["ph"]]
            self.assertLessEqual(needed, event.keys())

    def test_a_name_stays_text(self):
        names = [event["name"] for event in events(self.report("mixed"), "range")]
        self.assertEqual(names, ['a "quoted" </script> \\ \n \u00e9 \ufffd'])

    def test_totals_stay_exact_and_memory_flat_once_the_timeline_is_full(self):
        launches = os.environ.get("LAUNCHES", "300000")
        report = self.report("many", LAUNCHES=launches)
        self.assertEqual(report["launches"], int(launches))
        timeline = events(report, "kernel")
        self.assertEqual((len(timeline), len(events(report, "range"))), (20_000, 20_000))
        self.assertGreater(max(k["seconds"] for k in report["kernels"]) * 1e6, sum(e["dur"] for e in timeline) + 1)
        self.assertLess(self.path.stat().st_size, 8 << 20)
        self.assertLess(int(re.search(r"grew (\d+)", self.result.stdout)[1]), 2048)

    def test_a_program_that_calls_exit_elsewhere_still_writes_it(self):
        self.assertEqual(len(events(self.report("exit"), "kernel")), 1)

    def test_a_crash_leaves_the_earlier_report_whole(self):
        self.path.write_text("earlier")
        self.assertNotEqual(run("crash", SURI_REPORT=str(self.path)).returncode, 0)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["earlier"])

    def test_a_link_stays_a_link(self):
        self.path.touch()
        link = self.folder / "link.json"
        link.symlink_to(self.path)
        run("mixed", SURI_REPORT=str(link))
        self.assertTrue(link.is_symlink())
        self.assertEqual(json.loads(self.path.read_bytes())["launches"], 3)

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
