// What a `TApi` is: a thin table of one vendor's calls. All logic stands above it, once.
#pragma once

#include <suri/plan/error.hpp>
#include <suri/plan/shape.hpp>

namespace suri {

struct Cuda;
struct Hip;
struct Cpu;

namespace detail {

/// The GPU API whose kernels this file can hold, or a type that is never complete. Use it in a default template
/// argument only, so that files of different compilers get different symbols.
#if defined(SURI_DETAIL_FILE_API_CUDA)
using FileGpu = Cuda;
#elif defined(SURI_DETAIL_FILE_API_HIP)
using FileGpu = Hip;
#else
using FileGpu = struct NoGpu;
#endif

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

/// A function for a stream to call on the host.
struct HostCall {
    void (*run)(HostCall*);
};

/// Every call gives a `Status` and throws only for want of memory or for a bad SURI_* variable. Those after
/// `setContext` act on the current context. A kernel's `parameters` point to the function object, its Config and its
/// arguments.
template <class T>
concept Api = requires(typename T::Status status, typename T::Context context, typename T::Stream stream,
                       typename T::Event event, typename T::Graph graph, typename T::Function function, int number,
                       bool flag, float milliseconds, void* memory, Index bytes, DeviceProperties properties,
                       KernelAttributes attributes, Shape shape, BoxCopy box, HostCall* call, void** parameters) {
    T::name;
    T::maxParameterBytes;
    T::failed(status);
    T::error(status);

    T::deviceCount(number);
    T::describe(number, properties);
    T::deviceContext(number, context);
    T::getContext(context);
    T::setContext(context);

    T::createStream(stream);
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
    T::launch(function, stream, shape, parameters);
    T::launchCooperative(function, stream, shape, parameters);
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

/// Gives the `address()` that `TApi::load` takes. It is defined only where this file's compiler can build kernels
/// for the API.
template <class TApi, class Kernel, class TConfig, class... Args>
struct EntryPoint;

/// What `Cuda::load` takes. Each shared library may hold its own copy of CUDA's runtime, which knows only its kernels.
template <class LookUp>
struct SymbolInModule {
    void const* symbol;
    LookUp* lookUp;
};

/// The name that SURI_KERNEL_NAME gave, and under a GPU compiler the entry point of that name.
template <class Kernel>
struct KernelName {};

template <class Kernel>
concept Named = requires { KernelName<Kernel>::text; };

/// The name of a type, taken from the compiler's description of this function.
template <class T>
std::string_view typeName() {
    std::string_view const signature = __PRETTY_FUNCTION__;
    auto const first = signature.find("T = ") + 4;
    auto const semicolon = signature.find(';', first);
    return signature.substr(first, (semicolon == std::string_view::npos ? signature.rfind(']') : semicolon) - first);
}

template <class Kernel>
std::string_view nameOf() {
    if constexpr (Named<Kernel>)
        return KernelName<Kernel>::text;
    else
        return typeName<Kernel>();
}

} // namespace detail
} // namespace suri
