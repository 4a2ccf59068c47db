// Code that was built for sm_80 has neither the wait for the kernel ahead nor a cluster's barrier, on any GPU.

// case: code for an older architecture
// on: cuda
// args: chain
// output: ^cluster 0, least 200, most 200$

#include "support/cases.hpp"

#include <suri/cooperative.hpp>
#include <suri/suri.hpp>

#include <algorithm>
#include <cstdio>

struct Reverse {
    SURI_FN void operator()(auto const& acc, suri::View<int const> in, suri::View<int> out) const {
        for (auto i : acc.grid.each(out.size()))
            out[i] = in[out.size() - 1 - i] + 1;
    }
};

struct ReverseTwice {
    static constexpr bool cooperative = true;

    SURI_FN void operator()(auto const& acc, suri::View<int> even, suri::View<int> odd) const {
        Reverse{}(acc, even, odd);
        acc.grid.sync();
        Reverse{}(acc, odd, even);
    }
};

void chain() {
    suri::Queue const queue{suri::Device<suri::Cuda>{}};
    auto even = queue.upload(std::vector<int>(100'000));
    auto odd = queue.upload(std::vector<int>(100'000));
    suri::Task const both{suri::WorkDiv{4, 256}, ReverseTwice{}, even, odd};
    for (int round = 0; round < 50; ++round) {
        queue.launch(suri::over(odd.size()), Reverse{}, even, odd);
        queue.launch(suri::over(odd.size()), Reverse{}, odd, even);
        queue.launch(both);
    }
    auto const [least, most] = std::ranges::minmax(queue.download(even));
    std::printf("cluster %d, least %d, most %d\n", suri::plan(queue.device(), both).oneCluster ? 1 : 0, least, most);
}

int main(int argc, char** argv) {
    return suri::test::runCase(argc, argv, {{"chain", chain}});
}
