// error: must have 1 to 1024 threads
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    static constexpr suri::Vec block{64, 32};
    SURI_FN void operator()(auto const&) const {}
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
