// error: a buffer of another API
// on: cuda hip

#include <suri/suri.hpp>

struct Kernel {
    SURI_FN void operator()(auto const&, suri::View<int>) const {}
};

void mistake(suri::Queue<suri::detail::FileGpu> const& queue, suri::Buffer<suri::Cpu, int>& values) {
    queue.launch(suri::over(1), Kernel{}, values);
}
