// OpenCL's status codes as errors. It has no function that describes one.
#pragma once

#include <suri/api/opencl/library.hpp>
#include <suri/support/problem.hpp>

namespace suri::detail {

struct OpenClCode {
    cl_int code;
    ErrorKind kind;
    char const* text;
};

/// Those that a correct use of Suri can meet.
inline constexpr OpenClCode openClCodes[] = {
    {CL_DEVICE_NOT_AVAILABLE, ErrorKind::noDevice, "the device is not available (CL_DEVICE_NOT_AVAILABLE)."},
    {CL_COMPILER_NOT_AVAILABLE, ErrorKind::compile, "the device has no compiler (CL_COMPILER_NOT_AVAILABLE)."},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, ErrorKind::outOfMemory, "out of memory (CL_MEM_OBJECT_ALLOCATION_FAILURE)."},
    {CL_OUT_OF_RESOURCES, ErrorKind::native, "the device is out of resources (CL_OUT_OF_RESOURCES)."},
    {CL_OUT_OF_HOST_MEMORY, ErrorKind::outOfMemory, "out of host memory (CL_OUT_OF_HOST_MEMORY)."},
    {CL_PROFILING_INFO_NOT_AVAILABLE, ErrorKind::invalidArgument,
     "the queue was not made with CL_QUEUE_PROFILING_ENABLE (CL_PROFILING_INFO_NOT_AVAILABLE)."},
    {CL_INVALID_CONTEXT, ErrorKind::invalidArgument,
     "the queue is not of Suri's context for this device (CL_INVALID_CONTEXT)."},
    {CL_INVALID_ARG_SIZE, ErrorKind::invalidArgument, "an argument has the wrong size (CL_INVALID_ARG_SIZE)."},
    {CL_INVALID_WORK_GROUP_SIZE, ErrorKind::invalidWorkDiv,
     "the kernel cannot run in such blocks (CL_INVALID_WORK_GROUP_SIZE)."},
    {CL_PLATFORM_NOT_FOUND_KHR, ErrorKind::noDevice, "no OpenCL platform is installed (CL_PLATFORM_NOT_FOUND_KHR)."},
};

inline Problem openClProblem(cl_int code) {
    if (code == CL_SUCCESS) [[likely]]
        return {};
    for (OpenClCode const& known : openClCodes)
        if (known.code == code)
            return Error{known.kind, known.text, code};
    return Error{ErrorKind::native, join({"OpenCL's error ", code, "."}), code};
}

/// For the status of work that was queued. OpenCL has no code for a fault, and each driver borrows another.
inline Problem openClWorkProblem(cl_int code) {
    Problem problem = openClProblem(code);
    if (!problem || problem->kind() == ErrorKind::outOfMemory)
        return problem;
    return Error{ErrorKind::kernelFault,
                 join({"the work failed with OpenCL's error ", code,
                       ", most likely since a kernel faulted. SURI_SYNC=1 names the kernel."}),
                 code};
}

} // namespace suri::detail
