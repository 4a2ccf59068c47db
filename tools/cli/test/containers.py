"""The smallest files of each kind that holds GPU code, built from the formats' descriptions."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

X86_64, CUDA, AMDGPU = 62, 190, 224
RELOCATABLE, EXECUTABLE = 1, 2
PTX, CUBIN = 1, 2


def elf(sections: dict[str, bytes], machine: int = X86_64, kind: int = RELOCATABLE, flags: int = 0) -> bytes:
    """Symbols have their names in the first section."""
    header_size = 64
    names = b"\0" + b"".join(name.encode() + b"\0" for name in sections)
    body = names
    table = bytes(64) + struct.pack("<IIQQQQIIQQ", 0, 3, 0, 0, header_size, len(names), 0, 0, 1, 0)
    for name, content in sections.items():
        place = names.index(name.encode() + b"\0")
        section_type = 2 if name == ".symtab" else 1
        offset = header_size + len(body)
        table += struct.pack("<IIQQQQIIQQ", place, section_type, 0, 0, offset, len(content), 2, 0, 1, 0)
        body += content
    fields = (kind, machine, 1, 0, 0, header_size + len(body), flags, header_size, 0, 0, 64, len(sections) + 2, 1)
    return b"\x7fELF\2\1\1\x41\x08".ljust(16, b"\0") + struct.pack("<HHIQQQIHHHHHH", *fields) + body + table


class Kernel(NamedTuple):
    symbol: str
    registers: int
    shared: int = 0
    stack: int = 0
    bound: int = 0
    calls: bool = False


KERNELS = [
    Kernel("_ZN5outer7stackedIfLi3EEEvPT_i", 40, stack=256, calls=True),
    Kernel("_Z7boundedPf", 10, shared=512, bound=128),
    Kernel("plain", 8),
]


def cubin(capability: int, kernels: Sequence[Kernel] = KERNELS, linked: bool = True) -> bytes:
    """As ptxas lays out data/kernels.cu. The first symbol is a device function."""

    def record(attribute: int, *words: int) -> bytes:
        return struct.pack(f"<BBH{len(words)}I", 4, attribute, 4 * len(words), *words)

    sections = {".strtab": b"pick\0", ".symtab": struct.pack("<IBBHQQ", 0, 0x12, 0, 1, 0, 0), ".nv.info": b""}
    sections |= {".nv.constant3": bytes(400), ".nv.callgraph": struct.pack("<ii", 0, -1)}
    for index, kernel in enumerate(kernels, 1):
        sections[".symtab"] += struct.pack("<IBBHQQ", len(sections[".strtab"]), 0x12, 0x10, 1, 0, 0)
        sections[".strtab"] += kernel.symbol.encode() + b"\0"
        sections[".nv.info"] += record(0x2F, index, kernel.registers)
        sections[".nv.info"] += record(0x12 if linked else 0x11, index, kernel.stack)
        sections[".nv.callgraph"] += struct.pack("<ii", index, 0) * kernel.calls
        bound = record(0x05, kernel.bound, 1, 1) if kernel.bound else b""
        sections[f".nv.info.{kernel.symbol}"] = b"\x03\x1b\xff\x00" + bound
        if kernel.shared and linked:
            sections[f".nv.shared.{kernel.symbol}"] = bytes(kernel.shared + (1024 if capability >= 90 else 0))
    return elf(sections, CUDA, EXECUTABLE if linked else RELOCATABLE, capability << 8)


def fatbin(parts: dict[int, bytes], kind: int = CUBIN, flags: int = 0) -> bytes:
    """Has a part for each compute capability."""
    content = b"".join(
        struct.pack("<HHIQ12xI8xQ16x", kind, 0x101, 64, len(part), capability, flags) + part
        for capability, part in parts.items()
    )
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(content)) + content


def bundle(*objects: bytes) -> bytes:
    entries = [(b"host-x86_64-unknown-linux", b"")] + [(b"hipv4-amdgcn-amd-amdhsa--gfx90a", code) for code in objects]
    header = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", len(entries))
    offset = len(header) + sum(24 + len(name) for name, _ in entries)
    for name, code in entries:
        header += struct.pack("<QQQ", offset, len(code), len(name)) + name
        offset += len(code)
    return header + b"".join(objects)


def compressed_bundle(content: bytes) -> bytes:
    return b"CCOB" + struct.pack("<HHI", 2, 1, 12 + len(content)) + content


def archive(members: dict[str, bytes]) -> bytes:
    def member(name: str, content: bytes) -> bytes:
        return f"{name:<48}{len(content):<10}`\n".encode() + content + b"\n" * (len(content) % 2)

    long_names = "".join(f"{name}/\n" for name in members if len(name) > 15)
    result = b"!<arch>\n" + member("//", long_names.encode())
    for name, content in members.items():
        result += member(f"/{long_names.index(name)}" if len(name) > 15 else f"{name}/", content)
    return result
