#pragma once

#include <suri/plan/best_block_size.hpp>
#include <suri/plan/choose.hpp>
#include <suri/plan/headroom.hpp>

#include <optional>

namespace suri {

/// What a launch would do.
template <int N>
struct Plan {
    WorkDiv<N> workDiv;
    Vec<N> itemsPerThread = Vec<N>::all(1); ///< The most that `grid.each` gives a thread of the extent of `over`.
    Index dynamicSharedBytes = 0;           ///< With padding, and with a `Shared` of more than 40 KiB.
    KernelAttributes attributes;
    Occupancy occupancy;          ///< The calculator's, for this block and these attributes.
    bool hasOccupancy = false;    ///< False where it means nothing: on the plain CPU, or if the device does not tell.
    Index maxActiveBlocks = 0;    ///< How many such blocks the device holds at once: the limit of a cooperative grid.
    std::optional<Error> problem; ///< What the launch would throw.
};

namespace detail {

/// The part of a plan that a launch needs.
struct Outline {
    Shape shape;
    Demand demand{{1, 1, 1}, {1, 1, 1}, false, 3};
    Problem problem;
};

template <int rank>
Outline outline(Subject const& subject, WorkDiv<rank> const& workDiv) {
    Outline result;
    result.shape = {reshape<3>(workDiv.blocks), reshape<3>(workDiv.threads)};
    result.problem = validate(subject, result.shape);
    return result;
}

template <int rank, int N>
Outline outline(Subject const& subject, Over<N> const& over) {
    Outline result;
    result.problem = makeDemand<rank>(subject, over, result.demand);
    if (!result.problem)
        result.problem = choose(subject, result.demand, result.shape);
    return result;
}

/// Turns the outline of an endless, unhinted `over` on one axis into that of `items`, which is positive. The block is
/// the same for any number of items, and fewer blocks are valid if more are.
inline void cutDown(Outline& endless, Index items) {
    Index& blocks = endless.shape.blocks[2];
    blocks = suri::min(blocks, ceilDiv(items, endless.shape.threads[2]));
    endless.demand.extent[2] = items;
}

/// The rest of a plan, which only `plan` and SURI_LOG ask for.
struct Outlook {
    Vec<3> itemsPerThread = Vec<3>::all(1);
    Occupancy occupancy;
    bool hasOccupancy = false;
    Index maxActiveBlocks = 0;
};

inline Outlook outlookOf(Subject const& subject, Outline const& outline) {
    Shape const& shape = outline.shape;
    Outlook result;
    if (!outline.problem && shape.blocks.product() > 0)
        result.itemsPerThread =
            ceilDiv(outline.demand.extent, shape.blocks * mergedTo(outline.demand.rank, shape.threads));
    bool const isKnown = knowsOccupancy(subject.device);
    result.hasOccupancy = isKnown && !prefersFewThreads(subject.device);
    // A grid that is too large still learns how large it may be.
    if (checkThreads(subject, shape.threads))
        return result;
    Index const threads = shape.threads.product();
    result.occupancy = occupancy(subject.device, subject.attributes, threads, shape.dynamicSharedBytes);
    if (subject.sharedMemoryFits(shape.dynamicSharedBytes)) {
        result.maxActiveBlocks = subject.maxActiveBlocks(threads, shape.dynamicSharedBytes);
        if (!isKnown)
            result.occupancy = subject.occupancy(threads, shape.dynamicSharedBytes);
    }
    return result;
}

template <int rank>
Plan<rank> complete(Subject const& subject, Outline const& outline) {
    Outlook const outlook = outlookOf(subject, outline);
    return {.workDiv = {trailingAxes<rank>(outline.shape.blocks), trailingAxes<rank>(outline.shape.threads)},
            .itemsPerThread = trailingAxes<rank>(outlook.itemsPerThread),
            .dynamicSharedBytes = outline.shape.dynamicSharedBytes,
            .attributes = subject.attributes,
            .occupancy = outlook.occupancy,
            .hasOccupancy = outlook.hasOccupancy,
            .maxActiveBlocks = outlook.maxActiveBlocks,
            .problem = outline.problem ? decltype(Plan<rank>::problem){*outline.problem} : std::nullopt};
}

/// A valid launch in one line.
inline std::string describeLaunch(Shape const& shape, int rank, KernelAttributes const& attributes,
                                  Outlook const& outlook) {
    std::string const share = join({", occupancy ", static_cast<int>(outlook.occupancy.fraction * 100),
                                    "% (limited by ", toString(outlook.occupancy.limitedBy), ")"});
    std::string const registers = join({", registers ", attributes.registers});
    return join({"blocks ", Piece{shape.blocks, rank}, ", threads ", Piece{shape.threads, rank}, ", items a thread ",
                 Piece{outlook.itemsPerThread, rank}, attributes.registers > 0 ? registers.c_str() : "",
                 ", shared bytes ", attributes.staticSharedBytes, " static + ", shape.dynamicSharedBytes, " dynamic",
                 outlook.hasOccupancy ? share.c_str() : "", ", max active blocks ", outlook.maxActiveBlocks});
}

/// For SURI_LOG. It makes no Plan, which each file that launches would have to compile.
[[gnu::cold]] inline void logLaunch(Subject const& subject, Outline const& outline) {
    std::string const text =
        outline.problem ? join({outline.problem->what()})
                        : describeLaunch(outline.shape, subject.rank, subject.attributes, outlookOf(subject, outline));
    std::fputs(join({"suri: ", subject.name, " on ", subject.device.name, ": ", text, "\n"}).c_str(), stderr);
}

} // namespace detail

/// One line, as SURI_LOG prints it.
template <int N>
std::string toString(Plan<N> const& plan) {
    using detail::reshape;
    if (plan.problem)
        return plan.problem->what();
    return detail::describeLaunch(
        {reshape<3>(plan.workDiv.blocks), reshape<3>(plan.workDiv.threads), plan.dynamicSharedBytes}, N,
        plan.attributes, {reshape<3>(plan.itemsPerThread), plan.occupancy, plan.hasOccupancy, plan.maxActiveBlocks});
}

} // namespace suri
