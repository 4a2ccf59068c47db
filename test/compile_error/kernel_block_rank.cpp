// error: must have the rank of the kernel's block
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    static constexpr suri::Vec block{8, 8};
    SURI_FN void operator()(auto const&) const {}
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::WorkDiv{1, 64}, Kernel{});
}
