// error: does not convert to the kernel's parameter
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    SURI_FN void operator()(auto const&, suri::View<int>) const {}
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    auto const values = suri::alloc<int>(queue, 4);
    queue.launch(suri::over(1), Kernel{}, values);
}
