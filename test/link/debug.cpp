// Built with -G, under which a cooperative kernel takes far more of a multiprocessor.

#include "support/cases.hpp"

#include <suri/cuda.hpp>
// The API's header must come first.
#include <suri/cooperative.hpp>

#include <vector>

struct CountAll {
    static constexpr bool cooperative = true;

    SURI_FN void operator()(auto const& acc, suri::View<suri::Index> total) const {
        acc.grid.sync();
        suri::Index const count = acc.grid.reduce(suri::Index{1}, suri::plus);
        for (auto i : acc.grid.each(total.size()))
            total[i] = count;
    }
};

namespace {

void launchAsManyAsFit() {
    suri::Queue const queue{suri::Device<suri::Cuda>{}};
    auto total = suri::alloc<suri::Index>(queue, 1);
    auto const chosen = suri::plan(queue.device(), suri::over(1 << 30), CountAll{}, total).workDiv;
    auto const fit = suri::plan(queue.device(), suri::WorkDiv{1, 32}, CountAll{}, total).maxActiveBlocks;
    for (suri::WorkDiv<1> const& workDiv : {chosen, suri::WorkDiv{fit, 32}}) {
        queue.launch(workDiv, CountAll{}, total);
        suri::Index const threads = workDiv.blocks[0] * workDiv.threads[0];
        if (threads == 0 || queue.download(total)[0] != threads)
            throw suri::Error{suri::ErrorKind::native, "the grid did not count its threads"};
    }
}

} // namespace

int main() {
    return suri::test::statusOf(launchAsManyAsFit);
}
