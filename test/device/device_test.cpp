#include "support/device.hpp"

#include <memory>

namespace suri::test::device_test {

TEST_CASE("the devices are listed in the order of their numbers") {
    auto const all = devices<Api>();
    REQUIRE_FALSE(all.empty());
    int index = 0;
    for (Device<Api> const& device : all) {
        CHECK(device.index() == index);
        CHECK(device == Device<Api>{index});
        ++index;
    }
}

TEST_CASE("a device that does not exist is refused with the number that do") {
    auto const count = static_cast<int>(devices<Api>().size());
    for (int const index : {-1, count}) {
        Error const error = errorOf([&] { Device<Api>{index}.index(); });
        CHECK(error.kind() == ErrorKind::noDevice);
        CHECK(mentions(error, Api::name + (":" + std::to_string(index))));
        CHECK(mentions(error, " " + std::to_string(count) + "."));
    }
}

TEST_CASE("a device's properties are consistent with each other") {
    DeviceProperties const properties = testDevice().properties();
    CHECK_FALSE(properties.name.empty());
    CHECK((properties.warpWidth == 32 || properties.warpWidth == 64));
    CHECK(properties.multiprocessors >= 1);
    CHECK(properties.memoryBytes >= Index{1} << 28);
    CHECK(properties.maxThreadsPerBlock == 1024);
    CHECK(properties.maxThreadsPerMultiprocessor >= properties.maxThreadsPerBlock);
    CHECK(properties.sharedBytesPerBlock >= 64 * 1024);
    CHECK(properties.sharedBytesPerMultiprocessor >= properties.sharedBytesPerBlock);
    CHECK(properties.maxThreadsPerAxis[2] == 1024);
    CHECK(properties.maxBlocksPerAxis[2] == 2147483647);
}

#if defined(SURI_DETAIL_NVIDIA_COMPILER)
TEST_CASE("a device's properties are the attributes that CUDA gives") {
    auto const device = testDevice();
    auto const attribute = [&](cudaDeviceAttr which) {
        int value = 0;
        REQUIRE(cudaDeviceGetAttribute(&value, which, device.index()) == cudaSuccess);
        return value;
    };
    DeviceProperties const& properties = device.properties();
    int const version =
        10 * attribute(cudaDevAttrComputeCapabilityMajor) + attribute(cudaDevAttrComputeCapabilityMinor);
    CHECK(properties.architecture == "sm_" + std::to_string(version));
    CHECK(properties.multiprocessors == attribute(cudaDevAttrMultiProcessorCount));
    CHECK(properties.clockKilohertz == attribute(cudaDevAttrClockRate));
    CHECK(properties.cooperativeLaunch == (attribute(cudaDevAttrCooperativeLaunch) != 0));
    CHECK(properties.maxThreadsPerAxis[0] == attribute(cudaDevAttrMaxBlockDimZ));
    CHECK(properties.maxBlocksPerAxis[1] == attribute(cudaDevAttrMaxGridDimY));
    CHECK(properties.sharedBytesPerBlock == attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
    CHECK(properties.sharedBytesPerMultiprocessor == attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor));
    CHECK(properties.maxThreadsPerMultiprocessor == attribute(cudaDevAttrMaxThreadsPerMultiProcessor));
    CHECK(properties.maxBlocksPerMultiprocessor == attribute(cudaDevAttrMaxBlocksPerMultiprocessor));
}
#endif

TEST_CASE("dispatch calls its function once, and returns even a result that cannot be copied") {
    int calls = 0;
    auto const name = dispatch([&](auto device) {
        ++calls;
        return std::make_unique<std::string>(decltype(device)::Api::name);
    });
    CHECK(calls == 1);
    CHECK(*name == Api::name);
}

TEST_CASE("dispatch lets an error of its function through unchanged") {
    Error const error = errorOf([] { dispatch([](auto) { throw Error{ErrorKind::compile, "mine", 7}; }); });
    CHECK(error.kind() == ErrorKind::compile);
    CHECK(error.nativeCode() == 7);
    CHECK(std::string{error.what()} == "mine");
}

} // namespace suri::test::device_test
