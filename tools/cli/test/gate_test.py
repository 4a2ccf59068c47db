"""`suri kernels` as a gate."""

import json

from support import CommandTest, Json, load_report, main


class GateTest(CommandTest):
    def report(self, *changes: Json, launched_at: float | None = None) -> str:
        """Kernels that fill an sm_90 but for their changes. The first may have been launched."""
        report = load_report()
        lean = {"registers": 32, "staticSharedBytes": 0, "localBytes": 0, "maxThreadsPerBlock": 1024, "parameters": ""}
        report["kernels"] = [{**report["kernels"][0], "name": "lean", **lean, **change} for change in changes]
        launch = next(event for event in report["traceEvents"] if event.get("cat") == "kernel")
        launch["args"].update(kernel=0, occupancy=launched_at)
        report["traceEvents"] = [launch]
        return self.write("run.json", report)

    def test_offenders_are_named_and_no_others(self) -> None:
        file = self.report({}, {"name": "greedy", "registers": 128}, {"name": "spills", "localBytes": 24})
        self.assertEqual(self.suri("kernels", file).status, 0)
        outcome = self.suri("kernels", file, "--min-occupancy", "0.5", "--no-spills", "--json")
        self.assertEqual(outcome.status, 1)
        self.assertRegex(outcome.errors, "greedy.* on sm_90: occupancy 25% at best.* limited by registers")
        self.assertRegex(outcome.errors, "spills.* on sm_90: 24 bytes of local memory")
        self.assertIn("2 of 3 kernels failed", outcome.errors)
        self.assertNotIn("lean", outcome.errors)
        self.assertEqual([offender["kernel"] for offender in json.loads(outcome.output)["offenders"]], [1, 2])

    def test_the_threshold_itself_passes_in_each_spelling(self) -> None:
        file = self.report({"registers": 64})
        for least in ["0.5", ".5", "50%", "50.0 %"]:
            self.assertEqual(self.json("kernels", file, "--min-occupancy", least)["offenders"], [])
        self.assert_refused(1, "occupancy 50%", "kernels", file, "--min-occupancy", "50.1%")
        for wrong in ["50", "101%", "-0.5", "half", "nan", "0,5", ""]:
            self.assert_refused(2, "0.5 or 50%", "kernels", file, "--min-occupancy", wrong)

    def test_a_printed_percentage_can_be_demanded(self) -> None:
        self.text("kernels", self.report({"registers": 64, "architecture": "sm_86"}), "--min-occupancy", "66.7%")

    def test_occupancy_is_judged_at_the_given_block_else_as_launched_else_at_best(self) -> None:
        gate = ["--min-occupancy", "100%"]
        self.text("kernels", self.report({}), *gate)
        self.assert_refused(1, "50% with 32 threads", "kernels", self.report({}), *gate, "--block", "32")
        self.assert_refused(1, "25% in a launch", "kernels", self.report({}, launched_at=0.25), *gate)
        self.text("kernels", self.report({"maxThreadsPerBlock": 128}, launched_at=0.25), *gate, "--block", "16x16")

    def test_nothing_passes_unseen(self) -> None:
        self.assert_refused(1, "unknown", "kernels", self.report({"localBytes": None}), "--no-spills")
        self.assert_refused(1, "unknown", "kernels", self.report({"registers": None}), "--min-occupancy", "1%")
        self.assert_refused(1, "no GPU kernel", "kernels", self.report({"architecture": "cpu"}), "--no-spills")

    def test_a_target_chooses_what_is_judged(self) -> None:
        file = self.report({"architecture": "sm_90a"}, {"architecture": "sm_50"})
        self.assert_refused(1, "on sm_50: its occupancy is unknown", "kernels", file, "--min-occupancy", "1%")
        self.assertEqual(len(self.kernels(file, "--min-occupancy", "1%", "--target", "H100")), 1)
        for spelling in ["sm_50", "SM50", "5.0"]:
            self.assertEqual([kernel["architecture"] for kernel in self.kernels(file, "-t", spelling)], ["sm_50"])
        self.assert_refused(1, "architectures are: sm_50, sm_90a", "kernels", file, "--target", "gfx942")


if __name__ == "__main__":
    main()
