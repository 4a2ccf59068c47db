"""`suri devices`, with the API of this build."""

import json

from support import ARGUMENTS, PROGRAMS, CommandTest, main

API = ARGUMENTS[0]


class DevicesTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        # OpenCL takes seconds to compile a kernel, and is the same in every build.
        if API != "cpu":
            self.environment["OCL_ICD_VENDORS"] = str(self.folder)

    def test_every_built_api_is_listed_whether_it_has_a_device_or_not(self) -> None:
        self.assertLessEqual({API, "cpu"}, set(self.json("devices")["apis"]))
        self.assertRegex(self.text("devices"), rf"(?m)^{API}:(0  \S| no device)")

    def test_each_thread_of_the_test_prints_its_place_on_each_device(self) -> None:
        self.skip_without_device(API)
        count = len(self.json("devices")["devices"])
        text = self.text("devices", "--test")
        self.assertEqual(text.count("test passed"), count)
        for block in range(2):
            for thread in range(4):
                self.assertEqual(text.count(f"thread {thread} of block {block}, of 4 threads\n"), count)
        for device in self.json("devices", "--test")["devices"]:
            self.assertEqual(device["test"], {"passed": True, "problem": None})
            self.assertGreater(device["memoryBytes"], 0)

    def test_a_device_has_the_fields_of_a_report_and_the_limits_for_each_axis(self) -> None:
        self.skip_without_device(API)
        devices = [device for device in self.json("devices")["devices"] if device["api"] == API]
        self.environment.update(SURI_DEVICE=API, SURI_REPORT="run.json")
        self.build(PROGRAMS / "saxpy")
        (reported,) = json.loads((self.folder / "run.json").read_text())["devices"]
        listed = devices[reported["index"]]
        self.assertEqual(listed.keys() ^ reported.keys(), {"maxThreadsPerAxis", "maxBlocksPerAxis"})
        # A CPU's clock changes from one moment to the next.
        for key in reported.keys() - {"clockKilohertz"}:
            self.assertEqual(listed[key], reported[key], key)

    def test_occupancy_asks_the_gpu_here_and_never_the_cpu(self) -> None:
        self.assert_refused(1, "the GPUs here are", "occupancy", "--device", "cpu")
        if API == "cpu":
            self.assert_refused(2, "--target", "occupancy")
            return
        self.skip_without_device(API)
        device = self.json("devices")["devices"][0]
        question = ["--registers", "41", "--shared", "400", "--block", "256"]
        target = ["--target", device["architecture"], "--multiprocessors", str(device["multiprocessors"])]
        self.assertEqual(self.json("occupancy", *question), self.json("occupancy", *target, *question))


if __name__ == "__main__":
    main()
