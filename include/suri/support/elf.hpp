// The one ELF reader, for run-time compilation and the command.
#pragma once

#include <suri/support/bytes.hpp>

#include <elf.h>
#include <optional>
#include <vector>

namespace suri::detail {

/// A 64-bit ELF file, whose bytes outlive it. Its functions throw `ErrorKind::invalidArgument` if it is damaged.
class ElfFile {
public:
    static constexpr std::string_view magic = ELFMAG;

    struct Symbol {
        std::string_view name;
        Elf64_Sym entry;
    };

    struct SectionHeader {
        std::string_view name;
        Elf64_Shdr entry;
    };

    explicit ElfFile(std::string_view bytes) : bytes_{bytes}, header_{valueAt<Elf64_Ehdr>(bytes, 0, "the ELF header")} {
        if (!bytes.starts_with(magic) || header_.e_ident[EI_CLASS] != ELFCLASS64 ||
            header_.e_ident[EI_DATA] != ELFDATA2LSB)
            refuse(ErrorKind::invalidArgument, {"it is not a 64-bit, little-endian ELF file."});
        if (header_.e_shoff == 0)
            refuse(ErrorKind::invalidArgument,
                   {"its table of sections has been stripped, so its GPU code cannot be found."});
        slice(bytes_, header_.e_phoff, std::uint64_t{header_.e_phnum} * header_.e_phentsize, "the table of segments");
        // Where the header's fields are too narrow, the first section holds their values.
        Elf64_Shdr const first = headerOf(0);
        names_ = contentsOf(headerOf(header_.e_shstrndx != SHN_XINDEX ? header_.e_shstrndx : first.sh_link));
        sectionCount_ = header_.e_shnum != 0 ? header_.e_shnum : first.sh_size;
        for (std::uint64_t index = 1; index < sectionCount_; ++index)
            // NVIDIA's own types of section have sizes, but not all of them have bytes in the file.
            if (Elf64_Shdr const entry = headerOf(index); entry.sh_type != SHT_NOBITS && entry.sh_type < SHT_LOPROC)
                sections_.push_back({entry, contentsOf(entry)});
    }

    Elf64_Ehdr const& header() const { return header_; }
    int machine() const { return header_.e_machine; }

    /// Of all sections, also those that have no bytes in the file.
    std::vector<SectionHeader> sectionHeaders() const {
        std::vector<SectionHeader> result;
        for (std::uint64_t index = 1; index < sectionCount_; ++index) {
            Elf64_Shdr const entry = headerOf(index);
            result.push_back({nameAt(names_, entry.sh_name), entry});
        }
        return result;
    }

    std::string_view contentsOf(Elf64_Shdr const& entry) const {
        return slice(bytes_, entry.sh_offset, entry.sh_size, "a section");
    }

    /// The contents of the first section whose name begins so.
    std::optional<std::string_view> section(std::string_view prefix) const {
        for (auto const& [entry, contents] : sections_)
            if (entry.sh_name < names_.size() && names_.substr(entry.sh_name).starts_with(prefix))
                return contents;
        return std::nullopt;
    }

    std::vector<Symbol> symbols() const {
        std::vector<Symbol> result;
        for (auto const& [table, contents] : sections_) {
            if (table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM)
                continue;
            std::string_view const names = contentsOf(headerOf(table.sh_link));
            for (std::uint64_t offset = 0; offset < contents.size(); offset += sizeof(Elf64_Sym)) {
                auto const entry = valueAt<Elf64_Sym>(contents, offset, "a symbol");
                result.push_back({nameAt(names, entry.st_name), entry});
            }
        }
        return result;
    }

    /// The initial value of a variable.
    std::string valueOf(std::string_view name) const {
        for (auto const& [own, entry] : symbols()) {
            if (own != name)
                continue;
            Elf64_Shdr const home = headerOf(entry.st_shndx);
            if (home.sh_type == SHT_NOBITS)
                return std::string(entry.st_size, '\0');
            return std::string{slice(bytes_, home.sh_offset + (entry.st_value - home.sh_addr), entry.st_size, name)};
        }
        refuse(ErrorKind::invalidArgument, {"it has no symbol ", name, "."});
    }

private:
    struct Section {
        Elf64_Shdr entry;
        std::string_view contents;
    };

    Elf64_Shdr headerOf(std::uint64_t index) const {
        return valueAt<Elf64_Shdr>(bytes_, header_.e_shoff + index * sizeof(Elf64_Shdr), "the table of sections");
    }

    static std::string_view nameAt(std::string_view names, std::uint64_t offset) {
        std::string_view const rest = slice(names, offset, names.size() - offset, "a name");
        return rest.substr(0, rest.find('\0'));
    }

    std::string_view bytes_;
    Elf64_Ehdr header_;
    std::uint64_t sectionCount_ = 0;
    std::string_view names_; ///< Of the sections.
    std::vector<Section> sections_;
};

} // namespace suri::detail
