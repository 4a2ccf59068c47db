#include "rtc/sources.hpp"

#include <suri/half.hpp>
#include <suri/report.hpp>

#include <atomic>
#include <fstream>
#include <numeric>
#include <thread>

namespace suri::test::kernel_test {

using Numbers = std::vector<Index>;

auto scaleKernel(Device<Api> const& device = testDevice()) {
    return compile<float, View<Index>>(Program{device, sources::scale, sources::scaleOptions()}, "Scale<4>{5}");
}

auto totalKernel() {
    return compile<View<int const>, double*>(Program{testDevice(), sources::total}, "Total");
}

/// What `scaleKernel` makes of `value`, for a = 2.
constexpr Index scaled(Index value, int rank = 1) {
    return 2 * value * 4 + 42 + 5 + Index{sizeof "-o \"$(x)'"} + 1000 * rank;
}

bool isListed() {
    return std::ranges::any_of(kernelTable(testDevice()), [](KernelRow const& row) {
        return row.name == "scaleByFour" && row.parameters.starts_with("float, suri::View<long") &&
               row.module == R"x(scaling (N=40 + 2, T=std::int64_t, TEXT="-o \"$(x)'"))x";
    });
}

TEST_CASE("a run-time kernel sees its template arguments, members and defines, and outlives its program") {
    Queue const queue{testDevice()};
    auto y = queue.upload(Numbers{1, 2, 3});
    queue.launch(over(y.size()), scaleKernel(), 2, y);
    CHECK(queue.download(y) == Numbers{scaled(1), scaled(2), scaled(3)});
}

TEST_CASE("a run-time kernel that does not loop gets a thread for each item, in whole warps", "[slow]") {
    Queue const queue{testDevice()};
    Program const program{queue.device(), R"(
        struct Count {
            SURI_FN void operator()(auto const& acc, int items, suri::View<int> total) const {
                int sum = acc.grid.rank() < items ? 1 : 0;
                for (int distance = acc.warp.width() / 2; distance > 0; distance /= 2)
                    sum += acc.warp.shuffleDown(sum, distance);
                if (acc.warp.rank() == 0)
                    suri::atomicAdd(total[0], sum);
            }
        };)"};
    auto const kernel = compile<int, View<int>>(program, "Count");
    int const items = onGpu ? 40'000'001 : 100'001;
    auto total = queue.upload(std::vector{0});
    queue.launch(over(items), kernel, items, total);
    CHECK(queue.download(total)[0] == items);
    CHECK(mentions(errorOf([&] { queue.launch(over(1), kernel, 2.5, total); }), "argument 1 is 2.5"));
}

TEST_CASE("a run-time kernel has boxes, strided views, sub-warps, Complex and a group's algorithms", "[slow]") {
    Queue const queue{testDevice()};
    Program const program{queue.device(), R"(
        #include <suri/algorithm.hpp>
        #include <suri/complex.hpp>

        struct SortedNorms {
            static constexpr suri::Vec block{32};

            SURI_FN void operator()(auto const& acc, suri::StridedView<int const, 2> columns, suri::View<int> norms,
                                    suri::View<int> spare) const {
                auto const lanes = suri::subwarp<2>(acc);
                for (auto i : acc.block.each(suri::Box{0, norms.size()}, lanes)) {
                    auto const part = static_cast<float>(suri::slice<0>(columns, i)[lanes.rank()]);
                    auto const sum = lanes.reduce(lanes.rank() == 0 ? suri::Complex{part, 0.0F} : suri::Complex{0.0F, part});
                    if (lanes.rank() == 0)
                        norms[i] = static_cast<int>(suri::norm(sum));
                }
                suri::sort(acc.block, norms, spare);
            }
        };)"};
    auto const kernel = compile<StridedView<int const, 2>, View<int>, View<int>>(program, "SortedNorms");
    auto const parts = queue.upload(std::vector{3, 1, 0, 4, 1, 2});
    auto norms = alloc<int>(queue, 3);
    queue.launch(WorkDiv{1, 32}, kernel, transposed(View{parts.data(), Vec{2, 3}}), norms, alloc<int>(queue, 3));
    CHECK(queue.download(norms) == std::vector{2, 4, 25});
}

TEST_CASE("a run-time kernel has 16-bit floats and matrix tiles", "[slow]") {
    Queue const queue{testDevice()};
    Program const program{queue.device(), R"(
        #include <suri/matrix.hpp>

        struct Square {
            static constexpr suri::Vec block{64};

            struct Shared {
                suri::PaddedMatrix<suri::Half, 16, 16> staged;
            };

            SURI_FN void operator()(auto const& acc, suri::View<suri::Half, 2> matrix, suri::Half added) const {
                auto const staged = acc.shared().staged.view();
                auto copies = suri::copyPipeline(acc.block);
                copies.start(matrix, staged);
                copies.wait();
                auto tile = suri::accumulator<float, 16, 16>(acc.warp);
                tile.multiplyAdd(staged, staged);
                tile.forEach([added](suri::Vec<2>, float& value) {
                    value += suri::sqrt(added) + std::numeric_limits<suri::Half>::round_error();
                });
                if (acc.block.rank() < acc.warp.width())
                    tile.store(matrix);
            }
        };)"};
    auto matrix = queue.upload(std::vector<Half>{1, 2, 3, 4}, Vec{2, 2});
    queue.launch(WorkDiv{1, 64}, compile<View<Half, 2>, Half>(program, "Square"), matrix, Half{0.25F});
    CHECK(queue.download(matrix) == std::vector<Half>{8, 11, 16, 23});
}

TEST_CASE("a run-time kernel without a fixed block takes the rank of each launch", "[slow]") {
    Queue const queue{testDevice()};
    auto const kernel = scaleKernel();
    auto y = queue.upload(Numbers{1});
    queue.launch(WorkDiv{Vec{1, 2}, Vec{2, 2}}, kernel, 2.0F, y);
    queue.launch(WorkDiv{1, 2}, kernel, 2.0F, y);
    CHECK(queue.download(y) == Numbers{scaled(scaled(1, 2))});
}

TEST_CASE("a kernel that compiles for one rank alone runs at that rank, with a struct for an argument", "[slow]") {
    Queue const queue{testDevice()};
    auto const kernel = compile<Step, View<long, 2>>(Program{queue.device(), sources::places}, "Places");
    auto out = alloc<long>(queue, Vec{2, 3});
    queue.launch(WorkDiv{Vec{2, 1}, Vec{1, 3}}, kernel, Step{10, 1}, out);
    CHECK(queue.download(out) == Numbers{0, 1, 2, 10, 11, 12});
}

TEST_CASE("a run-time kernel has the plan and the result of the same text compiled ahead of time") {
    Queue const queue{testDevice()};
    std::vector<int> host(1000);
    std::iota(host.begin(), host.end(), -499);
    auto const values = queue.upload(host);
    auto results = queue.upload(std::vector{0.0, 0.0});
    auto const kernel = totalKernel().withShared(3, 64);

    auto const own = plan(queue.device(), over(Vec{8, 16}), kernel, values, results);
    auto const ahead = plan(queue.device(), over(Vec{8, 16}), sources::Total{}, values, results.data());
    CHECK(own.workDiv == ahead.workDiv);
    CHECK(own.dynamicSharedBytes == 44'000 + 8 + 64 * 8);
    CHECK(own.dynamicSharedBytes == ahead.dynamicSharedBytes);
    CHECK(own.attributes.staticSharedBytes == ahead.attributes.staticSharedBytes);
    CHECK(own.maxActiveBlocks == ahead.maxActiveBlocks);
    CHECK(plan(queue.device(), over(1000), kernel, values, results).workDiv.threads == 64);

    queue.launch(over(values.size()), kernel, values, results);
    CHECK(queue.download(results) == std::vector{500.0 * 500, 64.0 + 3});
}

TEST_CASE("a run-time kernel's launch is refused as any other, and the queue still works") {
    Queue const queue{testDevice()};
    auto const values = queue.upload(std::vector{7});
    auto results = queue.upload(std::vector{0.0, 0.0});
    auto const bare = totalKernel();
    auto const kernel = bare.withShared(3, 64);
    auto const refusal = [&](auto const& division, auto const& tried) {
        Error error = errorOf([&] { queue.launch(division, tried, values, results); });
        CHECK(mentions(plan(queue.device(), division, tried, values, results).problem.value(), error.what()));
        return error;
    };

    CHECK(mentions(refusal(WorkDiv{Vec{1, 1}, Vec{8, 8}}, kernel), "fixes its block at 4 x 16"));
    CHECK(mentions(refusal(WorkDiv{1, 64}, kernel), "the WorkDiv has rank 1"));
    CHECK(refusal(WorkDiv{Vec{1, 100'000}, Vec{4, 16}}, kernel).kind() == ErrorKind::cooperativeLaunch);
    CHECK(mentions(refusal(over(1), bare), "withShared(...), with 2 counts"));
    CHECK(refusal(over(1), bare.withShared(3, 1 << 24)).kind() == ErrorKind::sharedMemory);
    CHECK(mentions(refusal(over(1), bare.withShared(-1, 64)), "negative"));
    CHECK(mentions(errorOf([&] { static_cast<void>(bare.withShared(3)); }), "Total has 2, not 1"));

    queue.launch(over(0), kernel, values, results);
    CHECK(queue.download(results) == std::vector{0.0, 0.0});
    queue.launch(over(1), kernel, values, results);
    CHECK(queue.download(results)[0] == 7);
}

TEST_CASE("a task and a graph keep a run-time kernel, which leaves the kernel table with the last of them") {
    Queue const queue{testDevice()};
    auto y = queue.upload(Numbers{1});
    {
        auto const graph = queue.capture([&] { queue.launch(over(1), scaleKernel(), 2.0F, y); });
        queue.wait();
        CHECK(isListed());
        queue.launch(graph);
        queue.launch(graph);
    }
    {
        Task const task{over(1), scaleKernel(), 2.0F, y};
        CHECK_FALSE(plan(queue.device(), task).problem);
        queue.launch(task);
    }
    CHECK(queue.download(y) == Numbers{scaled(scaled(scaled(1)))});
    // The first wait lets the graph go, whose kernel then marks the end of its own work.
    queue.wait();
    queue.wait();
    CHECK_FALSE(isListed());
}

TEST_CASE("host threads compile and launch the kernel of one program at once, and get the same code") {
    Queue const queue{testDevice()};
    scaleKernel(); // Fills the cache.
    Program const program{queue.device(), sources::scale, sources::scaleOptions()};
    Numbers results(4);
    std::vector<void const*> codes(results.size());
    {
        std::vector<std::jthread> threads;
        threads.reserve(results.size());
        for (std::size_t i = 0; i < results.size(); ++i)
            threads.emplace_back([&, i] {
                auto const kernel = compile<float, View<Index>>(program, "Scale<4>{5}");
                auto y = queue.upload(Numbers{static_cast<Index>(i)});
                queue.launch(over(1), kernel, 2.0F, y);
                results[i] = queue.download(y)[0];
                codes[i] = kernel.code().data();
            });
    }
    CHECK(results == Numbers{scaled(0), scaled(1), scaled(2), scaled(3)});
    CHECK(codes == std::vector(codes.size(), codes[0]));
}

TEST_CASE("a define, a name or a source that cannot be one is refused before any compiler runs") {
    auto const device = testDevice();
    for (Define const& define : std::vector<Define>{{"", "1"},
                                                    {"-DN", "1"},
                                                    {"1N", "1"},
                                                    {"N=1", ""},
                                                    {"F(x", "x"},
                                                    {"N", "1\n#error"},
                                                    {"N", "1 \\ "},
                                                    {"N", "1 /* one"}})
        CHECK(errorOf([&] { Program{device, "", {.defines = {define}}}; }).kind() == ErrorKind::invalidArgument);
    CHECK(mentions(errorOf([&] { Program{device, std::string_view{"a\0b\0", 4}}; }), "UTF-8"));
    CHECK(mentions(errorOf([&] { compile<>(Program{device, ""}, " "); }), "needs the name of a kernel"));
}

#if defined(SURI_DETAIL_GPU_COMPILER)

TEST_CASE("a run-time kernel may be dropped while its work waits in the queue") {
    Queue const queue{testDevice()};
    auto y = queue.upload(Numbers{1});
    std::atomic<bool> open{false};
    {
        auto const kernel = scaleKernel();
        queue.call([&open] { open.wait(false); });
        queue.launch(over(1), kernel, 2.0F, y);
    }
    open = true;
    open.notify_all();
    CHECK(queue.download(y) == Numbers{scaled(1)});
}

#else

TEST_CASE("a run-time kernel's fault on the CPU names the kernel and the user's line") {
    Queue const queue{testDevice()};
    auto y = queue.upload(Numbers{1});
    queue.launch(over(1), scaleKernel(), -1.0F, y);
    Error const error = errorOf([&] { queue.wait(); });
    CHECK(error.kind() == ErrorKind::kernelFault);
    CHECK(mentions(error, "scaleByFour faulted"));
    CHECK(mentions(error, "(scaling:8)"));
}

TEST_CASE("a run-time kernel is refused on another device than its program's") {
    Queue const queue{testDevice()};
    auto const kernel = scaleKernel(simulate("gfx1030"));
    CHECK(mentions(errorOf([&] { queue.launch(over(1), kernel, 2.0F, View<Index>{}); }), "Make a Program for each"));
}

TEST_CASE("programs that are made, run and dropped leave no library and no stack mapped", "[slow]") {
    Queue const queue{testDevice()};
    auto const values = queue.upload(std::vector{7});
    auto results = queue.upload(std::vector{0.0, 0.0});
    auto const mappingsAfter = [&](int programs) {
        for (int i = 0; i < programs; ++i)
            queue.launch(over(1), totalKernel().withShared(3, 64), values, results);
        queue.wait();
        std::ifstream maps{"/proc/self/maps"};
        return std::count(std::istreambuf_iterator<char>{maps}, {}, '\n');
    };
    auto const before = mappingsAfter(2);
    CHECK(mappingsAfter(30) < before + 30);
}

#endif

} // namespace suri::test::kernel_test
