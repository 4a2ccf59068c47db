// Compiled by hipcc at -O0, where version 5.2 crashes on HIP's own vote of a block.
#include <suri/suri.hpp>

struct Vote {
    SURI_FN void operator()(auto const& acc, suri::View<int> values) const {
        int& own = values[acc.grid.rank()];
        own = acc.block.any(own < 0) || acc.block.all(own == 0) ? 0 : acc.block.count(own > 1);
    }
};

void vote(suri::Queue<suri::Hip> const& queue, suri::View<int> values) {
    queue.launch(suri::WorkDiv{1, values.size()}, Vote{}, values);
}
