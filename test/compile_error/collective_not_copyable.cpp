// error: a collective's value must be trivially copyable
// on: cpu

#include <suri/suri.hpp>

#include <string>

struct Kernel {
    SURI_FN void operator()(auto const& acc) const { acc.block.broadcast(std::string{}, 0); }
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
