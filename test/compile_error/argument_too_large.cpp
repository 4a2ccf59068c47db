// error: exceed the parameter space
// on: cpu

#include <suri/suri.hpp>

struct Table {
    char bytes[40000];
};

struct Kernel {
    SURI_FN void operator()(auto const&, Table const&) const {}
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{}, Table{});
}
