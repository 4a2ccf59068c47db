"""`suri kernels` on what nvcc builds, against the figures that ptxas prints."""

import re
import shutil
from pathlib import Path

from support import ARGUMENTS, DATA, PROGRAMS, CommandTest, Json, main

NVCC = ARGUMENTS[0]
SOURCE = DATA / "kernels.cu"

Figures = list[tuple[str, int, int, int]]


def figures(kernels: list[Json]) -> Figures:
    return sorted((k["architecture"], k["registers"], k["staticSharedBytes"], k["localBytes"]) for k in kernels)


def figures_of_ptxas(log: str) -> Figures:
    def number(pattern: str, line: str) -> int:
        return sum(int(digits) for digits in re.findall(pattern, line))

    entries = re.findall(r"entry function '(?!\S*ApartConfig)\S+' for '(\w+)'.*?(Used [^\n]*)", log, re.DOTALL)
    patterns = (r"(\d+) registers", r"(\d+) bytes smem", r"(\d+) bytes cumulative stack")
    return sorted(
        (target, number(patterns[0], used), number(patterns[1], used), number(patterns[2], used))
        for target, used in entries
    )


class CudaTest(CommandTest):
    def test_each_kind_of_file_and_each_architecture(self) -> None:
        targets = ["-gencode=arch=compute_80,code=sm_80", "-gencode=arch=compute_90,code=sm_90"]
        log = self.build(NVCC, "-c", "--keep", "-Xcompiler=-fPIC", "-Xptxas=-v", *targets, SOURCE).errors
        expected = figures_of_ptxas(log)
        self.assertEqual(len(expected), 6)
        self.build("ar", "rc", "kernels.a", "kernels.o")
        self.build("ld", "-shared", "kernels.o", "-o", "kernels.so")
        self.skip_without_tool("kernels.o")
        for file in ["kernels.o", "kernels.a", "kernels.so", "kernels.fatbin"]:
            self.assertEqual(figures(self.kernels(file)), expected, file)
        cubins = [kernel for cubin in self.folder.glob("*.cubin") for kernel in self.kernels(cubin)]
        self.assertEqual(figures(cubins), expected)
        bounds = {kernel["name"]: kernel["maxThreadsPerBlock"] for kernel in cubins}
        self.assertEqual(bounds, {"plain": 1024, "bounded": 128, "outer::stacked<float, 3>": 1024})

    def test_packed_cubins_and_the_variants_of_an_architecture(self) -> None:
        targets = ["-gencode=arch=compute_80,code=sm_80", "-gencode=arch=compute_90a,code=sm_90a"]
        log = self.build(NVCC, "-fatbin", "--keep", "-Xfatbin=-compress-all", "-Xptxas=-v", *targets, SOURCE).errors
        self.skip_without_tool("kernels.fatbin")
        self.assertEqual(figures(self.kernels("kernels.fatbin")), figures_of_ptxas(log))
        cubins = [kernel for cubin in self.folder.glob("*.cubin") for kernel in self.kernels(cubin)]
        self.assertEqual(figures(cubins), figures_of_ptxas(log))

    def test_relocatable_code_has_only_the_figures_that_linking_keeps(self) -> None:
        self.build(NVCC, "-cubin", "-rdc=true", "-arch=sm_90", SOURCE, "-o", "unlinked.cubin")
        self.build(NVCC, "-dlink", "-cubin", "-arch=sm_90", "unlinked.cubin", "-o", "linked.cubin")
        keys = ["registers", "staticSharedBytes", "localBytes"]
        before, after = (
            {kernel["name"]: [kernel[key] for key in keys] for kernel in self.kernels(file)}
            for file in ["unlinked.cubin", "linked.cubin"]
        )
        self.assertEqual((after["bounded"][1], after["outer::stacked<float, 3>"][2] >= 256), (512, True))
        # Only the linker adds the stack of `pick` to its caller's.
        leaves = {name: [after[name][0], None, 0] for name in ["plain", "bounded"]}
        self.assertEqual(before, {**leaves, "outer::stacked<float, 3>": [None, None, None]})
        self.assert_refused(1, "not linked yet", "kernels", "unlinked.cubin", "--no-spills")

    def test_the_examples_agree_with_ptxas(self) -> None:
        toolkit = Path(shutil.which(NVCC) or NVCC).resolve().parent
        cuobjdump = self.environment.get("SURI_CUOBJDUMP") or shutil.which("cuobjdump") or toolkit / "cuobjdump"
        if not shutil.which(cuobjdump):
            self.skipTest("cuobjdump is not installed")
        for example in ["saxpy", "histogram", "conjugate_gradient"]:
            self.build(cuobjdump, "-xptx", "all", PROGRAMS / example)
            sources = sorted(self.folder.glob(f"{example}.*.ptx"))
            if not sources:
                self.skipTest("the examples were built without PTX")
            target = sources[-1].suffixes[-2][1:]
            log = self.build(NVCC, "-cubin", "-Xptxas=-v", f"-arch={target}", sources[-1]).errors
            self.assertEqual(figures(self.kernels(PROGRAMS / example, "--target", target)), figures_of_ptxas(log))

    def test_a_suri_kernel_has_the_name_and_parameters_of_its_source(self) -> None:
        self.skip_without_tool(PROGRAMS / "histogram")
        kernel = self.kernels(PROGRAMS / "saxpy")[0]
        self.assertEqual(kernel["name"], "saxpy")
        self.assertRegex(kernel["parameters"], r"^float, suri::View<float.*>, suri::View<float, 1>$")
        self.assertEqual(len(self.kernels(PROGRAMS / "saxpy", "--target", kernel["architecture"])), 1)
        self.assertEqual(self.kernels(PROGRAMS / "transpose")[0]["maxThreadsPerBlock"], 256)
        self.assertIn("Fill", [kernel["name"] for kernel in self.kernels(PROGRAMS / "histogram")])


if __name__ == "__main__":
    main()
