#pragma once

#include <suri/api/api_table_of.hpp>
#include <suri/api/opencl/kernel.hpp>

#include <utility>

namespace suri {

/// The devices of every OpenCL platform, for kernels in the portable dialect. Users name this type; its members are
/// Suri's own (see detail::Api).
struct OpenCl {
    static constexpr char const* name = "opencl";
    static constexpr char const* howToCompile =
        "No C++ compiler builds for it: write the kernel in the portable dialect, for suri::compile.";
    static constexpr Index maxParameterBytes = 1024; ///< What every device must take.
    static constexpr bool runTimeKernelsOnly = true;

    using Result = detail::Problem;
    using Context = detail::OpenClDevice*;
    using Stream = cl_command_queue;
    using Event = cl_event;
    using Graph = void*;
    using Function = detail::OpenClKernel const*;

    static bool failed(Result const& status) { return static_cast<bool>(status); }
    static Error error(Result const& status) { return *status; }

    static Result deviceCount(int& count) {
        count = static_cast<int>(detail::OpenClDevices::get().all.size());
        return detail::OpenClDevices::get().whyNone;
    }

    static Result describe(int index, DeviceProperties& properties) {
        return give(properties, describeOpenCl(detail::OpenClDevices::at(index)));
    }

    static Result deviceContext(int index, Context& context) {
        context = &detail::OpenClDevices::at(index);
        return context->open();
    }

    static Result getContext(Context& context) { return give(context, detail::currentOpenClDevice); }
    static Result setContext(Context context) { return give(detail::currentOpenClDevice, context); }

    static Result createStream(DeviceProperties const&, Stream& stream) {
        cl_int code = CL_SUCCESS;
        stream = cl().clCreateCommandQueue(device().context, device().id, CL_QUEUE_PROFILING_ENABLE, &code);
        return detail::openClProblem(code);
    }

    static Result destroyStream(Stream stream) { return detail::openClProblem(cl().clReleaseCommandQueue(stream)); }
    static Result waitForStream(Stream stream) { return detail::openClWorkProblem(cl().clFinish(stream)); }
    static Result streamWaitForEvent(Stream stream, Event event) { return detail::enqueueWait(stream, event); }
    static Result call(Stream stream, detail::HostCall* call) { return detail::enqueueHostCall(stream, call); }

    /// The driver makes a new event each time that one is recorded.
    static Result createEvent(Event& event, bool) { return give(event, Event{}); }

    static Result record(Event& event, Stream stream) {
        if (event != nullptr)
            cl().clReleaseEvent(std::exchange(event, nullptr));
        std::lock_guard const lock{detail::turnOf(stream)};
        return detail::submitted(stream, cl().clEnqueueMarkerWithWaitList(stream, 0, nullptr, &event));
    }

    static Result destroyEvent(Event event) { return detail::openClProblem(cl().clReleaseEvent(event)); }
    static Result waitForEvent(Event event) { return detail::openClWorkProblem(cl().clWaitForEvents(1, &event)); }

    static Result eventIsDone(Event event, bool& done) {
        cl_int state = CL_QUEUED;
        cl_int const code =
            cl().clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
        done = state == CL_COMPLETE;
        return state < 0 ? detail::openClWorkProblem(state) : detail::openClProblem(code);
    }

    static Result elapsed(Event start, Event stop, float& milliseconds) {
        auto const readEnd = [](Event event, cl_long& nanoseconds) {
            return detail::openClProblem(cl().clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END,
                                                                      sizeof nanoseconds, &nanoseconds, nullptr));
        };
        cl_long from = 0;
        cl_long to = 0;
        if (Result status = readEnd(start, from))
            return status;
        if (Result status = readEnd(stop, to))
            return status;
        return give(milliseconds, static_cast<float>(static_cast<double>(to - from) / 1e6));
    }

    static Result allocate(DeviceProperties const&, detail::Memory kind, Index bytes, void*& memory) {
        return detail::OpenClMemory::get().allocate(device(), kind, bytes, memory);
    }

    static Result free(detail::Memory, void* memory) {
        detail::OpenClMemory::get().free(memory);
        return {};
    }

    static Result copy(Stream stream, void const* from, void* to, Index bytes) {
        return copyBox(stream, {from, {}, to, {}, 1, 1, bytes});
    }

    static Result copyBox(Stream stream, detail::BoxCopy const& box) { return enqueueCopy(stream, box); }

    static Result zero(Stream stream, void* memory, Index bytes) {
        char const pattern = 0;
        std::lock_guard const lock{detail::turnOf(stream)};
        return detail::submitted(stream,
                                 cl().clEnqueueSVMMemFill(stream, memory, &pattern, 1, static_cast<std::size_t>(bytes),
                                                          0, nullptr, nullptr));
    }

    static Result beginCapture(Stream) { return noGraphs(); }
    static Result endCapture(Stream, Graph&) { return noGraphs(); }
    static Result launchGraph(Graph, Stream) { return noGraphs(); }
    static Result destroyGraph(Graph) { return noGraphs(); }

    /// `entry` is a detail::OpenClKernel of the current device.
    static Result load(void const* entry, std::string_view, DeviceProperties const&, Function& function,
                       KernelAttributes& attributes) {
        function = static_cast<Function>(entry);
        return give(attributes, function->attributes(device()));
    }

    static Result allowDynamicShared(Function, Index) { return {}; }

    /// OpenCL does not tell. A valid block is sure of a compute unit to itself.
    static Result blocksPerMultiprocessor(Function, int, Index, int& blocks) { return give(blocks, 1); }

    static Result launch(Function function, Stream stream, detail::LaunchConfig const& config, void** parameters) {
        return function->launch(stream, config, parameters + 2); // Past the function object and its Config.
    }

    static Result launchCooperative(Function, Stream, detail::LaunchConfig const&, void**) {
        return Error{ErrorKind::cooperativeLaunch, "OpenCL has no cooperative launch."};
    }

private:
    static detail::OpenClLibrary const& cl() { return detail::openCl(); }
    static detail::OpenClDevice const& device() { return *detail::currentOpenClDevice; }

    static Result noGraphs() {
        return Error{ErrorKind::invalidArgument, "OpenCL has no graphs. Queue the work itself each time."};
    }

    template <class T>
    static Result give(T& result, T value) {
        result = std::move(value);
        return {};
    }
};

static_assert(detail::Api<OpenCl>);

} // namespace suri
