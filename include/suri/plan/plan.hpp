#pragma once

#include <suri/plan/occupancy.hpp>
#include <suri/plan/work_div.hpp>
#include <suri/support/problem.hpp>

namespace suri {

/// What a launch would do.
template <int N>
struct Plan {
    WorkDiv<N> workDiv;
    Vec<N> itemsPerThread =
        Vec<N>::all(1);           ///< The most that a thread gets of the extent of `over`, or a block of `overBlocks`.
    Index dynamicSharedBytes = 0; ///< With padding, and with a `Shared` of more than 40 KiB.
    KernelAttributes attributes;
    Occupancy occupancy;          ///< The calculator's, for this block and these attributes.
    bool hasOccupancy = false;    ///< False where it means nothing: on the plain CPU, or if the device does not tell.
    Index maxActiveBlocks = 0;    ///< How many such blocks the device holds at once: the limit of a cooperative grid.
    std::optional<Error> problem; ///< What the launch would throw.
    TuningStage tuning = TuningStage::none;
    bool viewsApart = false; ///< Whether it takes the entry point that was compiled for views that do not overlap.
    bool oneCluster = false; ///< Whether a cooperative grid synchronises as a cluster.
};

namespace detail {

/// The same plan on M axes.
template <int M, int N>
Plan<M> reshape(Plan<N> const& plan) {
    return {.workDiv = {detail::reshape<M>(plan.workDiv.blocks), detail::reshape<M>(plan.workDiv.threads)},
            .itemsPerThread = detail::reshape<M>(plan.itemsPerThread),
            .dynamicSharedBytes = plan.dynamicSharedBytes,
            .attributes = plan.attributes,
            .occupancy = plan.occupancy,
            .hasOccupancy = plan.hasOccupancy,
            .maxActiveBlocks = plan.maxActiveBlocks,
            .problem = plan.problem,
            .tuning = plan.tuning,
            .viewsApart = plan.viewsApart,
            .oneCluster = plan.oneCluster};
}

/// One line, which shows the last `rank` axes.
inline std::string describe(Plan<3> const& plan, int rank) {
    if (plan.problem)
        return plan.problem->what();
    constexpr char const* tuningWords[] = {"", ", tuning", ", tuned"};
    std::string const share = join({", occupancy ", static_cast<int>(plan.occupancy.fraction * 100), "% (limited by ",
                                    toString(plan.occupancy.limitedBy), ")"});
    std::string const registers = join({", registers ", plan.attributes.registers});
    return join({"blocks ", FormatArg{plan.workDiv.blocks, rank}, ", threads ", FormatArg{plan.workDiv.threads, rank},
                 ", items a thread ", FormatArg{plan.itemsPerThread, rank},
                 plan.attributes.registers > 0 ? registers.c_str() : "", ", shared bytes ",
                 plan.attributes.staticSharedBytes, " static + ", plan.dynamicSharedBytes, " dynamic",
                 plan.hasOccupancy ? share.c_str() : "", ", max active blocks ", plan.maxActiveBlocks,
                 plan.viewsApart ? ", views apart" : "", plan.oneCluster ? ", one cluster" : "",
                 tuningWords[static_cast<int>(plan.tuning)]});
}

} // namespace detail

/// One line, as SURI_LOG prints it.
template <int N>
std::string toString(Plan<N> const& plan) {
    return detail::describe(detail::reshape<3>(plan), N);
}

} // namespace suri
