// The divisions that `over(...).tuned()` tries.
#pragma once

#include <suri/plan/launch_plan.hpp>

#include <vector>

namespace suri::detail {

/// The first is the usual rule. They are few enough that 100 launches time each four times.
[[gnu::cold]] inline std::vector<DivisionChoice> allChoicesFor(KernelInfo const& kernel) {
    std::vector<DivisionChoice> choices(1);
    if (kernel.device.traits.serialThreads) {
        for (int const blocks : {1, 2, 4, 16, 64})
            choices.push_back(
                {.threadsPerMultiprocessor = blocks * static_cast<int>(suri::max(kernel.fixedBlock.product(), 1))});
    } else if (kernel.cooperative) {
        for (int const threads : {128, 256, 512, 1024})
            for (int const resident : {256, 512, 1024, 2048})
                choices.push_back({.threads = threads, .threadsPerMultiprocessor = resident});
    } else if (kernel.rank == 1) {
        for (int const threads : {128, 256, 512, 1024}) {
            for (int const length : {1, 4, 8, 16})
                choices.push_back({.threads = threads, .runLength = length});
            choices.push_back({.threads = threads, .threadsPerMultiprocessor = 2048});
        }
        choices.push_back({.threads = 256, .runLength = 2});
    } else {
        constexpr int shapes[][2] = {{128, 32}, {128, 128}, {256, 32}, {256, 64}, {256, 256}, {512, 64}, {512, 512}};
        for (auto const& [threads, rowThreads] : shapes)
            for (int const length : {1, 4, 8})
                choices.push_back({threads, rowThreads, length});
    }
    return choices;
}

/// Those that are valid for this `over`, and give a division that no earlier one does.
[[gnu::cold]] inline std::vector<DivisionChoice> candidatesFor(KernelInfo const& kernel, Division over) {
    std::vector<DivisionChoice> candidates;
    std::vector<WorkDiv<3>> seen;
    for (DivisionChoice const& choice : allChoicesFor(kernel)) {
        over.choice = choice;
        LaunchConfig config;
        bool isNew = !planOver(kernel, over, config);
        for (WorkDiv<3> const& earlier : seen)
            isNew &= earlier != WorkDiv{config.blocks, config.threads};
        if (isNew) {
            candidates.push_back(choice);
            seen.emplace_back(config.blocks, config.threads);
        }
    }
    return candidates;
}

} // namespace suri::detail
