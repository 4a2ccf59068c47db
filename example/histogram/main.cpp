// Dynamic shared memory and atomics: each block counts its keys on the chip, then adds its counts to the totals.

#include <suri/suri.hpp>

#include <cstddef>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <vector>

/// Adds to `totals[k]` the number of keys equal to `k`. Every key must be an index of `totals`.
struct Histogram {
    static constexpr suri::Vec block{256};

    // This gives both the size of the launch's shared memory and the typed views in the kernel.
    static auto dynamicShared(suri::Vec<1> /*block*/, suri::View<int const> /*keys*/, suri::View<int> totals) {
        return suri::arrays<int>(totals.size());
    }

    SURI_FN void operator()(auto const& acc, suri::View<int const> keys, suri::View<int> totals) const {
        auto [counts] = acc.dynamicShared();
        for (auto bin : acc.block.each(counts.size()))
            counts[bin] = 0;
        acc.block.sync();

        for (auto i : acc.grid.each(keys.size()))
            suri::atomicAdd(counts[keys[i]], 1, suri::Scope::block);
        acc.block.sync();

        for (auto bin : acc.block.each(counts.size()))
            suri::atomicAdd(totals[bin], counts[bin]);
    }
};
SURI_KERNEL_NAME(histogram, Histogram);

int main() try {
    constexpr std::size_t bins = 1000;
    std::vector<int> keys(1 << 20);
    std::vector<int> expected(bins);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        std::size_t const key = i * i / 7 % bins; // squares fill the bins unevenly
        keys[i] = static_cast<int>(key);
        ++expected[key];
    }

    suri::Queue queue;
    auto deviceKeys = queue.upload(keys);
    auto totals = suri::alloc<int>(queue, bins);
    queue.fill(totals, 0);
    // Many keys a thread, so that a block counts far more keys than it has bins to clear and add.
    queue.launch(suri::over(deviceKeys.size()).perThread(64), Histogram{}, deviceKeys, totals);

    if (queue.download(totals) != expected)
        throw std::runtime_error("the histogram differs from the serial one");
    std::printf("histogram of %zu keys in %zu bins on %s: correct\n", keys.size(), bins,
                queue.device().properties().name.c_str());
} catch (std::exception const& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
