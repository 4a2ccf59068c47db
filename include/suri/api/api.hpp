// What a `TApi` trait is. Back ends only wrap vendor calls; shared logic lives in runtime/.
#pragma once

#include <suri/plan/launch_config.hpp>
#include <suri/plan/limits.hpp>
#include <suri/support/error.hpp>
#include <suri/support/type_name.hpp>

namespace suri {

struct Cuda;
struct Hip;
struct Cpu;
struct OpenCl;
struct Target;

namespace detail {

enum class Memory : unsigned char { device, pinned, managed };

/// Strides in bytes, between rows and between slices.
struct Pitch {
    Index row;
    Index slice;
};

/// A copy of `slices` x `rows` runs of `bytes`. A slice's pitch is a multiple of the row's.
struct BoxCopy {
    void const* from;
    Pitch fromPitch;
    void* to;
    Pitch toPitch;
    Index slices;
    Index rows;
    Index bytes;
};

/// No address of a process has these bits. A simulated GPU's kernel gets those of host memory with them set.
inline constexpr unsigned long unreachableBits = 0xffff'8000'0000'0000;

/// The last page is where a negative index leads from a null pointer.
inline bool isShielded(void const* address) {
    auto const bits = reinterpret_cast<unsigned long>(address);
    return bits >= unreachableBits && bits < ~0xfffUL;
}

/// A function for a stream to call on the host.
struct HostCall {
    void (*run)(HostCall*);
};

/// Every call gives a `Result` and throws only for want of memory or for a bad SURI_* variable. Those after
/// `setContext` act on the current context. A kernel's `parameters` point to the function object, its Config and its
/// arguments.
template <class T>
concept Api =
    requires(typename T::Result result, typename T::Context context, typename T::Stream stream, typename T::Event event,
             typename T::Graph graph, typename T::Function function, int number, bool flag, float milliseconds,
             void* memory, Index bytes, DeviceProperties properties, KernelAttributes attributes, LaunchConfig config,
             BoxCopy box, HostCall* call, void** parameters) {
        T::name;
        T::howToCompile;
        T::maxParameterBytes;
        T::failed(result);
        T::error(result);

        T::deviceCount(number);
        T::describe(number, properties);
        T::deviceContext(number, context);
        T::getContext(context);
        T::setContext(context);

        T::createStream(properties, stream);
        T::destroyStream(stream);
        T::waitForStream(stream);
        T::streamWaitForEvent(stream, event);
        T::call(stream, call);

        T::createEvent(event, flag);
        T::destroyEvent(event);
        T::record(event, stream);
        T::waitForEvent(event);
        T::eventIsDone(event, flag);
        T::elapsed(event, event, milliseconds);

        T::allocate(properties, Memory::device, bytes, memory);
        T::free(Memory::device, memory);
        T::copy(stream, memory, memory, bytes);
        T::copyBox(stream, box);
        T::zero(stream, memory, bytes);

        T::beginCapture(stream);
        T::endCapture(stream, graph);
        T::launchGraph(graph, stream);
        T::destroyGraph(graph);

        T::load(memory, "name", properties, function, attributes);
        T::allowDynamicShared(function, bytes);
        T::blocksPerMultiprocessor(function, number, bytes, number);
        T::launch(function, stream, config, parameters);
        T::launchCooperative(function, stream, config, parameters);
    };

/// An API that can allocate and free in the order of a stream. `createPool` leaves the pool null on a device that
/// cannot.
template <class T>
concept Pooling = requires(typename T::Pool pool, typename T::Stream stream, int index, Index bytes, void* memory) {
    T::createPool(index, pool);
    T::allocateInOrder(pool, stream, bytes, memory);
    T::freeInOrder(stream, memory);
    T::trimPool(pool);
};

/// An API that may ask for a stream that several threads use to be waited for through an event.
template <class T>
concept WaitingByEvent = requires { T::waitsByEvent(); };

/// An API whose devices share pinned and managed memory, and copy between each other's own. Its plain `copy` cannot
/// reach another device's pool.
template <class T>
concept Peering = requires(typename T::Stream stream, void* memory, int device, Index bytes) {
    T::copyPeer(stream, memory, device, memory, device, bytes);
};

/// CUDA's and HIP's number for it.
inline constexpr int relaxedCaptureMode = 2;

/// Whether a call failed only because of a capture. CUDA and HIP number those errors alike.
inline bool isCaptureError(Error const& error) {
    return error.nativeCode() >= 900 && error.nativeCode() <= 908;
}

/// An API whose streams other code can work on, and capture. `captureOf` gives 0 outside a capture, and else a number
/// for it. `callAfterGraph` has the call made once the graph of that capture and its replays have gone, if ever.
/// `reaches` says whether the device can use memory that Suri did not allocate.
template <class T>
concept SharingStreams =
    requires(typename T::Stream stream, Index capture, HostCall* call, int mode, void const* memory, bool flag) {
        T::canCapture(stream);
        T::captureOf(stream, capture);
        T::callAfterGraph(stream, call);
        T::swapCaptureMode(mode);
        T::waitForDevice();
        T::reaches(memory, flag);
    };

/// An API in which some blocks can form a cluster, whose barrier is quicker than a grid's. `clusterBlocks` gives the
/// most such blocks; 0 if the kernel's code has no such barrier.
template <class T>
concept Clustering = requires(typename T::Function function, int number, Index bytes) {
    T::clusterBlocks(function, number, bytes, number);
};

/// An API whose graphs can record events. `addMark` adds that to a capture, and `setMark` changes the event for later
/// replays.
template <class T>
concept MarksGraphs =
    requires(typename T::Stream stream, typename T::Event event, typename T::Graph graph, void* mark) {
        T::addMark(stream, event, mark);
        T::setMark(graph, mark, event);
    };

/// An API that runs one replay of a graph after the other, whichever streams they are in.
template <class T>
concept OrdersReplays = T::ordersReplays;

/// An API whose device can stand in for a target.
template <class T>
concept Simulating = requires(Target const& target, int multiprocessors, DeviceProperties properties) {
    T::describeSimulated(target, multiprocessors, properties);
};

/// An API in which the null stream is a stream.
template <class T>
concept HasDefaultStream = T::hasDefaultStream;

/// An API whose memory is the host's, and whose calls do their work before they return.
template <class T>
concept RunsOnHost = T::runsOnHost;

/// Gives the `address()` that `TApi::load` takes. It is defined only where this file's compiler can build kernels
/// for the API.
template <class TApi, class Kernel, class TConfig, class... Args>
struct EntryPoint;

/// Gives the address of a kernel's entry point for views that are apart, where the API has those.
template <class TApi>
struct ApartEntryPoint {};

/// What `Cuda::load` takes. Each shared library may hold its own copy of CUDA's runtime, which knows only its kernels.
template <class LookUp>
struct SymbolInModule {
    void const* symbol;
    LookUp* lookUp;
    int newestArchitecture; ///< That its source was compiled for, as `__CUDA_ARCH__` counts.
};

/// The name that SURI_KERNEL_NAME gave, and under a GPU compiler the entry point of that name.
template <class Kernel>
struct KernelName {};

template <class Kernel>
concept Named = requires { KernelName<Kernel>::text; };

template <class Kernel>
std::string_view nameOf() {
    if constexpr (Named<Kernel>)
        return KernelName<Kernel>::text;
    else
        return detail::typeName<Kernel>();
}

} // namespace detail
} // namespace suri
