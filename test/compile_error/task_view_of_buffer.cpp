// error: a View would not know its device
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    SURI_FN void operator()(auto const&, suri::View<int>) const {}
};

suri::Task<suri::WorkDiv<1>, Kernel, suri::View<int>> mistake(suri::Buffer<suri::Cpu, int>& values) {
    return {suri::WorkDiv{1, 1}, Kernel{}, values};
}
