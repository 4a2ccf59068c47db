// SURI_CHECKED, in a program that includes one API's header alone.

// case: dispatch finds the one API, and accesses within a view pass
// args: inside
// output: ^wrote 7$

// case: an access past a row is a kernel fault, though it lies within the buffer
// on: cuda
// args: outside
// output: ^kernelFault
// output: checked_alone.cpp:[0-9]+.*the index is within the view

// case: the CPU names the index and the extent of an access past a row
// on: cpu
// args: outside
// output: ^kernelFault
// output: the index 0 x 3 is outside the extent 2 x 3 .*checked_alone.cpp:[0-9]+

// case: the CPU is not offered by a GPU's header
// on: gpu
// env: SURI_DEVICE=cpu
// args: refusal
// output: This program was built for (cuda|hip);

#define SURI_CHECKED

#include "support/cases.hpp"

#if defined(SURI_DETAIL_FILE_API_CUDA)
#include <suri/cuda.hpp>
#elif defined(SURI_DETAIL_FILE_API_HIP)
#include <suri/hip.hpp>
#else
#include <suri/suri.hpp>
#endif

#include <vector>

struct WriteSeven {
    SURI_FN void operator()(auto const&, suri::View<int, 2> matrix, int column) const { matrix(0, column) = 7; }
};

namespace {

void writeColumn(int column) {
    suri::dispatch([&](auto device) {
        suri::Queue const queue{device};
        auto matrix = queue.upload(std::vector<int>(6), suri::Vec{2, 3});
        try {
            queue.launch(suri::WorkDiv{1, 1}, WriteSeven{}, matrix, column);
            std::printf("wrote %d\n", queue.download(matrix).at(static_cast<std::size_t>(column)));
        } catch (suri::Error const& error) {
            std::printf("%s: %s\n", error.kind() == suri::ErrorKind::kernelFault ? "kernelFault" : "other",
                        error.what());
        }
    });
}

void refusal() {
    try {
        writeColumn(0);
    } catch (suri::Error const& error) {
        std::puts(error.what());
    }
}

} // namespace

int main(int argc, char** argv) {
    return suri::test::runCase(
        argc, argv, {{"inside", [] { writeColumn(2); }}, {"outside", [] { writeColumn(3); }}, {"refusal", refusal}});
}
