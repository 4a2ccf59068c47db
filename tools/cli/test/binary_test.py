"""`suri kernels` on binaries, with no toolkit: the files are made up, and scripts stand in for the tools."""

import os
import re
import shutil
import sys
from pathlib import Path

from containers import AMDGPU, PTX, Kernel, archive, bundle, cubin, elf, fatbin
from support import DATA, PROGRAMS, CommandTest, Json, main

AMD_LISTING = (DATA / "readelf.txt").read_text()
CUBINS = {80: cubin(80), 90: cubin(90)}
FATBIN = fatbin(CUBINS)
PACKED = fatbin({capability: code[::-1] for capability, code in CUBINS.items()})
CUDA_OBJECT = elf({".nv_fatbin": FATBIN})
AMD_OBJECT = elf({".hip_fatbin": bundle(elf({}, AMDGPU))})
FIGURES = ["name", "registers", "staticSharedBytes", "localBytes", "constantBytes", "maxThreadsPerBlock"]


def figures(kernels: list[Json]) -> list[list[object]]:
    return sorted([kernel[key] for key in FIGURES] for kernel in kernels)


class BinaryTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.environment = {"TMPDIR": str(self.folder), "PATH": str(self.folder / "bin")}
        self.environment.update(CUDA_PATH=str(self.folder / "cuda"), ROCM_PATH=str(self.folder / "rocm"))

    def install(self, name: str, listing: str, ending: str = "") -> Path:
        tool = self.folder / name
        tool.parent.mkdir(parents=True, exist_ok=True)
        self.write(f"{name}.txt", listing)
        tool.write_text(f'#!/bin/sh\n{shutil.which("cat")} "$0.txt"\n{ending}\n')
        tool.chmod(0o755)
        return tool

    def install_cuobjdump(self, name: str = "bin/cuobjdump", first: str = "") -> None:
        """Each run adds a line to NAME.log."""
        self.install(name, "", f'{first}\necho >>"$0.log"\n{sys.executable} {DATA.parent / "unpack.py"} "$@"')

    def named(self, symbol: str) -> tuple[str, str]:
        self.install("bin/llvm-readelf", AMD_LISTING.replace(" plain\n", f" {symbol}\n"))
        kernel = self.kernels(self.write("a.o", AMD_OBJECT))[0]
        return kernel["name"], kernel["parameters"]

    def test_each_cuda_architecture_has_the_figures_of_ptxas(self) -> None:
        self.install_cuobjdump()
        expected = [
            ["bounded", 10, 512, 0, 400, 128],
            ["outer::stacked<float, 3>", 40, 0, 256, 400, 1024],
            ["plain", 8, 0, 0, 400, 1024],
        ]
        for capability, code in CUBINS.items():
            for file in [CUDA_OBJECT, FATBIN, PACKED, code, elf({"__nv_relfatbin": FATBIN})]:
                self.assertEqual(figures(self.kernels(self.write("a", file), "-t", f"sm_{capability}")), expected)

    def test_a_fatbin_tells_the_variant_of_an_architecture(self) -> None:
        for flags, architecture in {1 << 20: "sm_100a", 1 << 21: "sm_100f"}.items():
            file = self.write("a", fatbin({100: cubin(100)}, flags=flags))
            self.assertEqual(self.kernels(file, "-t", "sm_100")[0]["architecture"], architecture)

    def test_one_run_of_the_tool_unpacks_many_source_files_and_each_keeps_its_own(self) -> None:
        self.install_cuobjdump()
        members = {f"{n}.o": fatbin({90: cubin(90, [Kernel(f"k{n}", n)])[::-1]}) for n in range(1, 13)}
        kernels = self.kernels(self.write("lib.a", archive(members)))
        self.assertEqual(
            [(kernel["module"], kernel["name"]) for kernel in kernels],
            [(f"lib.a({n}.o)", f"k{n}") for n in range(1, 13)],
        )
        self.assertEqual((self.folder / "bin/cuobjdump.log").read_text(), "\n")
        self.install("bin/cuobjdump", "")
        self.assert_refused(1, "unpacks 0 of 12 cubins", "kernels", "lib.a")

    def test_the_code_of_other_architectures_is_not_read(self) -> None:
        others = fatbin({75: b"packed, and there is no tool"}) + bundle(elf({}, AMDGPU))
        file = self.write("a", others + FATBIN)
        self.assertEqual(len(self.kernels(file, "-t", "H100")), 3)
        self.assert_refused(1, "architectures are: gfx90a, sm_75, sm_80, sm_90.", "kernels", file, "-t", "sm_86")

    def test_long_work_shows_its_progress_and_short_work_does_not(self) -> None:
        self.install_cuobjdump(first=f"{shutil.which('sleep')} 2")
        self.assertEqual(self.suri("kernels", self.write("a", PACKED + FATBIN)).errors, "suri: reading a: 50%\n")
        self.assertEqual(self.suri("kernels", self.write("a", FATBIN)).errors, "")

    def test_relocatable_code_lacks_what_the_linker_settles(self) -> None:
        file = self.write("a.o", fatbin({75: cubin(75, linked=False), 90: cubin(90)}))
        table = self.json("kernels", file, "-t", "sm_75")
        expected = [
            ["bounded", 10, None, 0, 400, 128],
            ["outer::stacked<float, 3>", None, None, None, 400, None],
            ["plain", 8, None, 0, 400, None],
        ]
        self.assertEqual(figures(table["kernels"]), expected)
        self.assertEqual({kernel["blocksPerMultiprocessor"]["64"] for kernel in table["kernels"]}, {None})
        self.assertRegex(table["warnings"][0], "3 kernels in a.o is not linked yet.* shared memory")
        self.assert_refused(1, "not linked yet", "kernels", file, "--min-occupancy", "1%")
        self.assertEqual(self.json("kernels", file, "--min-occupancy", "1%", "-t", "sm_90")["warnings"], [])

    def test_the_stack_of_a_recursive_kernel_is_unknown(self) -> None:
        (kernel,) = self.kernels(self.write("a", cubin(90, [Kernel("k", 8, stack=2**32 - 1)])))
        self.assertEqual((kernel["registers"], kernel["localBytes"]), (8, None))

    def test_registers_lower_the_largest_block(self) -> None:
        (kernel,) = self.kernels(self.write("a", cubin(80, [Kernel("k", 162)])))
        self.assertEqual(kernel["maxThreadsPerBlock"], 384)
        self.assertEqual(kernel["blocksPerMultiprocessor"], {"64": 6, "128": 3, "256": 1})

    def test_an_amd_target_is_read_in_each_spelling_of_its_triple(self) -> None:
        for triple in ["amdgcn-amd-amdhsa-", "amdgcn-amd-amdhsa-unknown", "amdgpu9.42-amd-amdhsa-unknown"]:
            for processor in ["gfx942", "gfx942:sramecc+:xnack-", "gfx9-4-generic"]:
                listing = re.sub(r"amdhsa\.target:.*", f"amdhsa.target: '{triple}-{processor}'", AMD_LISTING)
                self.install("bin/llvm-readelf", listing)
                kernel = self.kernels(self.write("a.o", AMD_OBJECT))[0]
                self.assertEqual(kernel["architecture"], processor)
                self.assertEqual(kernel["blocksPerMultiprocessor"]["256"], 8)

    def test_an_amd_kernel_has_the_figures_of_its_metadata(self) -> None:
        self.install("bin/llvm-readelf", AMD_LISTING)
        kernel = self.kernels(self.write("a.o", AMD_OBJECT))[1]
        self.assertEqual(figures([kernel]), [["bounded", 3, 512, 0, None, 128]])
        self.assertEqual((kernel["architecture"], kernel["scalarRegisters"]), ("gfx90a:xnack-", 6))
        self.assertEqual(kernel["blocksPerMultiprocessor"], {"64": 32, "128": 16, "256": 0})

    def test_code_that_no_target_describes_has_no_occupancy(self) -> None:
        for architecture in ["gfx9999", "gfx1030"]:
            self.install("bin/llvm-readelf", AMD_LISTING.replace("gfx90a", architecture))
            kernel = self.kernels(self.write("a.o", AMD_OBJECT))[1]
            self.assertEqual((kernel["registers"], kernel["blocksPerMultiprocessor"]["64"]), (3, None))
            self.assert_refused(1, "unknown", "kernels", "a.o", "--min-occupancy", "1%")
            table = self.write("table.json", self.json("kernels", "a.o"))
            self.assert_refused(1, "unknown", "kernels", table, "--min-occupancy", "1%")

    def test_the_gate_fails_on_code_that_it_cannot_judge(self) -> None:
        gate = ["--min-occupancy", "1%"]
        self.text("kernels", self.write("a.o", CUDA_OBJECT), *gate)
        mixed = self.write("lib.a", archive({"a.o": CUDA_OBJECT, "b.o": bundle(b"BC\xc0\xde")}))
        self.assertEqual(len(self.kernels(mixed)), 6)
        self.assert_refused(1, "cannot judge all", "kernels", mixed, *gate)
        table = self.write("table.json", self.json("kernels", mixed))
        self.assert_refused(1, "cannot judge all", "kernels", table, *gate)

    def test_a_library_is_grouped_by_member_and_a_repeated_kernel_shown_once(self) -> None:
        self.install("bin/llvm-readelf", AMD_LISTING)
        twice = elf({".nv_fatbin": FATBIN + bytes(5) + FATBIN})
        members = {"cuda.o": twice, "host.o": elf({}), "notes": b"odd", "a_long_name_for_hip.o": AMD_OBJECT}
        modules = [kernel["module"] for kernel in self.kernels(self.write("lib.a", archive(members)))]
        self.assertEqual(modules, ["lib.a(cuda.o)"] * 6 + ["lib.a(a_long_name_for_hip.o)"] * 3)

    def test_names_are_short(self) -> None:
        config = "N4suri6detail6ConfigILi1EEE"
        self.assertEqual(self.named(f"_ZN4suri9gpuKernelIiEEv4ScanIiLi2EE{config}fPi"), ("Scan<int, 2>", "float, int*"))
        self.assertEqual(self.named(f"_ZN4suri9gpuKernelIiEEvN4suri6detail4FillE{config}"), ("Fill", ""))
        self.assertEqual(self.named(f"_ZN2my5saxpyIiEEv5Saxpy{config}f"), ("my::saxpy", "float"))
        self.assertEqual(self.named("_ZN12_GLOBAL__N_16hiddenEPFviE"), ("hidden", "void (*)(int)"))
        self.assertEqual(self.named(f"_Z4sortI90{'A' * 90}Evi"), ("sort<...>", f"int [with {'A' * 90}]"))
        self.assertEqual(self.named("f"), ("f", ""))
        self.assertEqual(self.named("_Znonsense"), ("_Znonsense", ""))
        self.install("bin/llvm-cxxfilt", "void newer<int>(int)\n")
        self.assertEqual(self.named("_Znonsense"), ("newer<int>", "int"))

    def test_a_file_name_is_only_a_name_and_nothing_is_left_behind(self) -> None:
        self.install_cuobjdump()
        names = ["--help", "@list", "a b 'c' \"d\"", "$(echo >made); echo >made"]
        for name in names:
            self.assertEqual(self.kernels("--", self.write(name, PACKED))[0]["module"], name)
        self.assertEqual(sorted(os.listdir(self.folder)), sorted(["bin", *names]))

    def test_a_tool_is_found_wherever_it_is_installed(self) -> None:
        self.assert_refused(1, "cuobjdump, which was not found", "kernels", self.write("cuda.o", PACKED))
        self.assert_refused(1, "llvm-readelf, which was not found", "kernels", self.write("amd.o", AMD_OBJECT))
        for place in ["rocm/llvm/bin/llvm-readelf", "bin/llvm-readelf", "bin/llvm-readelf-9", "bin/llvm-readelf-19"]:
            self.install(place, AMD_LISTING.replace(" plain\n", f" {place}\n"))
            self.assertEqual(self.kernels("amd.o")[0]["name"], place)

        (self.folder / "bin/nvcc").symlink_to(self.install("toolkit/nvcc", ""))
        self.install_cuobjdump("toolkit/cuobjdump")
        self.assertEqual(len(self.kernels("cuda.o")), 6)
        self.environment["SURI_CUOBJDUMP"] = str(self.folder / "my tool")
        self.assert_refused(1, "SURI_CUOBJDUMP", "kernels", "cuda.o")
        self.install("my tool", "", "echo 'fatal: no good' >&2; exit 3")
        self.assert_refused(1, "It says: fatal: no good", "kernels", "cuda.o")
        self.environment["SURI_CUOBJDUMP"] = "toolkit/cuobjdump"
        self.assertEqual(len(self.kernels("cuda.o")), 6)

    def test_a_file_without_machine_code_says_what_it_has(self) -> None:
        self.assert_refused(1, "PTX or bitcode", "kernels", self.write("a.o", fatbin({90: b".entry"}, PTX)))
        self.assert_refused(1, "PTX or bitcode", "kernels", self.write("a.o", bundle(b"BC\xc0\xde")))
        self.assert_refused(1, "no CUDA or HIP code", "kernels", PROGRAMS / "saxpy")
        self.assert_refused(1, "thin archive", "kernels", self.write("a.a", "!<thin>\n"))

    def test_a_truncated_file_is_refused_before_any_tool_is_needed(self) -> None:
        for file in [CUDA_OBJECT, PACKED, bundle(elf({}, AMDGPU)), archive({"a.o": CUDA_OBJECT})]:
            for length in [30, len(file) // 2, len(file) - 2]:
                self.assert_refused(1, "truncated", "kernels", self.write("cut", file[:length]))


if __name__ == "__main__":
    main()
