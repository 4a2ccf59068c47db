// error: perThread takes a number or a Vec
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    SURI_FN void operator()(auto const&) const {}
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(suri::Vec{4, 4, 4}).perThread(suri::Vec{2, 2}), Kernel{});
}
