// What the tables of CUDA and HIP share, since HIP mirrors CUDA's structures and error codes.
#pragma once

#include <suri/api/api.hpp>
#include <suri/kernel/operations.hpp>
#include <suri/plan/target.hpp>

#include <cstddef>

SURI_DETAIL_BEGIN_QUICK_TO_COMPILE

namespace suri::detail {

constexpr std::size_t toSize(Index value) {
    return static_cast<std::size_t>(value);
}

constexpr unsigned toUnsigned(Index value) {
    return static_cast<unsigned>(value);
}

template <class Dim3>
Dim3 toDim3(Vec<3> const& vec) {
    return {toUnsigned(vec[2]), toUnsigned(vec[1]), toUnsigned(vec[0])};
}

constexpr ErrorKind kindOfVendorCode(int code) {
    switch (code) {
    case 2:
        return ErrorKind::outOfMemory;
    case 35:  // The driver is too old.
    case 46:  // The device is busy or unavailable.
    case 100: // There is no device.
        return ErrorKind::noDevice;
    case 226: // Contained by the hardware.
    case 700: // A bad address.
    case 702: // The watchdog.
    case 710: // An assertion.
    case 714: // The call stack.
    case 715: // A bad instruction.
    case 716: // A misaligned address.
    case 717: // A wrong address space.
    case 718: // A bad program counter.
    case 719: // Any other exception.
    case 721: // Tensor memory that was not freed.
        return ErrorKind::kernelFault;
    case 720:
        return ErrorKind::cooperativeLaunch;
    default:
        return ErrorKind::native;
    }
}

/// `noCode` says that this vendor also gives `code` when the program was built for another architecture.
inline Error vendorError(int code, char const* name, char const* text, bool noCode = false) {
    constexpr int noKernelImage = 209;
    ErrorKind const kind = kindOfVendorCode(code);
    char const* advice = "";
    if (kind == ErrorKind::kernelFault)
        advice = " A kernel faulted, and the process cannot use this device again. SURI_SYNC=1 names the kernel.";
    else if (code == noKernelImage || noCode)
        advice = " Build the program for this device's architecture.";
    return Error{kind, join({text, " (", name, ").", advice}), code};
}

/// The fields that cudaDeviceProp and hipDeviceProp_t have in common. How a multiprocessor hands out its resources
/// is in neither, and comes from the target of that architecture, or else from `nearest`.
template <class Native>
void describeCommon(Native const& native, std::string const& architecture, char const* nearest,
                    DeviceProperties& properties) {
    Target const* known = findTarget(architecture);
    static_cast<Limits&>(properties) = known != nullptr ? *known : *findTarget(nearest);
    properties.name = join({native.name});
    properties.architecture = architecture;
    properties.integrated = native.integrated != 0;
    properties.cooperativeLaunch = native.cooperativeLaunch != 0;
    properties.memoryBytes = static_cast<Index>(native.totalGlobalMem);
    properties.multiprocessors = native.multiProcessorCount;
    properties.warpWidth = native.warpSize;
    properties.maxThreadsPerBlock = native.maxThreadsPerBlock;
    properties.maxThreadsPerAxis = {native.maxThreadsDim[2], native.maxThreadsDim[1], native.maxThreadsDim[0]};
    properties.maxBlocksPerAxis = {native.maxGridSize[2], native.maxGridSize[1], native.maxGridSize[0]};
    properties.traits.freeWaitsForDevice = true;
}

/// A cudaMemcpy3DParms or hipMemcpy3DParms.
template <class Parameters>
Parameters boxParameters(BoxCopy const& box) {
    constexpr int inferDirection = 4;
    Parameters parameters{};
    parameters.srcPtr = {const_cast<void*>(box.from), toSize(box.fromPitch.row), toSize(box.bytes),
                         toSize(box.fromPitch.slice / box.fromPitch.row)};
    parameters.dstPtr = {box.to, toSize(box.toPitch.row), toSize(box.bytes),
                         toSize(box.toPitch.slice / box.toPitch.row)};
    parameters.extent = {toSize(box.bytes), toSize(box.rows), toSize(box.slices)};
    parameters.kind = static_cast<decltype(parameters.kind)>(inferDirection);
    return parameters;
}

/// A cudaMemPoolProps or hipMemPoolProps for the memory of a device.
template <class Properties>
Properties poolProperties(int device) {
    Properties properties{};
    properties.allocType = static_cast<decltype(properties.allocType)>(1);         // Not pageable.
    properties.location.type = static_cast<decltype(properties.location.type)>(1); // A device.
    properties.location.id = device;
    return properties;
}

/// The callback that a vendor gets with a HostCall for its data.
inline void runHostCall(void* call) {
    static_cast<HostCall*>(call)->run(static_cast<HostCall*>(call));
}

/// The null stream and the legacy one, which is 1, are the same stream, and cannot be captured.
inline bool isLegacyStream(void const* stream) {
    return reinterpret_cast<unsigned long>(stream) <= 1;
}

/// What `captureOf` gives where the vendor tells no ID: the capture has failed, or is of a stream that the legacy
/// stream waits for. Any work would then fail too.
inline constexpr Index unusableCapture = -1;

/// A pool keeps what was freed, or each wait would hand it back to the system.
inline constexpr unsigned long long keepAllFreedBytes = ~0ULL;

} // namespace suri::detail

SURI_DETAIL_END_QUICK_TO_COMPILE
