#include "twice.hpp"

#include <suri/suri.hpp>

#include <vector>

#if defined(EXPECT_CUDA) != defined(__CUDACC__) || defined(EXPECT_HIP) != defined(__HIP__)
#error "this file is not compiled for the back end that SURI_BACKEND names"
#endif

namespace {

template <class Device>
int twiceOn(Device device, int value) {
    suri::Queue queue{device};
    auto buffer = queue.upload(std::vector{value});
    suri::View<int> const values = buffer.view();
    queue.forEach(values.size(), [=] SURI_FN(suri::Index i) { values[i] *= 2; });
    return queue.download(buffer).front();
}

} // namespace

int twice(int value) {
    return suri::dispatch([&](auto device) { return twiceOn(device, value); });
}
