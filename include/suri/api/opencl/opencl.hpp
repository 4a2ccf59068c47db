#pragma once

#include <suri/api/opencl/kernel.hpp>

#include <utility>

namespace suri {

/// The devices of every OpenCL platform, for kernels in the portable dialect. Users name this type; its members are
/// Suri's own (see detail::Api).
struct OpenCl {
    static constexpr char const* name = "opencl";
    static constexpr Index maxParameterBytes = 1024; ///< What every device must take.
    static constexpr bool runTimeKernelsOnly = true;

    using Status = detail::Problem;
    using Context = detail::OpenClDevice*;
    using Stream = cl_command_queue;
    using Event = cl_event;
    using Graph = void*;
    using Function = detail::OpenClKernel const*;

    static bool failed(Status const& status) { return static_cast<bool>(status); }
    static Error error(Status const& status) { return *status; }

    static Status deviceCount(int& count) {
        count = static_cast<int>(detail::OpenClDevices::get().all.size());
        return detail::OpenClDevices::get().whyNone;
    }

    static Status describe(int index, DeviceProperties& properties) {
        return give(properties, describeOpenCl(detail::OpenClDevices::at(index)));
    }

    static Status deviceContext(int index, Context& context) {
        context = &detail::OpenClDevices::at(index);
        return context->open();
    }

    static Status getContext(Context& context) { return give(context, detail::currentOpenClDevice); }
    static Status setContext(Context context) { return give(detail::currentOpenClDevice, context); }

    static Status createStream(Stream& stream) {
        cl_int code = CL_SUCCESS;
        stream = cl().clCreateCommandQueue(device().context, device().id, CL_QUEUE_PROFILING_ENABLE, &code);
        return detail::openClProblem(code);
    }

    static Status destroyStream(Stream stream) { return detail::openClProblem(cl().clReleaseCommandQueue(stream)); }
    static Status waitForStream(Stream stream) { return detail::openClWorkProblem(cl().clFinish(stream)); }
    static Status streamWaitForEvent(Stream stream, Event event) { return detail::enqueueWait(stream, event); }
    static Status call(Stream stream, detail::HostCall* call) { return detail::enqueueHostCall(stream, call); }

    /// The driver makes a new event each time that one is recorded.
    static Status createEvent(Event& event, bool) { return give(event, Event{}); }

    static Status record(Event& event, Stream stream) {
        if (event != nullptr)
            cl().clReleaseEvent(std::exchange(event, nullptr));
        detail::Lock const lock{detail::turnOf(stream)};
        return detail::submitted(stream, cl().clEnqueueMarkerWithWaitList(stream, 0, nullptr, &event));
    }

    static Status destroyEvent(Event event) { return detail::openClProblem(cl().clReleaseEvent(event)); }
    static Status waitForEvent(Event event) { return detail::openClWorkProblem(cl().clWaitForEvents(1, &event)); }

    static Status eventIsDone(Event event, bool& done) {
        cl_int state = CL_QUEUED;
        cl_int const code =
            cl().clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
        done = state == CL_COMPLETE;
        return state < 0 ? detail::openClWorkProblem(state) : detail::openClProblem(code);
    }

    static Status elapsed(Event start, Event stop, float& milliseconds) {
        auto const readEnd = [](Event event, cl_long& nanoseconds) {
            return detail::openClProblem(cl().clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END,
                                                                      sizeof nanoseconds, &nanoseconds, nullptr));
        };
        cl_long from = 0;
        cl_long to = 0;
        if (Status status = readEnd(start, from))
            return status;
        if (Status status = readEnd(stop, to))
            return status;
        return give(milliseconds, static_cast<float>(static_cast<double>(to - from) / 1e6));
    }

    static Status allocate(DeviceProperties const&, detail::Memory kind, Index bytes, void*& memory) {
        return detail::OpenClMemory::get().allocate(device(), kind, bytes, memory);
    }

    static Status free(detail::Memory, void* memory) {
        detail::OpenClMemory::get().free(memory);
        return {};
    }

    static Status copy(Stream stream, void const* from, void* to, Index bytes) {
        return copyBox(stream, {from, {}, to, {}, 1, 1, bytes});
    }

    static Status copyBox(Stream stream, detail::BoxCopy const& box) { return enqueueCopy(stream, box); }

    static Status zero(Stream stream, void* memory, Index bytes) {
        char const pattern = 0;
        detail::Lock const lock{detail::turnOf(stream)};
        return detail::submitted(stream,
                                 cl().clEnqueueSVMMemFill(stream, memory, &pattern, 1, static_cast<std::size_t>(bytes),
                                                          0, nullptr, nullptr));
    }

    static Status beginCapture(Stream) { return noGraphs(); }
    static Status endCapture(Stream, Graph&) { return noGraphs(); }
    static Status launchGraph(Graph, Stream) { return noGraphs(); }
    static Status destroyGraph(Graph) { return noGraphs(); }

    /// `entry` is a detail::OpenClKernel of the current device.
    static Status load(void const* entry, std::string_view, DeviceProperties const&, Function& function,
                       KernelAttributes& attributes) {
        function = static_cast<Function>(entry);
        return give(attributes, function->attributes(device()));
    }

    static Status allowDynamicShared(Function, Index) { return {}; }

    /// OpenCL does not tell. A valid block is sure of a compute unit to itself.
    static Status blocksPerMultiprocessor(Function, int, Index, int& blocks) { return give(blocks, 1); }

    static Status launch(Function function, Stream stream, detail::Shape const& shape, void** parameters) {
        return function->launch(stream, shape, parameters + 2); // Past the function object and its Config.
    }

    static Status launchCooperative(Function, Stream, detail::Shape const&, void**) {
        return Error{ErrorKind::cooperativeLaunch, "OpenCL has no cooperative launch."};
    }

private:
    static detail::OpenClLibrary const& cl() { return detail::openCl(); }
    static detail::OpenClDevice const& device() { return *detail::currentOpenClDevice; }

    static Status noGraphs() {
        return Error{ErrorKind::invalidArgument, "OpenCL has no graphs. Queue the work itself each time."};
    }

    template <class T>
    static Status give(T& result, T value) {
        result = std::move(value);
        return {};
    }
};

static_assert(detail::Api<OpenCl>);

} // namespace suri
