// A cubin is an ELF file. Each kernel has sections that are named after it, and its figures are their sizes or records
// in them. `cuobjdump -elf` prints those records with their names, but takes a hundred times as long.

#include "input/listings.hpp"
#include "input/scan.hpp"

#include <suri/support/elf.hpp>

#include <map>
#include <set>
#include <unordered_map>

namespace suri::cli {
namespace {

using detail::ElfFile;
using detail::valueAt;

/// From sm_90 on, linked code counts the system's share of a block's shared memory as the kernel's, if it uses any.
constexpr Index firstCountingReserve = 90;
constexpr Index countedReserveBytes = 1024;

/// In a symbol's `st_other`, this bit tells a kernel from a device function.
constexpr unsigned entryPointFlag = 0x10;

/// EIATTR_MAX_THREADS, EIATTR_REQNTID and so on; the last is EICOMPAT_ATTR_CUDA_ACCELERATOR_TARGET.
enum class Attribute : std::uint8_t {
    maxThreads = 0x05,
    requiredThreads = 0x10,
    frameBytes = 0x11,
    stackBytes = 0x12,
    registers = 0x2f,
    oneArchitectureOnly = 0x09
};

struct Record {
    Attribute attribute;
    std::string_view value;

    std::uint32_t word(std::size_t index) const { return valueAt<std::uint32_t>(value, 4 * index, "an attribute"); }
};

/// A record is a byte of format, a byte of attribute, and 16 bits: the value, or the size of one that follows.
std::vector<Record> recordsOf(std::string_view section) {
    constexpr char sizedFormat = 4;
    constexpr std::string_view what = "an attribute";
    std::vector<Record> records;
    while (!section.empty()) {
        std::string_view const head = detail::slice(section, 0, 4, what);
        bool const sized = head[0] == sizedFormat;
        std::size_t const size = sized ? valueAt<std::uint16_t>(head, 2, what) : 0;
        records.push_back(
            {static_cast<Attribute>(head[1]), sized ? detail::slice(section, 4, size, what) : head.substr(2)});
        section.remove_prefix(4 + size);
    }
    return records;
}

/// The stack of a recursive kernel is given as 2^32 - 1.
std::optional<Index> figureOf(std::uint64_t value) {
    return value <= largestFigure ? std::optional{static_cast<Index>(value)} : std::nullopt;
}

class Cubin {
public:
    explicit Cubin(std::string_view bytes) : file_{bytes} {
        for (auto const& [name, entry] : file_.sectionHeaders())
            sections_.emplace(name, entry);
        for (Record const& record : recordsOf(contentsOf(".nv.info")))
            if (record.attribute == Attribute::registers || record.attribute == stackAttribute())
                figures_[{record.attribute, record.word(0)}] = record.word(1);
        // Pairs of a caller's symbol and what it calls.
        std::string_view const calls = contentsOf(".nv.callgraph");
        for (std::size_t at = 0; at < calls.size(); at += 8)
            callers_.insert(valueAt<std::uint32_t>(calls, at, "the call graph"));
    }

    Listing list(std::string const& announced) const {
        Listing listing{.kernels = {}, .hasMachineCode = true};
        std::string const architecture = announced.empty() ? ownArchitecture() : announced;
        std::vector<ElfFile::Symbol> const symbols = file_.symbols();
        for (std::uint32_t index = 0; index < symbols.size(); ++index) {
            auto const& [name, entry] = symbols[index];
            if (ELF64_ST_TYPE(entry.st_info) != STT_FUNC || (entry.st_other & entryPointFlag) == 0 ||
                entry.st_shndx == SHN_UNDEF)
                continue;
            listing.kernels.push_back(kernelOf(std::string{name}, index));
            listing.kernels.back().architecture = architecture;
        }
        return listing;
    }

private:
    CompiledKernel kernelOf(std::string const& name, std::uint32_t symbol) const {
        CompiledKernel kernel;
        kernel.symbol = name;
        kernel.linked = isLinked();
        kernel.constantBytes = sizeOf(".nv.constant3");
        kernel.launchBound = launchBoundOf(name);
        // The linker places all shared variables but a kernel's private ones, and adds in the functions that it calls.
        if (isLinked())
            kernel.staticSharedBytes = sharedBytesOf(name);
        if (isLinked() || (!callers_.empty() && !callers_.contains(symbol))) {
            kernel.registers = figure(Attribute::registers, symbol);
            std::optional<Index> const stack = figure(stackAttribute(), symbol);
            std::optional<Index> const local = sizeOf(".nv.local." + name);
            kernel.localBytes = stack && local ? figureOf(*stack + *local) : std::nullopt;
        }
        return kernel;
    }

    std::optional<Index> sharedBytesOf(std::string const& kernel) const {
        std::optional<Index> const bytes = sizeOf(".nv.shared." + kernel);
        bool const countsReserve = version() >= firstCountingReserve && bytes && *bytes >= countedReserveBytes;
        return countsReserve ? *bytes - countedReserveBytes : bytes;
    }

    std::optional<Index> launchBoundOf(std::string const& kernel) const {
        for (Record const& record : recordsOf(contentsOf(".nv.info." + kernel))) {
            if (record.attribute != Attribute::maxThreads && record.attribute != Attribute::requiredThreads)
                continue;
            std::optional<Index> threads = 1;
            for (std::size_t axis = 0; axis < 3; ++axis)
                threads = figureOf(static_cast<std::uint64_t>(threads.value_or(0)) * record.word(axis));
            if (threads > 0)
                return threads;
        }
        return std::nullopt;
    }

    /// The layout of the flags changed with version 8 of the ABI.
    bool hasNewFlags() const { return file_.header().e_ident[EI_ABIVERSION] >= 8; }
    Index version() const { return file_.header().e_flags >> (hasNewFlags() ? 8 : 0) & 0xff; }

    std::string ownArchitecture() const {
        bool specific = (file_.header().e_flags & (hasNewFlags() ? 0x8 : 0x800)) != 0;
        for (Record const& record : recordsOf(contentsOf(".nv.compat")))
            specific |= record.attribute == Attribute::oneArchitectureOnly && record.value.starts_with('\1');
        return detail::join({"sm_", version(), specific ? "a" : ""});
    }

    bool isLinked() const { return file_.header().e_type != ET_REL; }
    Attribute stackAttribute() const { return isLinked() ? Attribute::stackBytes : Attribute::frameBytes; }

    std::optional<Index> figure(Attribute attribute, std::uint32_t symbol) const {
        auto const found = figures_.find({attribute, symbol});
        return found != figures_.end() ? figureOf(found->second) : std::nullopt;
    }

    std::optional<Index> sizeOf(std::string_view section) const {
        auto const found = sections_.find(section);
        return found != sections_.end() ? figureOf(found->second.sh_size) : 0;
    }

    std::string_view contentsOf(std::string_view section) const {
        auto const found = sections_.find(section);
        return found != sections_.end() ? file_.contentsOf(found->second) : "";
    }

    ElfFile file_;
    std::unordered_map<std::string_view, Elf64_Shdr> sections_;
    std::map<std::pair<Attribute, std::uint32_t>, std::uint32_t> figures_; ///< By attribute and symbol.
    std::set<std::uint32_t> callers_;                                      ///< Empty if there is no call graph.
};

} // namespace

Listing readCubin(std::string_view bytes, std::string const& architecture) {
    return Cubin{bytes}.list(architecture);
}

} // namespace suri::cli
