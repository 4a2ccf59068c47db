#include "cpu.hpp"
#include "scaling_rows.hpp"

namespace bench {
namespace {

void addRows() {
    addRow("CPU capture, a buffer of 30,000", timeAtMost(2),
           [] { return std::vector{capturing("suri", queue(), 30'000), capturing("one of 3,000", queue(), 3'000)}; });
    addRow("CPU queue, one of 10,000 on a buffer", timeAtMost(2),
           [] { return std::vector{sharing("suri", queue(), 10'000), sharing("one of 1,000", queue(), 1'000)}; });
}

Rows const added{addRows};

} // namespace
} // namespace bench
