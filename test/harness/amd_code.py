"""Usage: amd_code.py SOURCE COMPILER...

Compiles flags/amd_code.cpp for the compiler's AMD architectures, and checks which instructions its atomics become and
which kernels need a hostcall buffer.
"""

import re
import subprocess
import sys
import unittest
from functools import cache

SOURCE, *COMPILER = sys.argv[1:]
NOT_OVER_PCIE = r"(global|flat)_atomic_([su]?(min|max)|and|or|xor|sub)"
LOOP = r"(global|flat)_atomic_cmpswap"


@cache
def assembly(architecture: str, *flags: str) -> str:
    command = [*COMPILER, f"--offload-arch={architecture}", *flags, "-O2", "--cuda-device-only", "-S", "-o-", SOURCE]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def code_of(kernel: str, architecture: str, *flags: str) -> str:
    (code,) = re.findall(rf"(?ms)^_Z\d+{kernel}I\w+:.*?^\.Lfunc_end", assembly(architecture, *flags))
    return str(code)


def needing_hostcall(*flags: str) -> set[str]:
    entries = assembly("gfx90a", *flags).split("amdhsa.kernels:")[1].split("\n  - ")
    needing = "".join(entry for entry in entries if "hidden_hostcall_buffer" in entry)
    return set(re.findall(r"\.name: +_Z\d+(\w+?)I", needing))


class AmdCodeTest(unittest.TestCase):
    def test_integer_atomics_on_global_memory_use_only_what_pcie_carries(self) -> None:
        for architecture in ["gfx90a", "gfx1030"]:
            for kernel in ["blockScope", "deviceScope", "systemScope"]:
                code = code_of(kernel, architecture)
                self.assertEqual(re.findall(NOT_OVER_PCIE, code), [], (kernel, architecture))
                self.assertGreaterEqual(len(re.findall(LOOP, code)), 10)

    def test_an_mi300_needs_a_loop_only_at_system_scope(self) -> None:
        version = subprocess.run([COMPILER[0], "--version"], check=True, capture_output=True, text=True).stdout
        architecture = "gfx940" if re.search(r"clang version 1[56]\.", version) else "gfx942"
        flags = ["-nogpulib"] if architecture == "gfx940" else []
        self.assertEqual(re.findall(LOOP, code_of("deviceScope", architecture, *flags)), [])
        self.assertEqual(re.findall(NOT_OVER_PCIE, code_of("systemScope", architecture, *flags)), [])

    def test_shared_memory_and_integer_sums_get_single_instructions(self) -> None:
        code = code_of("onShared", "gfx90a")
        for instruction in ["ds_min_i32", "ds_max_i32", "ds_and_b32", "ds_or_b32", "ds_xor_b32"]:
            self.assertIn(instruction, code)
        self.assertEqual(re.findall("cmpst|cmpswap", code), [])
        self.assertEqual(re.findall(r"_atomic_(\w+)", code_of("countUp", "gfx90a")), ["add"])

    def test_the_hardware_adds_reals_only_when_asked(self) -> None:
        def instructions(*flags: str) -> list[str]:
            return re.findall(r"_atomic_(\w+)", code_of("addReals", "gfx90a", *flags))

        self.assertEqual(instructions(), ["cmpswap", "cmpswap_x2"])
        self.assertEqual(instructions("-munsafe-fp-atomics"), ["add_f32", "add_f64"])

    def test_own_checks_need_a_hostcall_buffer_only_under_suri_checked(self) -> None:
        self.assertEqual(needing_hostcall(), {"assertion"})
        self.assertIn("s_trap", code_of("ownChecks", "gfx90a"))
        self.assertIn("ownChecks", needing_hostcall("-DSURI_CHECKED"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
