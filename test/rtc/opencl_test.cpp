// OpenCL's devices, queues, events and buffers. Its kernels are in dialect_test.cpp.

#include "support/device.hpp"

#include <suri/opencl.hpp>

#include <atomic>
#include <chrono>
#include <numeric>
#include <thread>

namespace suri::test::opencl {

using namespace std::chrono_literals;

inline std::vector<int> ascending(int count) {
    std::vector<int> values(static_cast<std::size_t>(count));
    std::iota(values.begin(), values.end(), 0);
    return values;
}

/// Keeps a queue from going on until it is opened or goes out of scope.
class Hold {
public:
    explicit Hold(Queue<OpenCl> const& queue) {
        queue.call([open = open_] { open->wait(false); });
    }

    Hold(Hold const&) = delete;
    Hold& operator=(Hold const&) = delete;
    ~Hold() { open(); }

    void open() const {
        *open_ = true;
        open_->notify_all();
    }

private:
    std::shared_ptr<std::atomic<bool>> open_ = std::make_shared<std::atomic<bool>>(false);
};

/// Makes the first device claim these kinds of shared virtual memory for a while.
class Claim {
public:
    explicit Claim(cl_device_svm_capabilities kinds) : real_{std::exchange(claimed(), kinds)} {}
    Claim(Claim const&) = delete;
    Claim& operator=(Claim const&) = delete;
    ~Claim() { claimed() = real_; }

private:
    static cl_device_svm_capabilities& claimed() { return detail::OpenClDevices::at(0).sharedVirtualMemory; }

    cl_device_svm_capabilities real_;
};

TEST_CASE("a program asks for correctly rounded division and roots if the device has them", "[opencl]") {
    Device<OpenCl> const device;
    auto const abilities = detail::OpenClDevices::at(0).value<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG);
    // Some drivers round correctly unasked, but a refusal lists the flags.
    Error const error = errorOf([&] {
        compile<float*>(Program{device,
                                "SURI_KERNEL void root(SURI_GLOBAL float* x) { *x = sqrt(*x); }",
                                {.flags = {"-no-such-flag"}}},
                        "root");
    });
    CHECK(mentions(error, "-cl-fp32-correctly-rounded-divide-sqrt") ==
          ((abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0));
}

TEST_CASE("an OpenCL device has the driver's properties, and 0 for what it does not tell", "[opencl]") {
    Device<OpenCl> const device;
    DeviceProperties const& properties = device.properties();
    cl_uint units = 0;
    cl_device_id id = detail::OpenClDevices::at(0).id;
    REQUIRE(detail::openCl().clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, nullptr) == 0);
    CHECK(properties.multiprocessors == static_cast<int>(units));
    CHECK(properties.name.find('\0') == std::string::npos);
    CHECK(properties.architecture.size() == std::string_view{"OpenCL 3.0"}.size());
    CHECK(properties.sharedBytesPerBlock >= 32768);
    CHECK(properties.maxThreadsPerBlock <= properties.maxThreadsPerAxis[2]);
    CHECK(properties.maxThreadsPerMultiprocessor == 0);
    CHECK_FALSE(properties.cooperativeLaunch);
    CHECK(platformOf(device).version.starts_with("OpenCL "));
    CHECK(errorOf([] { Device<OpenCl>{99}; }).kind() == ErrorKind::noDevice);
}

TEST_CASE("a missing or unfit OpenCL loader is named", "[opencl]") {
    CHECK(detail::OpenClLibrary{"libsuri-absent.so"}.problem ==
          "OpenCL's loader, libsuri-absent.so, is not installed.");
    CHECK(detail::OpenClLibrary{"libc.so.6"}.problem.starts_with("OpenCL's loader lacks cl"));
}

TEST_CASE("OpenCL's buffers are aligned, and are copied and filled whole and in boxes", "[opencl]") {
    Queue const queue{Device<OpenCl>{}};
    auto const whole = queue.upload(ascending(4 * 5 * 6), Vec{4, 5, 6});
    CHECK(reinterpret_cast<Index>(whole.data()) % 256 == 0);
    CHECK(queue.download(whole) == ascending(4 * 5 * 6));

    auto target = alloc<int>(queue, Vec{2, 3, 3});
    queue.fill(target, -1);
    queue.copy(whole.subview({1, 2, 3}, {2, 2, 2}), target.subview({0, 1, 1}, {2, 2, 2}));
    CHECK(queue.download(target) ==
          std::vector{-1, -1, -1, -1, 45, 46, -1, 51, 52, -1, -1, -1, -1, 75, 76, -1, 81, 82});
    CHECK(queue.download(whole.subview({3, 3, 5}, {1, 2, 1})) == std::vector{113, 119});

    CHECK_FALSE(OpenCl::zero(queue.native(), target.data(), target.size() * Index{sizeof(int)}));
    CHECK(queue.download(target) == std::vector(18, 0));
}

TEST_CASE("the host reaches OpenCL's pinned and managed buffers, or is told that it cannot", "[opencl]") {
    Queue const queue{Device<OpenCl>{}};
    if ((detail::OpenClDevices::at(0).sharedVirtualMemory & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0) {
        auto pinned = allocPinned<int>(queue, 3);
        auto managed = allocManaged<int>(queue, 3);
        std::iota(pinned.data(), pinned.data() + 3, 7);
        queue.copy(pinned, managed);
        queue.wait();
        CHECK(managed.view()[2] == 9);
    }
    Claim const coarse{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER};
    CHECK(mentions(errorOf([&queue] { allocManaged<int>(queue, 3); }), "no fine-grained shared virtual memory"));
    CHECK(alloc<int>(queue, 3).size() == 3);
}

TEST_CASE("what OpenCL cannot do is refused, and the queue still works", "[opencl]") {
    Queue const queue{Device<OpenCl>{}};
    CHECK(mentions(errorOf([&queue] { queue.capture([] {}); }), "OpenCL has no graphs"));
    Index const all = queue.device().properties().memoryBytes;
    CHECK(errorOf([&queue, all] { alloc<char>(queue, all); }).kind() == ErrorKind::outOfMemory);
    {
        Claim const none{0};
        CHECK(mentions(errorOf([&queue] { alloc<int>(queue, 1); }), "has no shared virtual memory"));
    }
    CHECK(queue.download(queue.upload(ascending(3))) == ascending(3));
}

TEST_CASE("a host function on OpenCL holds later work and events back, which time it", "[opencl]") {
    Queue const queue{Device<OpenCl>{}};
    auto const start = queue.record();
    start.wait();
    Hold const hold{queue};
    auto const stop = queue.record();
    std::this_thread::sleep_for(20ms);
    CHECK_FALSE(stop.done());
    hold.open();
    CHECK(stop.secondsSince(start) >= 0.019);
    CHECK(stop.done());
}

TEST_CASE("what a host function on OpenCL throws comes out of the next wait", "[opencl]") {
    Queue const queue{Device<OpenCl>{}};
    queue.call([kept = alloc<int>(queue, 1)] { throw Error{ErrorKind::native, "from the host"}; });
    CHECK(mentions(errorOf([&queue] { queue.wait(); }), "from the host"));
    CHECK_NOTHROW(queue.wait());
}

TEST_CASE("host functions that many threads put on one OpenCL queue run one at a time", "[opencl]") {
    Queue const queue{Device<OpenCl>{}};
    int count = 0;
    auto const countSlowly = [&count] {
        int const before = count;
        std::this_thread::yield();
        count = before + 1;
    };
    std::thread threads[4];
    for (std::thread& thread : threads)
        thread = std::thread{[&queue, &countSlowly] {
            for (int i = 0; i < 25; ++i)
                queue.call(countSlowly);
        }};
    for (std::thread& thread : threads)
        thread.join();
    queue.wait();
    CHECK(count == 100);
}

TEST_CASE("an OpenCL queue waits for an event of any device", "[opencl]") {
    Queue const first{Device<OpenCl>{}};
    for (Device<OpenCl> const& device : devices<OpenCl>()) {
        Queue const second{device};
        Hold const hold{first};
        second.waitFor(first.record());
        auto const after = second.record();
        std::this_thread::sleep_for(10ms);
        CHECK_FALSE(after.done());
        hold.open();
        after.wait();
    }
}

TEST_CASE("an OpenCL buffer that is dropped lives until its copy has run", "[opencl]") {
    Queue const queue{Device<OpenCl>{}};
    auto source = queue.upload(ascending(100'000));
    auto target = alloc<int>(queue, source.size());
    Hold const hold{queue};
    queue.copy(source, target);
    source = {};
    hold.open();
    CHECK(queue.download(target) == ascending(100'000));
}

TEST_CASE("buffers are copied between OpenCL's devices and the CPU", "[opencl]") {
    Queue const cpu{Device<Cpu>{}};
    Queue const first{Device<OpenCl>{}};
    auto source = alloc<int>(first, 100);
    first.copy(cpu.upload(ascending(100)), source);
    for (Device<OpenCl> const& device : devices<OpenCl>()) {
        Queue const queue{device};
        auto target = alloc<int>(queue, 100);
        queue.copy(source, target);
        CHECK(cpu.download(target) == ascending(100));
    }
}

TEST_CASE("a pointer into a buffer of another OpenCL device is refused", "[opencl]") {
    Queue const queue{Device<OpenCl>{}};
    auto const buffer = queue.upload(ascending(4));
    detail::OpenClDevice other = detail::OpenClDevices::at(0);
    other.index = 1;
    auto& memory = detail::OpenClMemory::get();
    detail::Problem const problem = memory.checkReach(other, buffer.data() + 3);
    REQUIRE(problem);
    CHECK(mentions(*problem, "a buffer is of opencl:0, and the queue is of opencl:1"));
    CHECK_FALSE(memory.checkReach(other, buffer.data() + 4));
    CHECK_FALSE(memory.checkReach(detail::OpenClDevices::at(0), buffer.data()));
}

} // namespace suri::test::opencl
