#include "input/image_listing.hpp"

#include "failure.hpp"
#include "files.hpp"
#include "input/scan.hpp"
#include "input/tools.hpp"

#include <filesystem>
#include <map>

namespace suri::cli {
namespace {

/// Enough that starting the tool costs nothing, and little enough that the temporary folder holds what it unpacks to.
constexpr std::size_t packedBytesAtOnce = std::size_t{4} << 20;

Listing listCodeObject(std::string const& path) {
    Listing listing = parseAmdListing(runTool(llvmReadelf, {"--notes", path}));
    if (!listing.hasMachineCode)
        fail("{} finds no table of kernels in a code object, which is damaged or older than version 3.",
             llvmReadelf.name);
    return listing;
}

Listing listCompressedBundle(std::string_view bytes) {
    ScratchFolder const folder;
    std::string const input = "--input=" + folder.write("bundle", bytes);
    std::string const code = folder.path() + "/code";
    Listing all;
    std::string const entries = runTool(offloadBundler, {"--type=o", "--list", input});
    for (std::string_view rest = entries; !rest.empty();) {
        std::string const entry{takeUntil(rest, '\n')};
        if (entry.empty() || entry.starts_with("host-"))
            continue;
        runTool(offloadBundler, {"--type=o", "--unbundle", input, "--targets=" + entry, "--output=" + code});
        Listing const one = listCodeObject(code);
        all.kernels.insert(all.kernels.end(), one.kernels.begin(), one.kernels.end());
        all.hasMachineCode = true;
    }
    return all;
}

/// cuobjdump numbers them in the order of the fatbin: "packed.12.sm_90.cubin".
std::map<Index, std::string> cubinsIn(ScratchFolder const& folder) {
    std::map<Index, std::string> paths;
    for (auto const& entry : std::filesystem::directory_iterator{folder.path()}) {
        std::string const name = entry.path().filename();
        std::string_view rest = name;
        takeUntil(rest, '.');
        if (name.ends_with(".cubin"))
            paths.emplace(parseFigure(takeUntil(rest, '.')).value_or(0), entry.path());
    }
    return paths;
}

/// Those at the start of `images` go into one fatbin, whichever source files they are of.
std::vector<Listing> listPackedCubins(std::span<Image const> images) {
    std::string entries;
    std::size_t count = 0;
    while (count < images.size() && images[count].kind == Image::Kind::packedCubin &&
           entries.size() < packedBytesAtOnce)
        entries += images[count++].bytes;
    ScratchFolder const folder;
    runTool(cuobjdump, {"-xelf", "all", folder.write("packed.fatbin", fatbinOf(entries))}, folder.path());
    std::map<Index, std::string> const paths = cubinsIn(folder);
    if (paths.size() != count)
        fail("{} unpacks {} of {} cubins, so the GPU code is damaged or newer than the tool.", cuobjdump.name,
             paths.size(), count);
    std::vector<Listing> listings;
    listings.reserve(count);
    for (auto const& [number, path] : paths)
        listings.push_back(readCubin(InputFile{path, 0}.bytes(), images[listings.size()].architecture));
    return listings;
}

} // namespace

std::vector<Listing> listFirstImages(std::span<Image const> images) {
    Image const& image = images.front();
    switch (image.kind) {
    case Image::Kind::cubin:
        return {readCubin(image.bytes, image.architecture)};
    case Image::Kind::packedCubin:
        return listPackedCubins(images);
    case Image::Kind::codeObject:
        return {listCodeObject(ScratchFolder{}.write("code", image.bytes))};
    case Image::Kind::compressedBundle:
        return {listCompressedBundle(image.bytes)};
    case Image::Kind::uncompiled:
        break;
    }
    return {Listing{}};
}

} // namespace suri::cli
