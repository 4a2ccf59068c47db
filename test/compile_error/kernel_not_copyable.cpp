// error: a kernel must be trivially copyable
// on: cpu

#include <suri/suri.hpp>

#include <vector>

struct Kernel {
    std::vector<int> values;
    SURI_FN void operator()(auto const&) const {}
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
