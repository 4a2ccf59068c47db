// case: the events that time launches are not asked about once their stream has gone
// on: cpu
// env: SURI_REPORT=/dev/null
// output: ^2 launches timed, 0 uses of a destroyed stream$

#include "support/mock_api.hpp"

#include <cstdio>

struct Idle {
    void operator()(auto const&) const {}
};

int main() {
    using suri::test::mock;
    {
        suri::Queue const queue{suri::test::newMockDevice()};
        queue.launch(suri::over(1), Idle{});
        queue.launch(suri::over(1), Idle{});
    }
    // One time for each launch, and one for the gap between them.
    std::printf("%ld launches timed, %d uses of a destroyed stream\n", (mock.count("elapsed") + 1) / 2,
                mock.usesOfFreedMemory);
}
