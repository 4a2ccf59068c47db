#pragma once

// One kernel, and the functions of the files that launch it.

#include <suri/suri.hpp>

#include <vector>

#if defined(LINK_CUDA)
#include <suri/cuda.hpp>
using Api = suri::Cuda;
#elif defined(LINK_HIP)
#include <suri/hip.hpp>
using Api = suri::Hip;
#else
using Api = suri::Cpu;
#endif

/// Its shared memory needs an opt-in, which each copy of the kernel must get for itself.
struct Add {
    static auto dynamicShared(suri::Vec<1>, suri::View<int>, int) { return suri::arrays<int>(15'000); }

    SURI_FN void operator()(auto const& acc, suri::View<int> values, int amount) const {
        auto [staged] = acc.dynamicShared();
        int& last = staged[staged.size() - 1];
        if (acc.block.rank() == 0)
            last = amount;
        acc.block.sync();
        for (auto i : acc.grid.each(values.size()))
            values[i] += last;
    }
};
SURI_KERNEL_NAME(add, Add);

using Adder = void(suri::Queue<Api> const& queue, suri::Buffer<Api, int>& values, int amount);

[[gnu::visibility("default")]] Adder addInLibrary;
[[gnu::visibility("default")]] Adder addInHiddenObject;
Adder addInObject;

/// The same through a kernel that no other module has.
[[gnu::visibility("default")]] Adder addInLibraryByOwnKernel;
[[gnu::visibility("default")]] Adder addInHiddenObjectByOwnKernel;
[[gnu::visibility("default")]] suri::Device<Api> addInHiddenObjectDevice();

/// Makes and fills a buffer of the build's API in a file of the host compiler, and has `adder` add 2 to it.
std::vector<int> fortyPlusTwoFromHostFile(Adder* adder);

/// A queue that a file of the host compiler has made without naming a device.
suri::AnyQueue defaultQueueOfHostFile();

/// Launches `Add` and a scan from that file.
void addInHostFile(suri::AnyQueue const& queue, suri::AnyBuffer<int>& values, int amount);
void scanInHostFile(suri::AnyQueue const& queue, suri::AnyBuffer<int>& values);

/// Adds 2 to 40 on the CPU, where that file can launch the kernel itself.
std::vector<int> fortyPlusTwoOnCpu();
