#include "input/binary.hpp"

#include "failure.hpp"
#include "files.hpp"
#include "input/containers.hpp"
#include "input/scan.hpp"
#include "input/tools.hpp"

#include <suri/plan/occupancy.hpp>
#include <suri/plan/target.hpp>

#include <set>

namespace suri::cli {
namespace {

Listing listCodeObject(std::string const& path) {
    Listing listing = parseAmdListing(runTool(llvmReadelf, {"--notes", path}));
    if (!listing.hasMachineCode)
        fail("{} finds no table of kernels in a code object, which is damaged or older than version 3.",
             llvmReadelf.name);
    return listing;
}

Listing listCompressedBundle(std::string const& path) {
    Listing all;
    std::string const entries = runTool(offloadBundler, {"--type=o", "--list", "--input=" + path});
    for (std::string_view rest = entries; !rest.empty();) {
        std::string const entry{takeUntil(rest, '\n')};
        if (entry.empty() || entry.starts_with("host-"))
            continue;
        ScratchFile const code{""};
        runTool(offloadBundler,
                {"--type=o", "--unbundle", "--input=" + path, "--targets=" + entry, "--output=" + code.path()});
        Listing const one = listCodeObject(code.path());
        all.kernels.insert(all.kernels.end(), one.kernels.begin(), one.kernels.end());
        all.hasMachineCode = true;
    }
    return all;
}

/// Each image goes to a tool by itself, so that memory holds the listing of one source file at a time.
Listing listImage(Image const& image) {
    if (image.kind == Image::Kind::bitcode)
        return {};
    ScratchFile const copy{image.bytes};
    if (image.kind == Image::Kind::cuda)
        return parseCudaListing(runTool(cuobjdump, {"-elf", "-res-usage", copy.path()}));
    return image.kind == Image::Kind::codeObject ? listCodeObject(copy.path()) : listCompressedBundle(copy.path());
}

/// Gathers the kernels of a file's images. One that several source files compiled alike is kept once.
class KernelCollector {
public:
    void add(std::string const& module, std::vector<CompiledKernel> const& compiled) {
        std::vector<std::string> symbols;
        symbols.reserve(compiled.size());
        for (CompiledKernel const& kernel : compiled)
            symbols.push_back(kernel.symbol);
        std::vector<std::string> const signatures = demangle(std::move(symbols));
        for (std::size_t index = 0; index < compiled.size(); ++index)
            if (!isSecondEntryPoint(compiled[index].symbol) && seen_.insert(identityOf(module, compiled[index])).second)
                kernels.push_back(describeKernel(compiled[index], module, shorten(signatures[index])));
    }

    std::vector<ReportedKernel> kernels;

private:
    static std::string identityOf(std::string const& module, CompiledKernel const& kernel) {
        std::string identity = detail::join({module, " ", kernel.architecture, " ", kernel.symbol});
        for (std::optional<Index> const& figure : {kernel.registers, kernel.scalarRegisters, kernel.staticSharedBytes,
                                                   kernel.localBytes, kernel.launchBound})
            identity += detail::join({" ", figure.value_or(-1)});
        return identity;
    }

    std::set<std::string> seen_;
};

} // namespace

ReportedKernel describeKernel(CompiledKernel const& compiled, std::string module, ShortName name) {
    std::optional<Index> const bound = compiled.launchBound ? compiled.launchBound : name.fixedThreads;
    ReportedKernel kernel{{.module = std::move(module),
                           .name = std::move(name.name),
                           .parameters = std::move(name.parameters),
                           .architecture = compiled.architecture,
                           .registers = compiled.registers,
                           .scalarRegisters = compiled.scalarRegisters,
                           .staticSharedBytes = compiled.staticSharedBytes,
                           .localBytes = compiled.localBytes,
                           .constantBytes = compiled.constantBytes,
                           .maxThreadsPerBlock = bound,
                           .blocksPerMultiprocessor = {}}};
    Target const* const target = detail::findTarget(compiled.architecture);
    // An architecture whose target has 32 lanes also runs code for 64.
    bool const fitsTarget = target != nullptr && compiled.warpWidth.value_or(target->warpWidth) == target->warpWidth;
    if (!fitsTarget || !compiled.registers || !compiled.staticSharedBytes)
        return kernel;

    KernelRow& row = kernel.row;
    KernelAttributes const attributes = attributesOf(row);
    // A driver too gives the lower of the launch bound and what the registers allow.
    Index const byRegisters = detail::maxThreadsByRegisters(*target, attributes.registers);
    row.maxThreadsPerBlock = std::min(bound.value_or(byRegisters), byRegisters);
    for (std::size_t index = 0; index < std::size(KernelRow::blockSizes); ++index)
        row.blocksPerMultiprocessor[index] =
            occupancy(*target, attributes, KernelRow::blockSizes[index]).blocksPerMultiprocessor;
    return kernel;
}

Report readBinary(std::string const& fileName, std::string_view bytes) {
    std::vector<Image> const images = findImages(bytes);
    if (images.empty())
        fail("it holds no CUDA or HIP code. For the kernels of a CPU build, run it with SURI_REPORT=run.json.");

    KernelCollector collector;
    std::size_t uncompiled = 0;
    bool unlinked = false;
    for (Image const& image : images) {
        Listing const listing = listImage(image);
        collector.add(image.member.empty() ? fileName : fmt::format("{}({})", fileName, image.member), listing.kernels);
        uncompiled += listing.hasMachineCode ? 0 : 1;
        unlinked |= listing.unlinked;
    }

    constexpr char const* wayOut = "Compile for a real architecture, such as sm_90, and link relocatable code first.";
    if (uncompiled > 0 && collector.kernels.empty())
        fail("its GPU code is PTX or bitcode, which has no registers yet. {}", wayOut);
    Report report{fileName, std::move(collector.kernels), {}, {}};
    if (uncompiled > 0)
        report.notes.push_back(fmt::format("{} of the {} pieces of GPU code in {} are PTX or bitcode, and left out. {}",
                                           uncompiled, images.size(), fileName, wayOut));
    if (unlinked)
        report.notes.push_back(fileName + " is not linked yet, so its figures leave out the functions that it calls.");
    return report;
}

} // namespace suri::cli
