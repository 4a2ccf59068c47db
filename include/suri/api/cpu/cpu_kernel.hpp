// A kernel as compiled for the CPU.
#pragma once

#include <suri/api/cpu/resident_block.hpp>
#include <suri/api/cpu/running_kernel.hpp>
#include <suri/kernel/usage.hpp>
#include <suri/plan/limits.hpp>

namespace suri::detail {

class Scheduler;

/// How a graph copies one parameter. Bytes will not do, since nvcc's lambdas own memory on the host.
struct ParameterType {
    void* (*clone)(void const*);
    void (*destroy)(void*);
};

template <class T>
void* cloneParameter(void const* from) {
    return new T(*static_cast<T const*>(from));
}

template <class T>
void destroyParameter(void* copy) {
    delete static_cast<T*>(copy);
}

template <class T>
inline constexpr ParameterType parameterTypeOf{cloneParameter<T>, destroyParameter<T>};

struct CpuKernel {
    /// Runs on each fiber, for the whole launch.
    void (*runThreads)(Scheduler&);

    /// Sets the `runningKernel` that the kernel's code reads. A library may have its own.
    void (*setRunning)(RunningKernel*);

    /// Says what `Shared` and each array need, given the launch's Config. Returns how many there are.
    int (*sharedNeeds)(void const* config, SharedArea::Need* needs);

    /// Null unless `Shared` has a constructor to run.
    void (*constructShared)(void* memory);
    KernelUsage const* usage;
    int rank;
    int fixedThreads;
    Index staticSharedBytes;
    ParameterType const* parameterTypes;
    int parameterCount;
};

/// A kernel on one CPU device.
struct CpuFunction {
    CpuKernel const* kernel = nullptr;
    DeviceProperties const* device = nullptr;
    std::string_view name;
};

} // namespace suri::detail
