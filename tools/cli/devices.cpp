// The one file that is compiled for the back end.

#include <suri/suri.hpp>

#include "find_api.hpp"

#include <cstdio>

namespace suri::cli {

struct Greet {
    SURI_FN void operator()(auto const& acc, int print, View<Index> ranks) const {
        Index const block = acc.grid.block()[0];
        if (print)
            printf("    thread %d of block %ld, of %d threads\n", acc.block.rank(), block, acc.block.size());
        ranks[acc.grid.rank()] = block * acc.block.size() + acc.block.rank();
    }
};

namespace {

template <detail::Api TApi>
void greetFrom(int index, bool print) {
    runGreeting(Device<TApi>{index}, Greet{}, print);
}

template <detail::Api... Apis>
std::vector<FoundApi> findEach(detail::ApiList<Apis...>) {
    return {findApi<Apis>(greetFrom<Apis>)...};
}

} // namespace

std::vector<FoundApi> findApis() {
    std::vector<FoundApi> apis = findEach(detail::FileApis<Greet>{});
    if (std::optional<FoundApi> openCl = findOpenCl())
        apis.push_back(std::move(*openCl));
    return apis;
}

} // namespace suri::cli
