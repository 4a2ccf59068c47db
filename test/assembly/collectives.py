"""Usage: collectives.py COMPILER ARGUMENT...

Compiles collectives.cpp for gfx90a and gfx1030, and fails if one of Suri's collectives takes more instructions or
registers than rocPRIM's, or goes through the LDS crossbar.
"""

import re
import subprocess
import sys
from pathlib import Path

COLLECTIVES = ["warp sum", "warp scan", "block sum", "block scan"]
TYPES = {"i": "int", "f": "float", "l": "long", "d": "double"}


def kernels_for(architecture):
    source = Path(__file__).with_suffix(".cpp")
    command = [*sys.argv[1:], f"--offload-arch={architecture}", "--cuda-device-only", "-S", "-o", "-", source]
    assembly = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    pattern = r"^(_Z\w+):.*?$(.*?)^\s*\.section.*?; NumVgprs: (\d+)"
    for name, code, registers in re.findall(pattern, assembly, re.MULTILINE | re.DOTALL):
        yield name, re.findall(r"^\t([a-z]\w+)", code, re.MULTILINE), int(registers)


def check(architecture):
    costs = {}
    good = True
    for name, code, registers in kernels_for(architecture):
        if "rocprim" not in name.lower() and "ds_bpermute_b32" in code:
            print(f"{architecture}: ds_bpermute in {name}")
            good = False
        if found := re.search(r"(BySuri|byRocprim)IL10Collective(\d)E(?:([ifld])E|.*JP([ifld])E)", name):
            key = COLLECTIVES[int(found[2])], TYPES[found[3] or found[4]]
            costs.setdefault(key, {})[found[1]] = len(code), registers
    assert len(costs) == len(COLLECTIVES) * len(TYPES), costs
    for (collective, element), pair in sorted(costs.items()):
        ours, theirs = pair["BySuri"], pair["byRocprim"]
        within = ours[0] <= theirs[0] and ours[1] <= theirs[1]
        good &= within
        print(
            f"{architecture:8} {collective:10} {element:6} {ours[0]:4} {theirs[0]:4} {ours[1]:4} {theirs[1]:4}",
            "" if within else "MORE",
        )
    return good


print("instructions of Suri and of rocPRIM, then their vector registers")
sys.exit(0 if check("gfx90a") & check("gfx1030") else 1)
