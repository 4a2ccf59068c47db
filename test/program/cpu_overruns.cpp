// What AddressSanitizer says of kernels on the CPU. The argument names the array that is overrun by one element.

// case: an overrun of static shared memory is reported
// on: asan
// args: static
// exit: non-zero
// output: AddressSanitizer: heap-buffer-overflow
// output: #0 .*put.*cpu_overruns.cpp:[0-9]+
// output: 0 bytes (to the right of|after) 20-byte region

// case: an overrun of one dynamic array towards the next is reported
// on: asan
// args: first
// exit: non-zero
// output: #0 .*put.*cpu_overruns.cpp:[0-9]+
// output: 0 bytes (to the right of|after) 64-byte region

// case: an overrun of the last dynamic array is reported
// on: asan
// env: SURI_DEVICE=cpu:gfx942
// args: second
// exit: non-zero
// output: #0 .*put.*cpu_overruns.cpp:[0-9]+
// output: 0 bytes (to the right of|after) 28-byte region

// case: an overrun of a thread's own array is reported after a barrier
// on: asan
// args: local
// exit: non-zero
// output: AddressSanitizer: stack-buffer-overflow
// output: #0 .*put.*cpu_overruns.cpp:[0-9]+

// case: kernels within their arrays are silent, after failed launches too
// on: asan
// args: none
// not-output: Sanitizer|WARNING

// case: the sanitizer's stacks for returned frames are given back
// on: asan
// env: ASAN_OPTIONS=detect_stack_use_after_return=1 SURI_THREADS=1
// args: repeat
// not-output: Sanitizer|WARNING

#include <suri/suri.hpp>

#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <string_view>

namespace {

using suri::Index;
using Queue = suri::Queue<suri::Cpu>;

enum class Mistake { none, inStatic, inFirst, inSecond, inLocal, diverges, asserts, throws };

[[gnu::noinline]] void put(int* array, Index index) {
    array[index] = 1;
}

struct WriteLast {
    struct Shared {
        int values[5];
    };

    static auto dynamicShared(suri::Vec<1>, Index firstSize, Mistake) { return suri::arrays<int, int>(firstSize, 7); }

    void operator()(auto const& acc, Index, Mistake mistake) const {
        auto const last = [mistake](Index size, Mistake overrun) { return mistake == overrun ? size : size - 1; };
        auto [first, second] = acc.dynamicShared();
        int local[3] = {};
        acc.block.sync();
        if (acc.block.rank() == 9) {
            put(acc.shared().values, last(5, Mistake::inStatic));
            put(first.data(), last(first.size(), Mistake::inFirst));
            put(second.data(), last(second.size(), Mistake::inSecond));
            put(local, last(3, Mistake::inLocal));
            SURI_ASSERT(mistake != Mistake::asserts);
            if (mistake == Mistake::throws)
                throw std::runtime_error{"thrown"};
            if (mistake == Mistake::diverges)
                return;
        }
        acc.block.sync();
    }
};

bool succeeds(Queue const& queue, Index firstSize, Mistake mistake) try {
    queue.launch(suri::WorkDiv{4, 64}, WriteLast{}, firstSize, mistake);
    queue.wait();
    return true;
} catch (suri::Error const&) {
    return false;
}

Index mappedPages() {
    Index pages = 0;
    std::ifstream{"/proc/self/statm"} >> pages;
    return pages;
}

void run(Queue const& queue, std::string_view name) {
    // Larger arrays come first, so that memory which was kept for another launch would hide the overrun.
    for (Mistake const mistake : {Mistake::diverges, Mistake::asserts, Mistake::throws})
        SURI_ASSERT(!succeeds(queue, 1000, mistake));
    SURI_ASSERT(succeeds(queue, 1000, Mistake::none));

    if (name == "repeat") {
        Index const before = mappedPages();
        for (int launch = 0; launch < 20; ++launch)
            SURI_ASSERT(succeeds(queue, 16, Mistake::none));
        SURI_ASSERT((mappedPages() - before) * sysconf(_SC_PAGESIZE) < 100 << 20);
    }
    Mistake const mistake = name == "static"   ? Mistake::inStatic
                            : name == "first"  ? Mistake::inFirst
                            : name == "second" ? Mistake::inSecond
                            : name == "local"  ? Mistake::inLocal
                                               : Mistake::none;
    SURI_ASSERT(succeeds(queue, 16, mistake));
}

} // namespace

int main(int argc, char** argv) try {
    suri::dispatch<suri::Cpu>([&](auto device) { run(Queue{device}, argc > 1 ? argv[1] : ""); });
} catch (std::exception const& error) {
    std::puts(error.what());
    return 1;
}
