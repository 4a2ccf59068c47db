// The devices of all OpenCL platforms, in one list.
#pragma once

#include <suri/api/opencl/status.hpp>
#include <suri/kernel/operations.hpp>
#include <suri/plan/target.hpp>

#include <cstring>
#include <vector>

namespace suri::detail {

struct OpenClDevice {
    template <class T>
    T value(cl_device_info name) const {
        return openClValue<T>(openCl().clGetDeviceInfo, id, name);
    }

    std::string text(cl_device_info name) const { return openClText(openCl().clGetDeviceInfo, id, name); }

    std::string platformText(cl_platform_info name) const {
        return openClText(openCl().clGetPlatformInfo, platform, name);
    }

    /// Gives it its context, which lasts as long as the process.
    Problem open() {
        cl_context_properties const properties[] = {CL_CONTEXT_PLATFORM,
                                                    reinterpret_cast<cl_context_properties>(platform), 0};
        cl_int code = CL_SUCCESS;
        context = openCl().clCreateContext(properties, 1, &id, nullptr, nullptr, &code);
        return openClProblem(code);
    }

    int index;
    cl_platform_id platform;
    cl_device_id id;
    cl_device_svm_capabilities sharedVirtualMemory = value<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES);
    cl_context context = nullptr;
};

/// OpenCL has no current device, so Suri keeps one.
inline thread_local OpenClDevice* currentOpenClDevice = nullptr;

class OpenClDevices {
public:
    static OpenClDevices& get() {
        static auto* const devices = new OpenClDevices;
        return *devices;
    }

    static OpenClDevice& at(int index) { return get().all[static_cast<std::size_t>(index)]; }

    std::vector<OpenClDevice> all;
    Problem whyNone;

private:
    OpenClDevices() {
        if (!openCl().problem.empty()) {
            whyNone = Error{ErrorKind::noDevice, openCl().problem};
            return;
        }
        cl_uint count = 0;
        whyNone = openClProblem(openCl().clGetPlatformIDs(0, nullptr, &count));
        std::vector<cl_platform_id> platforms(whyNone ? 0 : count);
        if (!platforms.empty() && openCl().clGetPlatformIDs(count, platforms.data(), nullptr) == CL_SUCCESS)
            for (cl_platform_id platform : platforms)
                addDevicesOf(platform);
    }

    /// A platform that fails, as one does whose hardware is absent, must not hide the others.
    void addDevicesOf(cl_platform_id platform) {
        cl_uint count = 0;
        if (openCl().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS)
            return;
        std::vector<cl_device_id> ids(count);
        if (openCl().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr) == CL_SUCCESS)
            for (cl_device_id id : ids)
                all.push_back({static_cast<int>(all.size()), platform, id});
    }
};

/// Only the GPU vendors' extensions tell it. Elsewhere no two threads are known to run in step.
inline int warpWidthOf(OpenClDevice const& device) {
    std::string const extensions = device.text(CL_DEVICE_EXTENSIONS);
    cl_uint width = 0;
    if (extensions.find("cl_nv_device_attribute_query") != std::string::npos)
        width = device.value<cl_uint>(CL_DEVICE_WARP_SIZE_NV);
    else if (extensions.find("cl_amd_device_attribute_query") != std::string::npos)
        width = device.value<cl_uint>(CL_DEVICE_WAVEFRONT_WIDTH_AMD);
    return suri::max(static_cast<int>(width), 1);
}

inline Vec<3> maxThreadsOf(OpenClDevice const& device) {
    std::string const bytes = openClBytes(openCl().clGetDeviceInfo, device.id, cl_uint{CL_DEVICE_MAX_WORK_ITEM_SIZES});
    std::size_t sizes[3] = {1, 1, 1};
    std::memcpy(sizes, bytes.data(), suri::min(bytes.size(), sizeof sizes));
    return {sizes[2], sizes[1], sizes[0]};
}

/// OpenCL tells nothing of a compute unit's resources, which stay 0, and sets no limit to a grid, which gets those
/// of both GPU vendors.
inline DeviceProperties describeOpenCl(OpenClDevice const& device) {
    // LoadedKernel keeps a block's size in 16 bits.
    constexpr Index mostThreads = 32768;
    DeviceProperties result;
    result.name = device.text(CL_DEVICE_NAME);
    std::string const version = device.text(CL_DEVICE_VERSION); // "OpenCL 3.0 ..."
    result.architecture = version.substr(0, version.find(' ', sizeof "OpenCL"));
    result.integrated = device.value<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE ||
                        (device.value<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
    result.memoryBytes = static_cast<Index>(device.value<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE));
    result.multiprocessors = static_cast<int>(device.value<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS));
    result.clockKilohertz = static_cast<int>(device.value<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY) * 1000);
    result.warpWidth = warpWidthOf(device);
    result.maxThreadsPerAxis = maxThreadsOf(device);
    auto const threads = static_cast<Index>(device.value<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
    result.maxThreadsPerBlock =
        static_cast<int>(suri::min(suri::min(threads, result.maxThreadsPerAxis[2]), mostThreads));
    result.sharedBytesPerBlock = static_cast<Index>(device.value<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE));
    result.hardware.maxGridThreadsPerAxis = maxAmdThreadsPerAxis;
    return result;
}

} // namespace suri::detail
