"""`suri kernels` on reports, good and bad."""

import json
from typing import Any

from support import PROGRAMS, REPORT, CommandTest, Json, Outcome, load_report, main

LIMIT = 64 << 20


def changed(*path: Any, to: object) -> Json:
    report = load_report()
    parent: Any = report
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = to
    return report


class ReportTest(CommandTest):
    def assert_bad(self, message: str, content: bytes | str | Json) -> None:
        self.assert_refused(1, message, "kernels", self.write("bad.json", content))

    def test_a_report_of_version_1_opens(self) -> None:
        expected = [{**k, "device": None, "timedLaunches": k["launches"]} for k in load_report()["kernels"]]
        self.assertEqual(self.kernels(REPORT), expected)
        self.assertRegex(self.text("kernels", REPORT), r"128 +640 +0 +0 +256 +8 +4 +2 +conjugateGradientStreamed")

    def test_what_the_library_writes_today_opens(self) -> None:
        for device in ["cpu", "cpu:gfx942"]:
            self.environment.update(SURI_DEVICE=device, SURI_REPORT="run.json")
            self.build(PROGRAMS / "saxpy")
            del self.environment["SURI_REPORT"]
            launched = [kernel for kernel in self.kernels("run.json") if kernel["launches"]]
            self.assertEqual([(kernel["name"], kernel["registers"]) for kernel in launched], [("saxpy", None)])

    def test_the_json_of_the_table_is_a_report_too(self) -> None:
        text = self.text("kernels", REPORT, "--json")
        self.assertEqual(self.text("kernels", self.write("table.json", text), "--json"), text)

    def test_the_json_of_the_table_keeps_the_totals(self) -> None:
        graphs = {"launches": 3, "timedLaunches": 2, "seconds": 0.25, "kernelSeconds": 0.125}
        table = self.json("kernels", self.write("run.json", changed("graphs", to=graphs)))
        self.assertEqual((table["launches"], table["graphs"]), (1, graphs))

    def test_a_launch_without_a_time_in_version_1_gets_none(self) -> None:
        kernel = self.kernels(self.write("run.json", changed("kernels", 0, "seconds", to=0)))[0]
        self.assertEqual([kernel[key] for key in ["launches", "timedLaunches", "seconds"]], [1, 0, None])

    def test_an_incomplete_report_says_so_and_passes_no_gate(self) -> None:
        file = self.write("run.json", {**load_report(), "complete": False, "warnings": ["It broke off."]})
        self.assertEqual(self.suri("kernels", file).errors, "suri: It broke off.\n")
        self.assert_refused(1, "cannot judge all", "kernels", file, "--min-occupancy", "1%")

    def test_the_command_writes_no_report_of_its_own(self) -> None:
        self.environment["SURI_REPORT"] = self.write("run.json", REPORT.read_bytes())
        self.text("devices")
        self.assertEqual((self.folder / "run.json").read_bytes(), REPORT.read_bytes())

    def test_a_kernel_on_two_gpus_of_one_architecture_has_one_row(self) -> None:
        report = load_report()
        first, launch = report["kernels"][0], report["traceEvents"][-1]
        report["devices"].append({**report["devices"][0], "index": 1})
        report["kernels"] += [{**kernel, "device": 1} for kernel in report["kernels"]]
        report["traceEvents"].append({**launch, "args": {**launch["args"], "kernel": 3, "occupancy": 0.0625}})
        file = self.write("run.json", report)
        self.assertEqual(self.text("kernels", file), self.text("kernels", REPORT))
        self.assertEqual(
            self.kernels(file)[0],
            {**first, "device": None, "launches": 2, "timedLaunches": 2, "seconds": 2 * first["seconds"]},
        )
        self.assert_refused(1, "6.25% in a launch", "kernels", file, "--min-occupancy", "10%")

    def test_a_report_reads_the_same_however_it_was_saved(self) -> None:
        text = REPORT.read_text()
        forms: list[str | bytes] = [
            "\ufeff" + text,
            "\r\n" + text.replace("\n", "\r\n"),
            json.dumps(load_report(), indent="\t", sort_keys=True),
            json.dumps(json.loads(text, parse_int=float)),
            text.encode("utf-16"),
            b"\xfe\xff" + text.encode("utf-16-be"),
            json.dumps({"added": [{"later": None}], **load_report()}),
        ]
        for form in forms:
            self.assertEqual(self.kernels(self.write("saved.json", form)), self.kernels(REPORT))
        piped = self.build("sh", "-c", 'cat "$1" | "$0" kernels /dev/stdin', PROGRAMS / "suri", REPORT)
        self.assertEqual(piped.output, self.text("kernels", REPORT))

    def test_a_file_that_is_no_report_is_told_apart(self) -> None:
        self.assert_refused(1, 'cannot read "absent": No such file', "kernels", "absent")
        self.assert_refused(1, "it is a folder", "kernels", ".")
        self.assert_bad("it is empty", " \n")
        self.assert_bad("neither a report nor", b"\x89PNG\r\n")
        self.assert_bad("not a Suri report", {"traceEvents": []})
        self.assert_bad("not valid UTF-16", REPORT.read_text().encode("utf-16")[:-1])
        self.assert_bad("line 2, column 7", '{\n "a": ?}')
        self.assert_bad("is zero", REPORT.read_bytes() + b"\0more")
        self.assert_bad("too large", '{"a": 1e999}')

    def test_a_report_cut_anywhere_is_called_truncated(self) -> None:
        text = REPORT.read_text().rstrip()
        for length in [*range(1, len(text), 97), len(text) - 1]:
            self.assert_bad("truncated", text[:length])

    def test_a_newer_version_is_refused_before_its_fields(self) -> None:
        self.assert_bad("version 3, and this suri reads up to version 2", {"format": "suri-report", "version": 3})

    def test_the_limits_of_size_and_nesting_hold(self) -> None:
        self.assert_bad("larger than 64 MiB", REPORT.read_bytes().ljust(LIMIT + 1))
        self.assert_refused(1, "larger than 64 MiB", "kernels", "/dev/zero")
        deepest = changed("extra", to=json.loads("[" * 31 + '"[[\\"[["' + "]" * 31))
        self.assertEqual(self.kernels(self.write("deep.json", deepest)), self.kernels(REPORT))
        self.assert_bad("more than 32 deep", changed("extra", to=[deepest["extra"]]))
        self.assert_bad("more than 32 deep", '{"a":' + "[" * 1_000_000)

    def test_any_report_is_read_or_refused_within_a_gigabyte(self) -> None:
        def outcome_with(extra: str) -> Outcome:
            file = self.write("large.json", f'{{"extra": {extra}, {REPORT.read_text()[1:]}')
            return self.run_program("sh", "-c", 'ulimit -v 976562; "$0" kernels "$1"', PROGRAMS / "suri", file)

        for item in ["0,", "{},", '"",']:
            outcome = outcome_with(f"[{item * (60_000_000 // len(item))}0]")
            self.assertEqual((outcome.status, "more than 3000000 values" in outcome.errors), (1, True), outcome.errors)
        # Nothing takes more memory for each value than a member with a long key and a string.
        members = ",".join(f'"{number:016}":""' for number in range(2_999_000))
        self.assertEqual(outcome_with(f"{{{members}}}"), self.suri("kernels", REPORT))

    def test_a_wrong_field_is_named(self) -> None:
        launch = next(i for i, event in enumerate(load_report()["traceEvents"]) if event.get("cat") == "kernel")
        for value in [-1, 1.5, "14", 2**31]:
            self.assert_bad(".kernels[1].registers must be a whole", changed("kernels", 1, "registers", to=value))
        self.assert_bad(".kernels[0].architecture is missing", changed("kernels", 0, to={}))
        self.assert_bad(".kernels must be an array", changed("kernels", to={}))
        self.assert_bad(".kernels[0].device must be the index", changed("kernels", 0, "device", to=9))
        self.assert_bad(".devices[0].name must be a string", changed("devices", 0, "name", to=7))
        self.assert_bad("warpWidth must be a whole number from 0 to 1024", changed("devices", 0, "warpWidth", to=4096))
        for key, wrong in {"kernel": 99, "blocks": [1, 1, 1, 1], "threads": [], "occupancy": 2}.items():
            report = changed("traceEvents", launch, "args", key, to=wrong)
            self.assert_bad(f".traceEvents[{launch}].args.{key} must be", report)

    def test_control_characters_never_reach_the_terminal(self) -> None:
        name = 'a\x1b[2J\x07\r\x7f\x9b\u00e9"</script>'
        report = changed("kernels", 0, "name", to=name)
        report["kernels"][0].update(module=name, parameters=name, architecture=name, localBytes=8)
        file = self.write("\x1b.json", report)
        for words in [[file], [file, "--json"], [file, "--no-spills"], [file, "--target", "none"], [file + "x"]]:
            outcome = self.suri("kernels", *words)
            self.assertNotRegex(outcome.output + outcome.errors, "[\x00-\x09\x0b-\x1f\x7f-\x9f]")
        self.assertIn('\u00e9"</script>', self.text("kernels", file))
        self.assertEqual(self.kernels(file)[0]["name"], name)


if __name__ == "__main__":
    main()
