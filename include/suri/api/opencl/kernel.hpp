// A built kernel, with what is needed to hand it a launch's arguments.
#pragma once

#include <suri/api/opencl/stream.hpp>

#include <mutex>

namespace suri::detail {

struct OpenClArgument {
    std::size_t bytes;

    /// For a view or a pointer, gives the address that it holds. Null for an argument that is passed by value.
    void const* (*address)(void const* argument);
};

class OpenClKernel {
public:
    OpenClKernel(OpenClOwner<cl_kernel> kernel, std::vector<OpenClArgument> arguments)
        : kernel_{std::move(kernel)}, arguments_{std::move(arguments)} {}

    KernelAttributes attributes(OpenClDevice const& device) const {
        auto const query = openCl().clGetKernelWorkGroupInfo;
        auto const ask = [this, &device, query]<class T>(Identity<T>, cl_kernel_work_group_info name) {
            return static_cast<Index>(openClValue<T>(query, kernel_.get(), device.id, name));
        };
        return {.staticSharedBytes = ask(Identity<cl_ulong>{}, CL_KERNEL_LOCAL_MEM_SIZE),
                .localBytes = ask(Identity<cl_ulong>{}, CL_KERNEL_PRIVATE_MEM_SIZE),
                .maxThreadsPerBlock = static_cast<int>(ask(Identity<std::size_t>{}, CL_KERNEL_WORK_GROUP_SIZE))};
    }

    Problem launch(cl_command_queue queue, LaunchConfig const& config, void* const* arguments) const {
        std::size_t blockThreads[3];
        std::size_t gridThreads[3];
        for (int axis = 0; axis < 3; ++axis) {
            blockThreads[2 - axis] = static_cast<std::size_t>(config.threads[axis]);
            gridThreads[2 - axis] = static_cast<std::size_t>(config.threads[axis] * config.blocks[axis]);
        }
        // NVIDIA's driver refuses a launch with a null pointer where an earlier one had a buffer.
        OpenClOwner<cl_kernel> const unused = hasNull(arguments) ? createAgain() : nullptr;
        cl_kernel kernel = unused ? unused.get() : kernel_.get();
        // The driver's kernel holds one set of arguments, until it is queued.
        std::lock_guard const turn{turnOf(queue)};
        std::lock_guard const lock{mutex_};
        for (cl_uint position = 0; position < arguments_.size(); ++position)
            if (Problem problem = set(kernel, position, arguments[position]))
                return problem;
        return submitted(queue, openCl().clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, gridThreads, blockThreads, 0,
                                                                nullptr, nullptr));
    }

private:
    bool hasNull(void* const* values) const {
        for (OpenClArgument const& argument : arguments_)
            if (void const* value = *values++; argument.address != nullptr && argument.address(value) == nullptr)
                return true;
        return false;
    }

    OpenClOwner<cl_kernel> createAgain() const {
        auto const query = openCl().clGetKernelInfo;
        auto const program = openClValue<cl_program>(query, kernel_.get(), cl_uint{CL_KERNEL_PROGRAM});
        std::string const name = openClText(query, kernel_.get(), cl_uint{CL_KERNEL_FUNCTION_NAME});
        return OpenClOwner<cl_kernel>{openCl().clCreateKernel(program, name.c_str(), nullptr)};
    }

    Problem set(cl_kernel kernel, cl_uint position, void const* value) const {
        OpenClArgument const& argument = arguments_[position];
        if (argument.address == nullptr)
            return openClProblem(openCl().clSetKernelArg(kernel, position, argument.bytes, value));
        void const* const address = argument.address(value);
        if (cl_mem none = nullptr; address == nullptr)
            return openClProblem(openCl().clSetKernelArg(kernel, position, sizeof(cl_mem), &none));
        if (Problem problem = needSharedVirtualMemory(*currentOpenClDevice, Memory::device))
            return problem;
        if (Problem problem = OpenClMemory::get().checkReach(*currentOpenClDevice, address))
            return problem;
        return openClProblem(openCl().clSetKernelArgSVMPointer(kernel, position, address));
    }

    OpenClOwner<cl_kernel> kernel_;
    std::vector<OpenClArgument> arguments_;
    mutable std::mutex mutex_;
};

} // namespace suri::detail
