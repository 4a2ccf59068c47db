// A step of example/particles in the device's time. The baseline is the same three loops as plain kernels, around CUB's
// sort of just the bits that a cell has.
#include "cub.hpp"

#include <particles/simulation.hpp>

#include <cub/device/device_radix_sort.cuh>

#include <bit>

namespace bench::particles {

using suri::Index;

template <class Function>
__global__ void forEach(int count, Function function) {
    if (int const i = blockIdx.x * blockDim.x + threadIdx.x; i < count)
        function(i);
}

template <class Function>
void launch(int count, Function const& function) {
    forEach<<<blocksFor(count, 128), 128, 0, stream()>>>(count, function);
}

std::function<void()> stepByCub(example::CellList const& list) {
    auto const count = static_cast<int>(list.particles.size());
    auto const unsorted = std::make_shared<Buffer<int, 2>>(suri::alloc<int>(queue(), suri::Vec{2, count}));
    example::CellList binned = list;
    binned.cells = suri::slice<0>(*unsorted, 0);
    binned.order = suri::slice<0>(*unsorted, 1);
    auto const bits = static_cast<int>(std::bit_width(static_cast<unsigned>(list.starts.size() - 2)));
    auto const sort = withTemporary([=](void* temporary, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(temporary, bytes, binned.cells.data(), list.cells.data(),
                                               binned.order.data(), list.order.data(), count, 0, bits, stream());
    });
    return [unsorted, count, binned, sort, list] {
        launch(count, example::Bin{binned});
        sort();
        launch(count + 1, example::Gather{list});
        launch(count, example::Move{list});
    };
}

std::vector<Variant> variantsOf(Index count, bool oneLaunch) {
    auto const variant = [](char const* name, std::shared_ptr<example::Simulation> const& simulation,
                            std::function<void()> const& job) {
        return Variant{name, graphTimer(20, job), [simulation, job] { return simulation->stepsRightly(job); }};
    };
    auto const own = std::make_shared<example::Simulation>(queue(), count);
    auto const other = std::make_shared<example::Simulation>(queue(), count);
    return {variant("suri", own, [own, oneLaunch] { oneLaunch ? own->stepInOneLaunch() : own->stepByCalls(); }),
            variant("CUB and kernels", other, stepByCub(other->list()))};
}

Rows const added{[] {
    Index const count = sized(50'000, 5000);
    addRow("Particles, 50,000, one launch", speedAtLeast(1.5), [count] { return variantsOf(count, true); });
    addRow("Particles, 50,000, calls", speedAtLeast(1), [count] { return variantsOf(count, false); });
}};

} // namespace bench::particles
