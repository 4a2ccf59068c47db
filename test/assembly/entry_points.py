"""Usage: entry_points.py NVCC ARGUMENT...

Checks in the PTX that the compiler marks just the unsafe kernels' second entry points as unusable, and that from sm_90
every entry point waits for the kernel ahead of it before it touches memory.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_suffix(".cpp")

for architecture in (80, 90):
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "kernels.ptx")
        subprocess.run([*sys.argv[1:], f"-arch=compute_{architecture}", "-ptx", SOURCE, "-o", output], check=True)
        ptx = output.read_text()
    entries = dict(re.findall(r"\.entry (\w+)(.*?)^}", ptx, re.DOTALL | re.MULTILINE))
    second = {name: code for name, code in entries.items() if "ApartConfig" in name}
    assert (len(entries), len(second)) == (14, 7), list(entries)
    for name, code in second.items():
        assert (".shared" in code) == ("unsafe" in name), name
        assert "WriteThenRead" not in name or "ld.global.nc" in code, name
    for name, code in entries.items():
        first = re.search(r"griddepcontrol\.wait|\b(ld|st|atom|red)\.(?!param)", code)
        assert first is not None and (first[0] == "griddepcontrol.wait") == (architecture >= 90), name
