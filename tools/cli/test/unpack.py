"""Stands in for `cuobjdump -xelf all FATBIN`, where a cubin is packed by reversing its bytes."""

import struct
import sys
from pathlib import Path

source = Path(sys.argv[-1])
rest = source.read_bytes()[16:]
number = 0
while rest:
    start, size, capability = struct.unpack_from("<4xIQ12xI", rest)
    number += 1
    Path(f"{source.stem}.{number}.sm_{capability}.cubin").write_bytes(rest[start : start + size][::-1])
    rest = rest[start + size :]
