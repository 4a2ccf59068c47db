// What ThreadSanitizer says of work in the queues of a simulated GPU. A second argument adds the missing wait.

// case: a missing event between two queues is reported
// on: tsan
// args: queues
// exit: non-zero
// output: ThreadSanitizer: data race
// output: #0 .*Write.*queue_races.cpp:[0-9]+
// output: #0 .*Read.*queue_races.cpp:[0-9]+

// case: an event between two queues is enough
// on: tsan
// args: queues mended
// output: ^sum 1000$

// case: a pinned buffer that is read before its copy is waited for is reported
// on: tsan
// args: pinned
// exit: non-zero
// output: ThreadSanitizer: data race
// output: #[0-9] .*sumOf.*queue_races.cpp:[0-9]+

// case: a wait for the copy's event is enough
// on: tsan
// args: pinned mended
// output: ^sum 1000$

// case: two queues may work on two halves of one buffer
// on: tsan
// args: halves
// output: ^sum 1000$

#include <suri/suri.hpp>

#include <cstdio>
#include <string_view>

namespace {

constexpr int size = 1000;

struct Write {
    void operator()(auto const& acc, suri::View<int> values) const {
        for (auto i : acc.grid.each(values.size()))
            values[i] = 1;
    }
};

struct Read {
    void operator()(auto const& acc, suri::View<int const> from, suri::View<int> to) const {
        for (auto i : acc.grid.each(to.size()))
            to[i] = from[i];
    }
};

[[gnu::noinline]] int sumOf(suri::View<int const> values) {
    int sum = 0;
    for (int const value : values)
        sum += value;
    return sum;
}

int run(std::string_view name, bool mended) {
    suri::Queue const first{suri::simulate("sm_90")};
    suri::Queue const second{first.device()};
    auto values = suri::alloc<int>(first, size);
    auto pinned = suri::allocPinned<int>(first, size);
    if (name == "queues") {
        first.launch(suri::over(size), Write{}, values);
        if (mended)
            second.waitFor(first.record());
        second.launch(suri::over(size), Read{}, values, pinned);
        second.wait();
    } else if (name == "pinned") {
        first.launch(suri::over(size), Write{}, values);
        first.copy(values, pinned);
        if (mended)
            first.record().wait();
    } else {
        first.launch(suri::over(size / 2), Write{}, pinned.subview(0, size / 2));
        second.launch(suri::over(size / 2), Write{}, pinned.subview(size / 2, size / 2));
        first.wait();
        second.wait();
    }
    return sumOf(pinned.view());
}

} // namespace

int main(int argc, char** argv) try {
    std::printf("sum %d\n", run(argc > 1 ? argv[1] : "", argc > 2));
} catch (std::exception const& error) {
    std::puts(error.what());
    return 1;
}
