"""Usage: compile.py RETARGET LLC CLANG ARGUMENT...

Stands in front of Clang when it compiles a HIP file. For each --offload-arch it leaves these beside the object:

  OBJECT.ARCH.s        AMD's assembly
  OBJECT.ARCH.kernels  a line for each kernel, from the assembly's metadata: its name, the FIELDS, whether it needs a
                       hostcall buffer, and the offset and size of each argument
  OBJECT.ARCH.so       the same device code for the host, if ARCH is one that the stand-in has

The object holds its own path in place of a fat binary.
"""

import re
import subprocess
import sys
from pathlib import Path

RUNNABLE = ("gfx942", "gfx1100")
FIELDS = (
    "vgpr_count",
    "vgpr_spill_count",
    "sgpr_spill_count",
    "group_segment_fixed_size",
    "private_segment_fixed_size",
    "max_flat_workgroup_size",
)


def run(*command: str) -> None:
    if status := subprocess.run(command, check=False).returncode:
        sys.exit(status)


def take(arguments: list[str], option: str) -> str:
    """Removes an option and its value, and gives the value."""
    at = arguments.index(option)
    value = arguments[at + 1]
    del arguments[at : at + 2]
    return value


def describe(kernel: str) -> str:
    facts = dict(re.findall(r"^(?:    )?\.(\w+): +(\S+)$", kernel, re.MULTILINE))
    words = [facts["name"], *(facts[field] for field in FIELDS), str(int("hidden_hostcall_buffer" in kernel))]
    for argument in re.split(r"^      - ", kernel, flags=re.MULTILINE)[1:]:
        place = dict(re.findall(r"\.(offset|size|value_kind): +(\w+)", argument))
        if not place.get("value_kind", "hidden").startswith("hidden"):
            words += [place["offset"], place["size"]]
    return " ".join(words) + "\n"


def list_kernels(assembly: str) -> str:
    metadata = assembly.partition("\namdhsa.kernels:")[2].partition("\namdhsa.")[0]
    return "".join(map(describe, re.split(r"^  - ", metadata, flags=re.MULTILINE)[1:]))


def main() -> None:
    retarget, llc, clang, *arguments = sys.argv[1:]
    architectures = [word.partition("=")[2] for word in arguments if word.startswith("--offload-arch=")]
    arguments = [word for word in arguments if not word.startswith("--offload-arch=") and word != "-MD"]
    target, dependencies = take(arguments, "-MT"), take(arguments, "-MF")
    output = Path(take(arguments, "-o")).resolve()
    hip = [clang, *arguments, "-Wno-unused-command-line-argument"]

    for architecture in architectures:
        stem = f"{output}.{architecture}"
        run(*hip, "--cuda-device-only", f"--offload-arch={architecture}", "-emit-llvm", "-o", f"{stem}.bc")
        run(llc, "-O3", f"-mcpu={architecture}", f"{stem}.bc", "-o", f"{stem}.s")
        Path(f"{stem}.kernels").write_text(list_kernels(Path(f"{stem}.s").read_text()))
        if architecture in RUNNABLE:
            run(retarget, f"{stem}.bc", f"{stem}.host.bc")
            # The optimiser does not know that other lanes run during a call. AMD's GPUs fuse products and sums.
            host = ["-O1", "-Xclang", "-disable-llvm-passes", "-march=native", "-Werror", "-fPIC", "-shared"]
            run(clang, *host, f"{stem}.host.bc", "-o", f"{stem}.so")

    Path(f"{output}.path").write_text(f"{output}\0")
    embed = ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", f"{output}.path"]
    run(*hip, "--cuda-host-only", *embed, "-MD", "-MT", target, "-MF", dependencies, "-o", str(output))
    # The host's pass may not read every header that a device's does, but Suri's are the same in all.
    rules = Path(dependencies).read_text().rstrip()
    Path(dependencies).write_text(
        " ".join([rules, *(path.replace(" ", "\\ ") for path in (retarget, __file__))]) + "\n"
    )


if __name__ == "__main__":
    main()
