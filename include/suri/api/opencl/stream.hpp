// What a stream does and an OpenCL queue does not: call host functions, and wait for another device.
#pragma once

#include <suri/api/opencl/memory.hpp>

#include <mutex>
#include <pthread.h>

namespace suri::detail {

/// Held while a command is queued, so that none gets between the two that a host function takes. A queue is the
/// driver's own handle and has no room for a lock, so the few that meet in this table share one.
inline std::mutex& turnOf(cl_command_queue queue) {
    constexpr int bits = 8;
    static std::mutex turns[1 << bits];
    return turns[reinterpret_cast<std::uintptr_t>(queue) * 0x9e37'79b9'7f4a'7c15 >> (64 - bits)];
}

/// Flushes the queue after a command, since a driver may otherwise keep it back until the next wait.
inline Problem submitted(cl_command_queue queue, cl_int code) {
    return openClProblem(code == CL_SUCCESS ? openCl().clFlush(queue) : code);
}

/// Holds a queue back until an event of any context has passed and a host function, if there is one, has returned.
class OpenClGate {
public:
    /// The queue's device must be current. If it fails, `call` is never run.
    static Problem enqueue(cl_command_queue queue, cl_event after, HostCall* call) {
        cl_int code = CL_SUCCESS;
        cl_event opened = openCl().clCreateUserEvent(currentOpenClDevice->context, &code);
        if (code != CL_SUCCESS)
            return openClProblem(code);
        auto* const gate = new OpenClGate{opened, call};
        code = openCl().clEnqueueBarrierWithWaitList(queue, 1, &opened, nullptr);
        if (code == CL_SUCCESS)
            code = openCl().clSetEventCallback(after, CL_COMPLETE, reached, gate);
        if (code != CL_SUCCESS)
            gate->open();
        // The call is the driver's by now, so a failure of this is left for the next wait to find.
        openCl().clFlush(queue);
        return openClProblem(code);
    }

private:
    OpenClGate(cl_event opened, HostCall* call) : opened_{opened}, call_{call} {}

    /// A callback must return promptly, and a driver may hold its own locks meanwhile, so a thread does the rest.
    static void CL_CALLBACK reached(cl_event, cl_int status, void* gate) {
        if (status < 0) // The work before it has failed.
            static_cast<OpenClGate*>(gate)->call_ = nullptr;
        pthread_t thread{};
        if (pthread_create(&thread, nullptr, pass, gate) == 0)
            pthread_detach(thread);
        else
            pass(gate);
    }

    static void* pass(void* erased) {
        auto* const gate = static_cast<OpenClGate*>(erased);
        if (gate->call_ != nullptr)
            gate->call_->run(gate->call_);
        gate->open();
        return nullptr;
    }

    void open() {
        openCl().clSetUserEventStatus(opened_, CL_COMPLETE);
        openCl().clReleaseEvent(opened_);
        delete this;
    }

    cl_event opened_;
    HostCall* call_;
};

inline Problem enqueueHostCall(cl_command_queue queue, HostCall* call) {
    std::lock_guard const lock{turnOf(queue)};
    cl_event earlierWork = nullptr;
    if (Problem problem = openClProblem(openCl().clEnqueueMarkerWithWaitList(queue, 0, nullptr, &earlierWork)))
        return problem;
    Problem problem = OpenClGate::enqueue(queue, earlierWork, call);
    openCl().clReleaseEvent(earlierWork);
    return problem;
}

inline Problem enqueueWait(cl_command_queue queue, cl_event event) {
    auto const context = openClValue<cl_context>(openCl().clGetEventInfo, event, cl_uint{CL_EVENT_CONTEXT});
    std::lock_guard const lock{turnOf(queue)};
    if (context != currentOpenClDevice->context)
        return OpenClGate::enqueue(queue, event, nullptr);
    return submitted(queue, openCl().clEnqueueBarrierWithWaitList(queue, 1, &event, nullptr));
}

/// Shared virtual memory has no copy of a box, so each row is one command.
inline Problem enqueueCopy(cl_command_queue queue, BoxCopy const& box) {
    OpenClDevice const& device = *currentOpenClDevice;
    if (Problem problem = needSharedVirtualMemory(device, Memory::device))
        return problem;
    for (void const* end : {box.from, static_cast<void const*>(box.to)})
        if (Problem problem = OpenClMemory::get().checkReach(device, end))
            return problem;
    std::lock_guard const lock{turnOf(queue)};
    cl_int code = CL_SUCCESS;
    for (Index slice = 0; slice < box.slices; ++slice)
        for (Index row = 0; row < box.rows && code == CL_SUCCESS; ++row)
            code = openCl().clEnqueueSVMMemcpy(
                queue, CL_FALSE, static_cast<char*>(box.to) + slice * box.toPitch.slice + row * box.toPitch.row,
                static_cast<char const*>(box.from) + slice * box.fromPitch.slice + row * box.fromPitch.row,
                static_cast<std::size_t>(box.bytes), 0, nullptr, nullptr);
    return submitted(queue, code);
}

} // namespace suri::detail
