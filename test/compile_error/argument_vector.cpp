// error: not trivially copyable: pass a buffer

#include <suri/suri.hpp>

#include <vector>

struct Kernel {
    SURI_FN void operator()(auto const&, suri::View<int>) const {}
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    std::vector<int> values(4);
    queue.launch(suri::over(1), Kernel{}, values);
}
