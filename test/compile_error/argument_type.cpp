// error: does not convert to the kernel's parameter

#include <suri/suri.hpp>

struct Kernel {
    SURI_FN void operator()(auto const&, int, suri::View<float>) const {}
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{}, 1, suri::alloc<int>(queue, 4));
}
