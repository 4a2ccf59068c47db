#pragma once

#include <suri/api/api_table_of.hpp>
#include <suri/api/cpu/cpu_thread.hpp>

namespace suri {
namespace detail {

class CpuStream;
struct CpuEvent;
struct CpuGraph;

} // namespace detail

/// The host's processor. Users name this type; its members are Suri's own (see detail::Api).
struct Cpu {
    static constexpr char const* name = "cpu";
    static constexpr char const* howToCompile = "Any compiler will do, if the file includes <suri/suri.hpp>.";
    static constexpr Index maxParameterBytes = 32764;
    static constexpr bool runsOnHost = true;
    static constexpr bool ordersReplays = true;

    using Result = detail::Problem;
    using Context = int;
    using Stream = detail::CpuStream*;
    using Event = detail::CpuEvent*;
    using Graph = detail::CpuGraph*;
    using Function = detail::CpuFunction;

    static bool failed(Result const& status) { return static_cast<bool>(status); }
    static Error error(Result const& status) { return *status; }

    static Result deviceCount(int& count);
    static Result describe(int, DeviceProperties& properties);
    static Result describeSimulated(Target const& target, int multiprocessors, DeviceProperties& properties);
    static Result deviceContext(int, Context& context);
    static Result getContext(Context& context);
    static Result setContext(Context);
    static Result createStream(DeviceProperties const& device, Stream& stream);
    static Result destroyStream(Stream stream);
    static Result waitForStream(Stream stream);
    static Result streamWaitForEvent(Stream stream, Event event);
    static Result waitForEvent(Event event);
    static Result eventIsDone(Event event, bool& done);
    static Result call(Stream stream, detail::HostCall* call);
    static Result createEvent(Event& event, bool timed);
    static Result destroyEvent(Event event);
    static Result record(Event event, Stream stream);
    static Result elapsed(Event start, Event stop, float& milliseconds);
    static Result allocate(DeviceProperties const& device, detail::Memory, Index bytes, void*& memory);
    static Result free(detail::Memory, void* memory);
    static Result copy(Stream stream, void const* from, void* to, Index bytes);
    static Result copyBox(Stream stream, detail::BoxCopy const& box);
    static Result zero(Stream stream, void* memory, Index bytes);
    static Result beginCapture(Stream stream);
    static Result endCapture(Stream stream, Graph& graph);
    static Result launchGraph(Graph graph, Stream stream);
    static Result destroyGraph(Graph graph);
    static Result addMark(Stream stream, Event event, void*& mark);
    static Result setMark(Graph, void* mark, Event event);
    static Result load(void const* entry, std::string_view kernelName, DeviceProperties const& device,
                       Function& function, KernelAttributes& attributes);
    static Result allowDynamicShared(Function const&, Index);
    static Result blocksPerMultiprocessor(Function const& function, int threads, Index dynamicBytes, int& blocks);
    static Result launch(Function const& function, Stream stream, detail::LaunchConfig const& config,
                         void** parameters);
    static Result launchCooperative(Function const& function, Stream stream, detail::LaunchConfig const& config,
                                    void** parameters);

    /// Hands Boost.Context's switch to a library that was compiled at run time, and links none.
    static void connect(void (*library)(void (*)())) {
        library(reinterpret_cast<void (*)()>(&boost::context::detail::jump_fcontext));
    }
};

static_assert(detail::Api<Cpu> && detail::MarksGraphs<Cpu>);

#if !defined(SURI_DETAIL_HEADER_ONLY)
extern template detail::ApiTable const& detail::apiTable<Cpu>();
#endif

} // namespace suri
