// Reads a kernel's description from its code. All three compilers write 64-bit ELF, so this needs no device.
#pragma once

#include <suri/rtc/request.hpp>
#include <suri/support/elf.hpp>

#include <cstring>

namespace suri::detail {

[[noreturn]] inline void refuseCode() {
    refuse(ErrorKind::compile, {"the compiler wrote no code that can be loaded. Check the program's flags."});
}

/// The GPU kernel that takes a Config, or nothing in the CPU's code. The vendors' own ways to ask for a lowered name
/// need the compiler, which a cached kernel has not met.
inline std::string entrySymbol(ElfFile const& file) {
    constexpr unsigned char nvidiaEntry = 0x10;
    constexpr std::string_view amdDescriptor = ".kd";
    for (auto const& [name, entry] : file.symbols()) {
        if (!holds(name, "6ConfigI"))
            continue;
        if (name.ends_with(amdDescriptor))
            return std::string{name.substr(0, name.size() - amdDescriptor.size())};
        if (ELF64_ST_TYPE(entry.st_info) == STT_FUNC && (entry.st_other & nvidiaEntry) != 0)
            return std::string{name};
    }
    return {};
}

/// Reads what `layoutLines` defines for an argument, if anything.
inline std::vector<LayoutPart> describedLayout(ElfFile const& file, std::size_t argument) {
    std::string const symbol = join({"suriLayout", static_cast<Index>(argument)});
    if (std::ranges::count(file.symbols(), symbol, &ElfFile::Symbol::name) == 0)
        return {};
    std::string const bytes = file.valueOf(symbol);
    std::vector<LayoutPart> parts(bytes.size() / sizeof(LayoutPart));
    if (parts.empty())
        refuseCode();
    std::memcpy(parts.data(), bytes.data(), parts.size() * sizeof(LayoutPart));
    parts.pop_back();
    return parts;
}

/// From the instances of `kernelUse` that the code has.
inline KernelUsage describedUsage(ElfFile const& file) {
    KernelUsage usage;
    for (int use = 0; use < static_cast<int>(Use::count); ++use) {
        std::string const mangled = join({"9kernelUseILi", use, "E"});
        for (auto const& symbol : file.symbols())
            if (holds(symbol.name, mangled))
                usage.add(static_cast<Use>(use));
    }
    return usage;
}

/// Reads what SURI_DETAIL_EXPORT_KERNEL defines.
inline KernelCode describedCode(std::string image) try {
    KernelCode code;
    ElfFile const file{image};
    std::string const facts = file.valueOf("suriFacts");
    std::string const sizes = file.valueOf("suriArguments");
    if (facts.size() != sizeof code.facts || sizes.size() < sizeof(TypeSize))
        refuseCode();
    std::memcpy(&code.facts, facts.data(), sizeof code.facts);
    code.facts.usage = describedUsage(file);
    code.arguments.resize(sizes.size() / sizeof(TypeSize));
    std::memcpy(code.arguments.data(), sizes.data(), code.arguments.size() * sizeof(TypeSize));
    code.arguments.pop_back(); // An array cannot be empty, so it has a spare.
    for (std::size_t i = 0; i < code.arguments.size(); ++i)
        code.layouts.push_back(describedLayout(file, i));
    code.object = file.valueOf("suriKernel");
    code.symbol = entrySymbol(file);
    code.image = std::move(image);
    return code;
} catch (Error const&) {
    refuseCode();
}

} // namespace suri::detail
