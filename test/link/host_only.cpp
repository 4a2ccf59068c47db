#include "add.hpp"

#include <suri/algorithm.hpp>

#if defined(SURI_DETAIL_GPU_COMPILER)
#error This file is for the host compiler.
#endif

std::vector<int> fortyPlusTwoFromHostFile(Adder* adder) {
    suri::Queue const queue{suri::Device<Api>{}};
    auto values = suri::alloc<int>(queue, 100);
    queue.fill(values, 40);
    adder(queue, values, 2);
    return queue.download(values);
}

std::vector<int> fortyPlusTwoOnCpu() {
    suri::Queue const queue{suri::Device<suri::Cpu>{}};
    auto values = queue.upload(std::vector<int>(100, 40));
    queue.launch(suri::WorkDiv{2, 32}, Add{}, values, 2);
    return queue.download(values);
}

suri::AnyQueue defaultQueueOfHostFile() {
    return {};
}

void addInHostFile(suri::AnyQueue const& queue, suri::AnyBuffer<int>& values, int amount) {
    queue.launch(suri::WorkDiv{2, 32}, Add{}, values, amount);
}

void scanInHostFile(suri::AnyQueue const& queue, suri::AnyBuffer<int>& values) {
    suri::inclusiveScan(queue, values, values);
}
