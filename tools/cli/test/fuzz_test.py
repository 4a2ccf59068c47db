"""Hands fuzz.cpp one file of each kind. SURI_FUZZ_ROUNDS makes the run longer."""

import gzip
import os

from containers import AMDGPU, archive, bundle, compressed_bundle, cubin, elf, fatbin
from support import ARGUMENTS, DATA, PROGRAMS, REPORT, CommandTest, main

GENERAL = "%%MatrixMarket matrix coordinate real general\n% a comment\n3 3 4\n1 1 2.5\n3 2 -1e-3\n2 2 4D0\n1 1 1e308\n"
MATRICES = {
    "general.mtx": GENERAL,
    "symmetric.mtx": "%% MatrixMarket matrix coordinate integer symmetric\r\n40 40 3 0\r\n1 1 2\r\n30 1 7\r\n2 9 +4",
    "pattern.mtx": "\ufeff%%MatrixMarket matrix coordinate pattern symmetric\n5 5 3\n2 1\n3.0 1\n5 4 % last\n",
    "graph.mtx": "%%MatrixMarket matrix coordinate real general\n9 9 3\n1 2 -inf\n2 3 1.#INF\n9 1 nan\n",
}


class FuzzTest(CommandTest):
    def test_no_mutation_gets_past_a_parser(self) -> None:
        cuda = elf({".nv_fatbin": fatbin({80: elf({}), 90: b"packed"}) + bytes(3) + fatbin({90: b"second"})})
        bundles = bundle(elf({}, AMDGPU), b"BC") + bytes(7) + compressed_bundle(b"packed")
        containers = {
            "cuda.o": cuda,
            "hip.o": elf({".hip_fatbin": bundles}),
            "bundles": bundles,
            "library.a": archive({"short.o": cuda, "a_member_with_a_long_name.o": fatbin({90: b"third"})}),
            "linked.cubin": cubin(90),
            "unlinked.cubin": cubin(80, linked=False),
        }
        seeds = [self.write(name, content) for name, content in (containers | MATRICES).items()]
        if ARGUMENTS == ["gzip"]:
            seeds.append(self.write("general.mtx.gz", gzip.compress(GENERAL.encode(), mtime=0)))
        rounds = os.environ.get("SURI_FUZZ_ROUNDS", "1000")
        outcome = self.run_program(PROGRAMS / "suri_cli_fuzz", rounds, REPORT, DATA / "readelf.txt", *seeds)
        print(outcome.output)
        self.assertEqual(outcome.status, 0, outcome.errors)


if __name__ == "__main__":
    main()
