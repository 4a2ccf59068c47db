#include "input/binary.hpp"

#include "failure.hpp"
#include "input/image_listing.hpp"
#include "output/progress.hpp"
#include "output/terminal.hpp"

#include <suri/plan/occupancy.hpp>
#include <suri/plan/target.hpp>

#include <set>
#include <unordered_map>

namespace suri::cli {
namespace {

/// Gathers the kernels of a file's images. One that several source files compiled alike is kept once.
class KernelCollector {
public:
    void add(std::string const& module, CompiledKernel kernel) {
        if (isSecondEntryPoint(kernel.symbol))
            return;
        auto const [place, isNew] = placeOfSymbol_.try_emplace(kernel.symbol, symbols_.size());
        if (isNew)
            symbols_.push_back(kernel.symbol);
        if (!seen_.insert(identityOf(module, kernel, place->second)).second)
            return;
        unlinked += kernel.linked ? 0 : 1;
        found_.push_back({module, std::move(kernel), place->second});
    }

    /// A symbol is demangled once, however many architectures have it.
    std::vector<ReportedKernel> describeAll() const {
        std::vector<ShortName> names;
        for (std::string const& signature : demangle(symbols_))
            names.push_back(shorten(signature));
        std::vector<ReportedKernel> kernels;
        kernels.reserve(found_.size());
        for (auto const& [module, kernel, symbol] : found_)
            kernels.push_back(describeKernel(kernel, module, names[symbol]));
        return kernels;
    }

    Index unlinked = 0;

private:
    struct Found {
        std::string module;
        CompiledKernel kernel;
        std::size_t symbol;
    };

    static std::string identityOf(std::string const& module, CompiledKernel const& kernel, std::size_t symbol) {
        return fmt::format("{} {} {} {} {} {} {} {}", symbol, kernel.registers.value_or(-1),
                           kernel.scalarRegisters.value_or(-1), kernel.staticSharedBytes.value_or(-1),
                           kernel.localBytes.value_or(-1), kernel.launchBound.value_or(-1), kernel.architecture,
                           module);
    }

    std::vector<std::string> symbols_;
    std::unordered_map<std::string, std::size_t> placeOfSymbol_;
    std::set<std::string> seen_;
    std::vector<Found> found_;
};

/// Says how many of the images have no machine code.
Index collectKernels(std::string const& fileName, std::span<Image const> images, ArchitectureFilter& filter,
                     KernelCollector& collector) {
    Progress progress{"reading " + fileName};
    Index uncompiled = 0;
    for (std::size_t done = 0; done < images.size(); progress.reach(done, images.size())) {
        for (Listing& listing : listFirstImages(images.subspan(done))) {
            std::string const& member = images[done++].member;
            std::string const module = member.empty() ? fileName : fmt::format("{}({})", fileName, member);
            uncompiled += listing.hasMachineCode ? 0 : 1;
            for (CompiledKernel& kernel : listing.kernels)
                if (filter.keeps(kernel.architecture))
                    collector.add(module, std::move(kernel));
        }
    }
    return uncompiled;
}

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

Report readBinary(std::string const& fileName, std::string_view bytes, ArchitectureFilter& filter) {
    std::vector<Image> images = findImages(bytes);
    if (images.empty())
        fail("it holds no CUDA or HIP code. For the kernels of a CPU build, run it with SURI_REPORT=run.json.");
    std::erase_if(images, [&filter](Image const& image) {
        return !image.architecture.empty() && !filter.keeps(image.architecture);
    });
    KernelCollector collector;
    Index const uncompiled = collectKernels(fileName, images, filter, collector);

    constexpr char const* wayOut = "Compile for a real architecture, such as sm_90, and link relocatable code first.";
    Report report{.program = fileName, .kernels = collector.describeAll(), .complete = uncompiled == 0};
    if (uncompiled > 0 && report.kernels.empty() && filter.others().empty())
        fail("its GPU code is PTX or bitcode, which has no registers yet. {}", wayOut);
    if (uncompiled > 0)
        report.warnings.push_back(fmt::format("The table leaves out {} of {} that only PTX or bitcode exists for. {}",
                                              countText(uncompiled, "piece"), fileName, wayOut));
    if (collector.unlinked > 0)
        report.warnings.push_back(
            fmt::format("The code of {} in {} is not linked yet. Only the linker settles a kernel's shared memory, and "
                        "the registers and local memory of one that calls a function, so those are unknown. Give the "
                        "linked program instead.",
                        countText(collector.unlinked, "kernel"), fileName));
    return report;
}

} // namespace suri::cli
