// With traps on, a sum that no result needs would end the process.

// case: a scan overflows only where a result does
// on: cpu

// case: so does one on a simulated GPU
// on: cpu
// env: SURI_DEVICE=cpu:sm_90

#include <suri/algorithm.hpp>
#include <suri/suri.hpp>

#include <cfenv>
#include <limits>
#include <vector>

int main() try {
    constexpr double huge = std::numeric_limits<double>::max();
    feenableexcept(FE_OVERFLOW);
    suri::Queue const queue;
    auto values = queue.upload(std::vector{1.0, huge, huge});
    suri::exclusiveScan(queue, values, values, 0);
    bool const exclusive = queue.download(values) == std::vector{0.0, 1.0, huge};
    suri::inclusiveScan(queue, values, values);
    return exclusive && queue.download(values)[2] == huge ? 0 : 1;
} catch (...) {
    return 2;
}
