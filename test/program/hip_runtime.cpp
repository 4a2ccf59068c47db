// What Suri asks of AMD's runtime, and makes of its answers. The functions here stand in for the runtime's.

// case: ROCm 6 gets a memory pool
// on: hip
// args: 60443484
// output: ^pool: yes$
// output: ^pinned memory is coherent: yes$
// output: ^constant bytes: 0$

// case: ROCm 7 gets no memory pool
// on: hip
// args: 70051831
// output: ^pool: no$

// case: all compute units of an MI250X are reported, and a cooperative grid gets fewer
// on: hip
// args: 60443484 110
// output: ^cooperative granule: 8$

// case: compute units that the runtime has left out are not left out again
// on: hip
// args: 60443484 96
// output: ^cooperative granule: 0$

// case: each error for a wrong architecture has advice
// on: hip
// output: ^advice for: 98 200 209 218$

#include <suri/api/hip/hip.hpp>

#include <cstdio>
#include <string>

#if defined(__HIP_PLATFORM_NVIDIA__)

int main() {
    return 77;
}

#else

namespace {

int runtimeVersion = 0;
int reportedUnits = 0;
bool coherent = false;

} // namespace

hipError_t hipRuntimeGetVersion(int* version) {
    *version = runtimeVersion;
    return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int* pi, hipDeviceAttribute_t attr, int) {
    if (attr == hipDeviceAttributePhysicalMultiProcessorCount)
        *pi = 110;
    else
        *pi = attr == hipDeviceAttributeMemoryPoolsSupported ? 1 : 0;
    return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* prop, int) {
    std::snprintf(prop->gcnArchName, sizeof prop->gcnArchName, "gfx90a:sramecc+:xnack-");
    prop->warpSize = 64;
    prop->multiProcessorCount = reportedUnits;
    return hipSuccess;
}

hipError_t hipMemPoolCreate(hipMemPool_t* pool, hipMemPoolProps const*) {
    *pool = reinterpret_cast<hipMemPool_t>(&runtimeVersion);
    return hipSuccess;
}

hipError_t hipMemPoolSetAttribute(hipMemPool_t, hipMemPoolAttr, void*) {
    return hipSuccess;
}

hipError_t hipHostMalloc(void**, std::size_t, unsigned flags) {
    coherent = flags == 0 || (flags & (hipHostMallocCoherent | hipHostMallocMapped)) != 0;
    return hipSuccess;
}

hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, void const*) {
    attributes->constSizeBytes = ~std::size_t{0};
    return hipSuccess;
}

int main(int count, char** arguments) {
    using suri::Hip;
    runtimeVersion = count > 1 ? std::stoi(arguments[1]) : 0;
    reportedUnits = count > 2 ? std::stoi(arguments[2]) : 0;
    suri::DeviceProperties properties;
    Hip::Pool pool = nullptr;
    void* memory = nullptr;
    Hip::Function function;
    suri::KernelAttributes attributes;
    if (Hip::failed(Hip::describe(0, properties)) || Hip::failed(Hip::createPool(0, pool)) ||
        Hip::failed(Hip::allocate({}, suri::detail::Memory::pinned, 4, memory)) ||
        Hip::failed(Hip::load(nullptr, "", {}, function, attributes)))
        return 1;
    std::printf("pool: %s\n", pool != nullptr ? "yes" : "no");
    std::printf("pinned memory is coherent: %s\n", coherent ? "yes" : "no");
    std::printf("constant bytes: %lld\n", static_cast<long long>(attributes.constantBytes));
    std::printf("cooperative granule: %d\n", properties.hardware.cooperativeGranule);
    std::printf("advice for:");
    for (hipError_t const code : {hipErrorInvalidValue, hipErrorInvalidDeviceFunction, hipErrorInvalidImage,
                                  hipErrorNoBinaryForGpu, hipErrorInvalidKernelFile})
        if (std::string{Hip::error(code).what()}.find("this device's architecture") != std::string::npos)
            std::printf(" %d", static_cast<int>(code));
    std::puts("");
}

#endif
