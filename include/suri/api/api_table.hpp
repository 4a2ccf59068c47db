// A `TApi` trait as a table of functions, so that the runtime is not a template.
#pragma once

#include <suri/api/api.hpp>
#include <suri/support/linkage.hpp>
#include <suri/support/problem.hpp>

namespace suri::detail {

/// A trait's `Context`, `Stream`, `Event`, `Graph` or `Pool`.
using Handle = void*;

/// A trait's `Function`.
struct FunctionHandle {
    void* words[4] = {};
};

/// Each function is the trait's of that name, with handles for its types. See `Api` for the contract.
class ApiTable {
public:
    /// Which of the optional concepts of api.hpp the trait has. The functions of the others must not be called.
    struct Features {
        bool pooling;
        bool waitingByEvent;
        bool peering;
        bool sharingStreams;
        bool graphMarks;
        bool ordersReplays;
        bool simulating;
        bool defaultStream;
        bool runsOnHost;
    };

    char const* const name;
    Features const has;
    char const* const howToCompile; ///< A sentence for a user whose file has no code for the API.

    /// Each shared library may have its own table of an API.
    bool isOf(char const* api) const { return name == api || __builtin_strcmp(name, api) == 0; }

    /// The names of what a `Stream` and an `Event` point to.
    virtual std::string_view streamType() const = 0;
    virtual std::string_view eventType() const = 0;

    virtual Problem deviceCount(int& count) const = 0;
    virtual Problem describe(int index, DeviceProperties& properties) const = 0;
    virtual Problem describeSimulated(Target const& target, int multiprocessors,
                                      DeviceProperties& properties) const = 0;
    virtual Problem deviceContext(int index, Handle& context) const = 0;
    virtual Problem getContext(Handle& context) const = 0;
    virtual Problem setContext(Handle context) const = 0;

    virtual Problem createStream(DeviceProperties const& device, Handle& stream) const = 0;
    virtual Problem destroyStream(Handle stream) const = 0;
    virtual Problem waitForStream(Handle stream) const = 0;
    virtual Problem streamWaitForEvent(Handle stream, Handle event) const = 0;
    virtual Problem call(Handle stream, HostCall* call) const = 0;
    virtual bool waitsByEvent() const = 0;

    virtual Problem createEvent(Handle& event, bool timed) const = 0;
    virtual Problem destroyEvent(Handle event) const = 0;
    virtual Problem record(Handle& event, Handle stream) const = 0;
    virtual Problem waitForEvent(Handle event) const = 0;
    virtual Problem eventIsDone(Handle event, bool& done) const = 0;
    virtual Problem elapsed(Handle start, Handle stop, float& milliseconds) const = 0;

    virtual Problem allocate(DeviceProperties const& device, Memory kind, Index bytes, void*& memory) const = 0;
    virtual Problem free(Memory kind, void* memory) const = 0;
    virtual Problem createPool(int index, Handle& pool) const = 0;
    virtual Problem allocateInOrder(Handle pool, Handle stream, Index bytes, void*& memory) const = 0;
    virtual Problem freeInOrder(Handle stream, void* memory) const = 0;
    virtual Problem trimPool(Handle pool) const = 0;
    virtual Problem copy(Handle stream, void const* from, void* to, Index bytes) const = 0;
    virtual Problem copyBox(Handle stream, BoxCopy const& box) const = 0;
    virtual Problem copyPeer(Handle stream, void const* from, int fromDevice, void* to, int toDevice,
                             Index bytes) const = 0;
    virtual Problem zero(Handle stream, void* memory, Index bytes) const = 0;

    virtual Problem beginCapture(Handle stream) const = 0;
    virtual Problem endCapture(Handle stream, Handle& graph) const = 0;
    virtual Problem launchGraph(Handle graph, Handle stream) const = 0;
    virtual Problem destroyGraph(Handle graph) const = 0;
    virtual Problem addMark(Handle stream, Handle event, Handle& mark) const = 0;
    virtual Problem setMark(Handle graph, Handle mark, Handle event) const = 0;

    virtual bool canCapture(Handle stream) const = 0;
    virtual Problem captureOf(Handle stream, Index& capture) const = 0;
    virtual Problem callAfterGraph(Handle stream, HostCall* call) const = 0;
    virtual Problem swapCaptureMode(int& mode) const = 0;
    virtual Problem waitForDevice() const = 0;
    virtual Problem reaches(void const* memory, bool& reached) const = 0;

    virtual Problem load(void const* entry, std::string_view kernel, DeviceProperties const& device,
                         FunctionHandle& function, KernelAttributes& attributes) const = 0;
    virtual Problem allowDynamicShared(FunctionHandle const& function, Index bytes) const = 0;
    virtual Problem blocksPerMultiprocessor(FunctionHandle const& function, int threads, Index dynamicBytes,
                                            int& blocks) const = 0;
    /// 0 for an API without clusters.
    virtual Problem clusterBlocks(FunctionHandle const& function, int threads, Index dynamicBytes,
                                  int& blocks) const = 0;
    virtual bool canLaunchCooperative(FunctionHandle const& function) const = 0;
    virtual Problem launch(FunctionHandle const& function, Handle stream, LaunchConfig const& config, void** parameters,
                           bool cooperative) const = 0;

protected:
    constexpr ApiTable(char const* api, Features features, char const* advice)
        : name{api}, has{features}, howToCompile{advice} {}
    ~ApiTable() = default;
};

/// Defined in api_table_of.hpp.
template <class TApi>
ApiTable const& apiTable();

/// Null unless the program has a file that was compiled for that API, which defines it.
[[gnu::weak, gnu::visibility("default")]] ApiTable const& linkedCuda();
[[gnu::weak, gnu::visibility("default")]] ApiTable const& linkedHip();

} // namespace suri::detail
