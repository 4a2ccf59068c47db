#include "input/containers.hpp"

#include "failure.hpp"
#include "input/scan.hpp"

#include <suri/support/elf.hpp>

#include <algorithm>

namespace suri::cli {
namespace {

using detail::ElfFile;
using detail::slice;
using detail::valueAt;

constexpr std::string_view archiveMagic = "!<arch>\n";
constexpr std::string_view thinArchiveMagic = "!<thin>\n";
constexpr std::string_view fatbinMagic = "\x50\xed\x55\xba";
constexpr std::string_view bundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view compressedBundleMagic = "CCOB";

using Images = std::vector<Image>;

struct FatbinHeader {
    std::uint32_t magic;
    std::uint16_t version;
    std::uint16_t size;
    std::uint64_t contentSize;
};

/// What stands before each part of a fatbin. Later members do not matter here.
struct FatbinEntry {
    static constexpr std::uint16_t cubinKind = 2;
    static constexpr std::uint64_t architectureSpecific = 1U << 20;
    static constexpr std::uint64_t familySpecific = 1U << 21;

    std::string architecture() const {
        char const* const suffix = (flags & architectureSpecific) != 0 ? "a" : (flags & familySpecific) != 0 ? "f" : "";
        return fmt::format("sm_{}{}", capability, suffix);
    }

    std::uint16_t kind;
    std::uint16_t version;
    std::uint32_t size;
    std::uint64_t contentSize;
    std::uint32_t packingAndCodeVersion[3];
    std::uint32_t capability;
    std::uint64_t placeOfName;
    std::uint64_t flags;
};

void addFatbinEntries(std::string_view bytes, Images& images) {
    constexpr std::string_view what = "a part of a fatbin";
    std::size_t const earlier = images.size();
    for (std::string_view rest = bytes; !rest.empty();) {
        auto const entry = valueAt<FatbinEntry>(rest, 0, what);
        if (entry.size < sizeof entry)
            fail("it is damaged: the header of {} is too short.", what);
        std::string_view const content = slice(rest, entry.size, entry.contentSize, what);
        std::string_view const whole = rest.substr(0, entry.size + content.size());
        if (entry.kind == FatbinEntry::cubinKind && content.starts_with(ElfFile::magic))
            images.push_back({Image::Kind::cubin, content, entry.architecture()});
        else if (entry.kind == FatbinEntry::cubinKind)
            images.push_back({Image::Kind::packedCubin, whole, entry.architecture()});
        rest.remove_prefix(whole.size());
    }
    if (images.size() == earlier)
        images.push_back({Image::Kind::uncompiled, bytes});
}

// Each of the next three adds what the start of `bytes` holds, and returns its size.

std::uint64_t addFatbin(std::string_view bytes, Images& images) {
    constexpr std::string_view what = "a fatbin";
    auto const header = valueAt<FatbinHeader>(bytes, 0, what);
    if (header.size < sizeof header)
        fail("it is damaged: the header of a fatbin is too short.");
    addFatbinEntries(slice(bytes, header.size, header.contentSize, what), images);
    return header.size + header.contentSize;
}

std::uint64_t addBundle(std::string_view bytes, Images& images) {
    struct Entry {
        std::uint64_t offset;
        std::uint64_t size;
        std::uint64_t nameSize;
    };
    constexpr std::string_view what = "a bundle of code objects";
    auto const count = valueAt<std::uint64_t>(bytes, bundleMagic.size(), what);
    std::uint64_t position = bundleMagic.size() + sizeof count;
    std::uint64_t end = 0;
    for (std::uint64_t index = 0; index < count; ++index) {
        auto const entry = valueAt<Entry>(bytes, position, what);
        std::string_view const name = slice(bytes, position + sizeof entry, entry.nameSize, what);
        std::string_view const code = slice(bytes, entry.offset, entry.size, what);
        position += sizeof entry + name.size();
        end = std::max(end, entry.offset + entry.size);
        if (!code.empty() && !name.starts_with("host-"))
            images.push_back({code.starts_with(ElfFile::magic) ? Image::Kind::codeObject : Image::Kind::uncompiled,
                              code, std::string{name.substr(std::min(name.rfind("gfx"), name.size()))}});
    }
    return std::max(end, position);
}

std::uint64_t addCompressedBundle(std::string_view bytes, Images& images) {
    constexpr std::string_view what = "a compressed bundle of code objects";
    constexpr std::uint64_t sizeOffset = 8;
    auto const version = valueAt<std::uint16_t>(bytes, compressedBundleMagic.size(), what);
    // Version 1 does not state its size, and ends where the next begins.
    std::uint64_t const size = version < 2    ? std::min(bytes.find(bytes.substr(0, sizeOffset), 1), bytes.size())
                               : version == 2 ? valueAt<std::uint32_t>(bytes, sizeOffset, what)
                                              : valueAt<std::uint64_t>(bytes, sizeOffset, what);
    if (size <= sizeOffset)
        fail("it is damaged: {} is too short.", what);
    images.push_back({Image::Kind::compressedBundle, slice(bytes, 0, size, what)});
    return size;
}

bool isSequence(std::string_view bytes) {
    return bytes.starts_with(fatbinMagic) || bytes.starts_with(bundleMagic) || bytes.starts_with(compressedBundleMagic);
}

/// A linker puts the fatbins or bundles of all source files one after another, with zeros between.
void addSequence(std::string_view bytes, Images& images) {
    while (true) {
        bytes.remove_prefix(std::min(bytes.find_first_not_of('\0'), bytes.size()));
        if (bytes.empty())
            return;
        if (bytes.starts_with(fatbinMagic))
            bytes.remove_prefix(addFatbin(bytes, images));
        else if (bytes.starts_with(bundleMagic))
            bytes.remove_prefix(addBundle(bytes, images));
        else if (bytes.starts_with(compressedBundleMagic))
            bytes.remove_prefix(addCompressedBundle(bytes, images));
        else
            fail("its GPU code is damaged, or is neither in a fatbin nor in a bundle.");
    }
}

void addElf(std::string_view bytes, Images& images) {
    ElfFile const file{bytes};
    if (file.machine() == EM_CUDA || file.machine() == EM_AMDGPU) {
        images.push_back({file.machine() == EM_CUDA ? Image::Kind::cubin : Image::Kind::codeObject, bytes});
        return;
    }
    // Relocatable code stays in a program beside what was linked from it.
    if (auto const linked = file.section(".nv_fatbin"))
        addSequence(*linked, images);
    else if (auto const relocatable = file.section("__nv_relfatbin"))
        addSequence(*relocatable, images);

    if (auto const bundles = file.section(".hip_fatbin"))
        addSequence(*bundles, images);
    else if (file.section(bundleMagic) || file.section(".llvm.offloading"))
        images.push_back({Image::Kind::uncompiled, bytes});
}

void addObject(std::string_view bytes, Images& images) {
    if (bytes.starts_with(ElfFile::magic))
        addElf(bytes, images);
    else if (isSequence(bytes))
        addSequence(bytes, images);
}

/// A short name ends in a slash. A long one is a slash and its place among the long names.
std::string_view memberName(std::string_view field, std::string_view longNames) {
    constexpr std::size_t longest = 4096;
    if (consume(field, "/")) {
        auto const place = static_cast<std::size_t>(parseFigure(field).value_or(0));
        field = longNames.substr(std::min(place, longNames.size()), longest);
        field = takeUntil(field, '\n');
    }
    return field.substr(0, field.rfind('/'));
}

void addArchive(std::string_view bytes, Images& images) {
    constexpr std::string_view what = "a member of the library";
    constexpr std::size_t headerSize = 60;
    std::string_view longNames;
    for (std::uint64_t position = archiveMagic.size(); position < bytes.size();) {
        std::string_view const header = slice(bytes, position, headerSize, what);
        std::string_view const name = trimmed(header.substr(0, 16));
        Index const size = detail::parseCount(trimmed(header.substr(48, 10)));
        if (size < 0 || !header.ends_with("`\n"))
            fail("it is damaged: {} has no header.", what);
        std::string_view const content = slice(bytes, position + headerSize, size, what);
        position += headerSize + size + size % 2;

        std::size_t const earlier = images.size();
        if (name == "//")
            longNames = content;
        else
            addObject(content, images);
        for (std::size_t index = earlier; index < images.size(); ++index)
            images[index].member = memberName(name, longNames);
    }
}

} // namespace

bool isBinary(std::string_view bytes) {
    return bytes.starts_with(ElfFile::magic) || bytes.starts_with(archiveMagic) ||
           bytes.starts_with(thinArchiveMagic) || isSequence(bytes);
}

std::vector<Image> findImages(std::string_view bytes) {
    if (bytes.starts_with(thinArchiveMagic))
        fail("it is a thin archive, which only names its objects. Give one of those, or a program linked from them.");
    Images images;
    if (bytes.starts_with(archiveMagic))
        addArchive(bytes, images);
    else
        addObject(bytes, images);
    return images;
}

std::string fatbinOf(std::string_view entries) {
    FatbinHeader const header{valueAt<std::uint32_t>(fatbinMagic, 0, ""), 1, sizeof header, entries.size()};
    return std::string{reinterpret_cast<char const*>(&header), sizeof header}.append(entries);
}

} // namespace suri::cli
