#include "support/device.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace suri::test::pack_test {

static_assert(sizeof(Pack<float>) == 16 && alignof(Pack<float>) == 16 && Pack<float>::size() == 4);
static_assert(Pack<double>::size() == 2 && Pack<char>::size() == 16);
static_assert(alignof(Pack<short, 2>) == 4 && alignof(Pack<double, 4>) == 16);

template <int N>
struct ReversePacks {
    template <class T>
    SURI_FN void operator()(auto const& acc, View<T const, 2> from, View<T, 2> to) const {
        for (auto const index : acc.grid.each(from.extent() / Vec{1, N})) {
            Vec const first = index * Vec{1, N};
            auto const loaded = suri::load<N>(from, first);
            Pack<T, N> reversed{};
            for (int i = 0; i < N; ++i)
                reversed[i] = loaded[N - 1 - i];
            suri::store(to, first, reversed);
        }
    }
};

template <class T, int N>
bool reversesPacks() {
    Vec const extent{3, 5 * N};
    std::vector<T> values(extent.product());
    std::iota(values.begin(), values.end(), T{1});
    Queue const queue{testDevice()};
    auto const from = queue.upload(values, extent);
    auto to = queue.upload(values, extent);
    Vec const offset{1, N};
    Vec const inner{2, 3 * N};
    queue.launch(over(inner), ReversePacks<N>{}, from.subview(offset, inner), to.subview(offset, inner));

    View const expected{values.data(), extent};
    for (int row = 1; row < 3; ++row)
        for (int pack = 1; pack < 4; ++pack)
            std::reverse(&expected(row, pack * N), &expected(row, pack * N) + N);
    return queue.download(to) == values;
}

TEST_CASE("a pack moves its elements in order and touches no others, in a strided view too") {
    CHECK(reversesPacks<float, 4>());
    CHECK(reversesPacks<unsigned char, 16>());
    CHECK(reversesPacks<short, 2>());
}

struct Scale {
    char padding;
    float factor;
};

struct ThroughPointers {
    SURI_FN void operator()(auto const& acc, Index size, Scale scale, float const* __restrict__ x, float const* y,
                            float* __restrict__ sums) const {
        SURI_ASSERT(size % 4 == 0);
        for (Index const i : acc.grid.each(size / 4)) {
            auto pack = suri::load<4>(View{x, size}, 4 * i);
            for (int k = 0; k < pack.size(); ++k)
                pack[k] = scale.factor * pack[k] + y[4 * i + k] + offset;
            suri::store(View{sums, size}, 4 * i, pack);
        }
    }

    float offset;
};

TEST_CASE("a kernel takes raw and __restrict__ pointers and plain structs, and keeps its own members") {
    Queue const queue{testDevice()};
    auto const x = queue.upload(std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8});
    auto sums = alloc<float>(queue, 8);
    queue.launch(over(2), ThroughPointers{0.5f}, 8, Scale{'x', 10}, x.data(), x.data(), sums.data());
    CHECK(queue.download(sums) == std::vector<float>{11.5, 22.5, 33.5, 44.5, 55.5, 66.5, 77.5, 88.5});
}

TEST_CASE("a __restrict__ pointer on the host is passed as a plain one") {
    float const* __restrict__ const restricted = nullptr;
    float const* const plain = nullptr;
    using WithRestricted = decltype(Task{over(1), ThroughPointers{}, restricted});
    using WithPlain = decltype(Task{over(1), ThroughPointers{}, plain});
    CHECK(std::is_same_v<WithRestricted, WithPlain>);
}

} // namespace suri::test::pack_test
