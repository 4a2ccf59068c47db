// error: must be public
// on: cpu cuda hip

#include <suri/suri.hpp>

class Kernel {
    static constexpr suri::Vec block{64};

public:
    SURI_FN void operator()(auto const&, suri::Index = block.rank) const {}
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
