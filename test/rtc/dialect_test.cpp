// One text in the portable dialect, on the suite's device and on OpenCL. A compile takes seconds, so kernels are few.

#include "support/device.hpp"

#include <suri/rtc.hpp>

#if !defined(SURI_DETAIL_GPU_COMPILER)
#include <suri/opencl.hpp>
#endif

#include <cmath>
#include <numeric>

namespace suri::test::dialect {

constexpr char const* source = R"(
/* SURI_KERNEL void inComment(void); */
SURI_KERNEL void index(SURI_GLOBAL long* restrict out, int count) {
    long const i = (suriGlobalId(2) * suriGlobalSize(1) + suriGlobalId(1)) * suriGlobalSize(0) + suriGlobalId(0);
    if (i >= count)
        return;
    for (int axis = 0; axis < 3; ++axis)
        out[3 * i + axis] = ((suriBlockCount(axis) * 100 + suriBlockId(axis)) * 10000 + suriBlockSize(axis)) * 10000 +
                            suriThreadId(axis);
}

typedef float Real;
typedef struct { char flag; Real scale; long offset; } Map;
#define DECLARE(name) SURI_SHARED int name

SURI_FN Real mirrored(SURI_SHARED Real const* values) {
    return values[N - 1 - suriThreadId(0)];
}

SURI_KERNEL void mirror(Map map, SURI_GLOBAL Real const* in, SURI_GLOBAL Real* out, SURI_GLOBAL uint* counts,
                        SURI_GLOBAL float* sum, Real bias) {
    SURI_SHARED Real tile[N], copy[N * 1];
#if N < 0
    SURI_SHARED char tile[1 << 20];
#endif
    DECLARE(odd);
    SURI_SHARED Real* own = copy + suriThreadId(0);
    if (suriThreadId(0) == 0)
        odd = 0;
    tile[suriThreadId(0)] = in[suriGlobalId(0)];
    suriBarrier();
    *own = mirrored(tile);
    suriAtomicAdd(&odd, (int)*own % 2);
    suriAtomicAdd(sum, sqrt(*own * *own));
    suriBarrier();
    out[suriGlobalId(0)] = fma(*own, map.scale, (Real)map.offset) + max(bias, 0.0f);
    if (suriThreadId(0) == 0)
        suriAtomicAdd(counts, (uint)odd);
}

SURI_KERNEL void idle(void) {}
)";

constexpr int tileSize = 96;

struct Map {
    char flag;
    float scale;
    long offset;
};

template <class Place>
auto programFor(Place const& place) {
    return Program{place, source, {.name = "dialect.c", .defines = {{"N", std::to_string(tileSize)}}}};
}

template <class TApi>
auto compileMirror(Program<TApi> const& program) {
    return compile<Map, View<float const>, View<float>, View<unsigned>, float*, float>(program, "mirror");
}

/// What `index` writes for a launch, from a serial loop.
template <int N>
std::vector<long> expectedIds(WorkDiv<N> const& workDiv) {
    Vec<3> const blocks = detail::reshape<3>(workDiv.blocks);
    Vec<3> const threads = detail::reshape<3>(workDiv.threads);
    std::vector<long> ids;
    for (Index i = 0; i < (blocks * threads).product(); ++i) {
        Index rest = i;
        for (int axis = 2; axis >= 0; --axis) {
            Index const global = rest % (blocks[axis] * threads[axis]);
            rest /= blocks[axis] * threads[axis];
            ids.push_back(((blocks[axis] * 100 + global / threads[axis]) * 10000 + threads[axis]) * 10000 +
                          global % threads[axis]);
        }
    }
    return ids;
}

template <class TApi>
void checkIds(Device<TApi> const& device) {
    Queue const queue{device};
    auto const kernel = compile<View<long>, int>(programFor(device), "index");
    auto const run = [&queue, &kernel](auto const& division, int count) {
        auto ids = queue.upload(std::vector<long>(3 * static_cast<std::size_t>(count), -1));
        queue.launch(division, kernel, ids, count);
        return queue.download(ids);
    };
    WorkDiv const box{Vec{2, 3, 4}, Vec{3, 2, 5}};
    CHECK(run(box, 720) == expectedIds(box));
    CHECK(run(WorkDiv{2, 3}, 6) == expectedIds(WorkDiv{2, 3}));
    CHECK(run(WorkDiv{2, 3}, 0).empty());
    // The kernel has no loop, so `over` must give a thread for each item.
    CHECK(std::ranges::count(run(over(100'003), 100'003), -1) == 0);
    for (Vec<2> const extent : {Vec{70'000, 2}, Vec{300'000, 64}}) {
        auto const planned = plan(device, over(extent), kernel, View<long>{}, 0);
        CHECK_FALSE(planned.problem);
        CHECK(planned.itemsPerThread == Vec{1, 1});
    }
    CHECK(mentions(errorOf([&run] { run(over(Vec{1 << 30, 2}), 1); }), "too large for a thread for each item"));
    CHECK(errorOf([&run] { run(WorkDiv{1, 1 << 20}, 1); }).kind() == ErrorKind::invalidWorkDiv);
}

template <class TApi>
void checkSharedMemory(Device<TApi> const& device) {
    constexpr int blocks = 20;
    constexpr int count = blocks * tileSize;
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 0.0f);
    std::vector<float> expected(count);
    for (int i = 0; i < count; ++i)
        expected[i] = values[i - i % tileSize + tileSize - 1 - i % tileSize] * 2 + 7 + 0.5f;

    Queue const queue{device};
    auto const in = queue.upload(values);
    auto out = alloc<float>(queue, count);
    auto odd = queue.upload(std::vector{0U});
    auto sum = queue.upload(std::vector{0.0f});
    Task const task{
        WorkDiv{blocks, tileSize}, compileMirror(programFor(device)), Map{'x', 2, 7}, in, out, odd, sum, 0.5f};
    queue.launch(task);
    CHECK(queue.download(out) == expected);
    CHECK(queue.download(odd)[0] == count / 2);
    CHECK(queue.download(sum)[0] == float{count} * (count - 1) / 2);
    CHECK(plan(device, task).attributes.staticSharedBytes <= 1024);
}

template <class TApi>
void checkRefusals(Device<TApi> const& device) {
    auto const program = programFor(device);
    for (char const* name : {"absent", "mirrored", "inComment"})
        CHECK(mentions(errorOf([&program, name] { compile<>(program, name); }),
                       "the program has no kernel of that name. It has index, mirror, idle."));
    Error const mismatch = errorOf([&program] { compile<View<long>, long>(program, "index"); });
    CHECK(mismatch.kind() == ErrorKind::invalidArgument);
    CHECK(mentions(mismatch, "argument 2 is an integer of 8 bytes, and the kernel takes an integer of 4 bytes."));

    Program const broken{
        device, "SURI_KERNEL void f(void) {\r\n SURI_SHARED int\r\n a;\r\n a = b;\r\n}", {.name = "f.c"}};
    Error const error = errorOf([&broken] { compile<>(broken, "f"); });
    CHECK(error.kind() == ErrorKind::compile);
    CHECK((mentions(error, "f.c:4:") || mentions(error, "f.c(4)")));
}

TEST_CASE("a dialect kernel's ids and sizes count axis 0 fastest", "[dialect]") {
    checkIds(testDevice());
}

TEST_CASE("a dialect kernel has shared memory, a barrier, atomics, structs and maths", "[dialect]") {
    checkSharedMemory(testDevice());
    if constexpr (!onGpu) {
        checkSharedMemory(simulate("gfx90a"));
        CHECK(plan(simulate("sm_90"), WorkDiv{1, 1}, compileMirror(programFor(simulate("sm_90"))), Map{},
                   View<float const>{}, View<float>{}, View<unsigned>{}, nullptr, 0.0f)
                  .attributes.staticSharedBytes == (2 * tileSize + 1) * 4);
    }
}

template <class TApi>
void checkMathEdges(Device<TApi> const& device) {
    Program const program{device, SURI_SOURCE(SURI_KERNEL void edges(int i, float x, SURI_GLOBAL int* out) {
                              out[0] = abs(i) - 5 < 0;
                              out[1] = min(x, 1.0f) != min(x, 1.0f) && max(x, 1.0f) != max(x, 1.0f);
                              out[2] = min(1.0f, x) == 1.0f && max(1.0f, x) == 1.0f;
                              out[3] = clamp(x, 0.0f, 1.0f) != clamp(x, 0.0f, 1.0f);
                              out[4] = clamp(i, -2, 2) == -2 && abs(-1.5f) == 1.5f;
                          })};
    Queue const queue{device};
    auto out = alloc<int>(queue, 5);
    queue.launch(WorkDiv{1, 1}, compile<int, float, int*>(program, "edges"), -3, std::nanf(""), out);
    CHECK(queue.download(out) == std::vector{1, 1, 1, 1, 1});
}

TEST_CASE("the dialect's abs is signed, and its min, max and clamp give the first of two unordered values",
          "[dialect]") {
    checkMathEdges(testDevice());
}

TEST_CASE("a dialect program's unknown kernels, wrong arguments and errors are named", "[dialect]") {
    checkRefusals(testDevice());
}

#if !defined(SURI_DETAIL_GPU_COMPILER)

/// The symbol that a device would be asked for, which is also what profilers show.
inline std::string entryOfMirror(char const* name) {
    return detail::entrySymbol(detail::ElfFile{compileMirror(programFor(target(name))).code()});
}

TEST_CASE("the dialect compiles with NVRTC", "[nvrtc]") {
    CHECK(entryOfMirror("sm_90").starts_with("_ZN11suri_kernel6mirror"));
}

TEST_CASE("the dialect compiles with hipRTC", "[hiprtc]") {
    for (char const* name : {"gfx90a", "gfx1030"})
        CHECK(entryOfMirror(name).starts_with("_ZN11suri_kernel6mirror"));
}

TEST_CASE("the dialect compiles with hipRTC 6", "[hiprtc6]") {
    for (char const* name : {"gfx942", "gfx1100"})
        CHECK(entryOfMirror(name).starts_with("_ZN11suri_kernel6mirror"));
}

TEST_CASE("the same dialect text runs on OpenCL", "[opencl]") {
    checkIds(Device<OpenCl>{});
    checkSharedMemory(Device<OpenCl>{});
    checkRefusals(Device<OpenCl>{});
    checkMathEdges(Device<OpenCl>{});
}

TEST_CASE("OpenCL checks each argument's kind and size, through typedefs and structs", "[opencl]") {
    auto const program = programFor(Device<OpenCl>{});
    auto const refusal = [&program]<class First, class Second, class Last>(First, Second, Last) {
        return errorOf([&program] { compile<First, Second, Second, unsigned*, void*, Last>(program, "mirror"); });
    };
    View<float> const floats;
    CHECK(mentions(refusal(Vec<3>{}, floats, 0.0f), "1 is a struct of 24 bytes, and the kernel takes a struct of 16"));
    CHECK(mentions(refusal(Map{}, floats, 0), "6 is an integer of 4 bytes, and the kernel takes a real of 4"));
    CHECK(mentions(refusal(Map{}, View<double>{}, 0.0f), "2 is a pointer to 8-byte reals"));
    CHECK(mentions(refusal(Map{}, View<float const>{}, 0.0f), "3 is a pointer to const 4-byte reals"));
    CHECK(mentions(refusal(Map{}, 0L, 0.0f), "2 is an integer of 8 bytes, and the kernel takes a pointer"));
    CHECK(mentions(errorOf([&program] { compile<long*>(program, "index"); }), "it takes 2 arguments"));
}

TEST_CASE("OpenCL runs a kernel that has no parameter, over any extent", "[opencl]") {
    Device<OpenCl> const device;
    Queue const queue{device};
    auto const idle = compile<>(programFor(device), "idle");
    queue.launch(over(Vec{3, 1000, 5}), idle);
    CHECK_NOTHROW(queue.wait());
    Plan<2> const huge = plan(device, over(Vec{Index{1} << 20, Index{1} << 40}).perThread(1), idle);
    CHECK_FALSE(huge.problem);
    CHECK(huge.workDiv.threads.product() > 1);
    CHECK_FALSE(huge.hasOccupancy);
}

TEST_CASE("OpenCL's own vectors keep their min, max, clamp and abs", "[opencl]") {
    Program const program{Device<OpenCl>{}, "SURI_KERNEL void k(SURI_GLOBAL uint4* p, int max) {"
                                            " *p = abs(clamp(min((int4)(max), 1), -1, 1)); }"};
    CHECK_NOTHROW(compile<void*, int>(program, "k"));
}

TEST_CASE("OpenCL refuses C++ source", "[opencl]") {
    Program const program{Device<OpenCl>{}, "struct Kernel { SURI_FN void operator()(auto const&) const {} };"};
    CHECK(mentions(errorOf([&program] { compile<>(program, "Kernel"); }), "only the portable dialect"));
}

#endif

} // namespace suri::test::dialect
