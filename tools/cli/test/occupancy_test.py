"""`suri occupancy`. The figures are worked out from the programming guide."""

from support import CommandTest, Json, main

HOPPER = ["occupancy", "--target", "sm_90"]


class OccupancyTest(CommandTest):
    def ask(self, *words: str) -> Json:
        return self.json(*HOPPER, *words)

    def test_one_block_size_gets_each_limit_and_the_headroom(self) -> None:
        question = ["--registers", "41", "--shared", "400", "--block", "256"]
        # 48 registers a thread leave room for 4 x 10 warps. With the reserve, 400 bytes take 1536 of 233472.
        answer = self.ask(*question)
        self.assertEqual((answer["blocksPerMultiprocessor"], answer["warpsPerMultiprocessor"]), (5, 40))
        self.assertEqual((answer["occupancy"], answer["limitedBy"]), (0.625, ["registers"]))
        self.assertEqual(
            answer["limits"], {"threads": 8, "registers": 5, "scalarRegisters": None, "sharedMemory": 152, "blocks": 32}
        )
        self.assertEqual((answer["allocatedRegisters"], answer["allocatedSharedBytes"]), (48 * 256, 1536))
        self.assertEqual((answer["headroom"]["fewerRegisters"], answer["headroom"]["spareRegisters"]), (1, 7))
        text = self.text(*HOPPER, *question)
        self.assertIn("occupancy 62.5%, limited by registers", text)
        self.assertIn("1 register fewer gives one more block", text)

    def test_without_a_block_there_is_the_curve_and_the_best_size(self) -> None:
        answer = self.ask("--registers", "41", "--multiprocessors", "132")
        self.assertEqual([point["threads"] for point in answer["curve"]], list(range(32, 1025, 32)))
        self.assertEqual(max(point["occupancy"] for point in answer["curve"]), answer["occupancy"])
        self.assertEqual((answer["threads"], answer["minGridBlocks"]), (640, 2 * 132))
        self.assertRegex(self.text(*HOPPER, "--registers", "41"), r"640 +2 +62.5% +#+ +registers +<- best")

    def test_the_other_resources_count(self) -> None:
        self.assertEqual(self.ask("-b", "128", "-s", "1K", "--shared-per-thread", "16")["sharedBytes"], 1024 + 2048)
        self.assertEqual(self.ask("-b", "64", "-s", "15K", "--carveout", "25%")["blocksPerMultiprocessor"], 4)
        amd = self.json("occupancy", "-t", "MI300X", "-b", "256", "--scalar-registers", "102")
        self.assertEqual((amd["blocksPerMultiprocessor"], amd["limitedBy"]), (7, ["scalarRegisters"]))

    def test_sizes_are_read_as_people_type_them(self) -> None:
        for size in [
            "49152",
            "48K",
            "48k",
            "48KiB",
            " 48 KB ",
            "49,152",
            "49_152",
            "49152B",
            "48.0K",
            "0.046875M",
            "4.9152e4",
            "2^16 - 16384",
        ]:
            self.assertEqual(self.ask("--block", "32", "--shared", size)["sharedBytes"], 49152, size)
        for shape in ["256", "16x16", "16 X 16", "8x8x4", "16*16", "16,16", "(16, 16, 1)", "16\u00d716"]:
            self.assertEqual(self.ask("--block", shape)["threads"], 256, shape)
        self.assertEqual([self.ask("--block", shape)["threads"] for shape in ["1,024", "2,128"]], [1024, 256])

    def test_a_value_that_makes_no_sense_or_two_is_refused_by_name(self) -> None:
        wrong = {
            "--shared": [
                "",
                "-1",
                "48Q",
                "K",
                "1,5K",
                "1.000",
                "1.25e1",
                "1000,700",
                "2^63",
                "2^3-9",
                "4096M",
                "9" * 30,
            ],
            "--block": ["", "0", "16x", "x16", "2x2x2x2", "16 16", "016x16", "0x100", "1.5", "65536x65536", "-4"],
            "--registers": ["many", "-1", "4.5", "9" * 30],
            "--carveout": ["101", "half", "0.5"],
            "--multiprocessors": ["0"],
        }
        for option, values in wrong.items():
            for value in values:
                self.assert_refused(2, f'{option} is "{value}"', *HOPPER, option, value)
        self.assert_refused(2, "the known ones are sm_", "occupancy", "--target", "sm_9000")

    def test_a_block_that_cannot_run_is_a_failure_that_says_why(self) -> None:
        self.assert_refused(1, "2048 threads, where the limit on sm_90 is 1024", *HOPPER, "--block", "64x32")
        self.assert_refused(1, "registers: 136 registers fewer", *HOPPER, "--block", "1024", "--registers", "200")
        self.assert_refused(1, "shared memory: 1024 shared bytes fewer", *HOPPER, "--shared", "228K")


if __name__ == "__main__":
    main()
