#pragma once

#include <suri/api/cuda/driver.hpp>
#include <suri/api/vendor.hpp>

namespace suri {

/// NVIDIA's GPUs, through CUDA 12 or later. Users name this type; its members are Suri's own (see detail::Api).
struct Cuda {
    static constexpr char const* name = "cuda";
    static constexpr Index maxParameterBytes = CUDART_VERSION >= 12010 ? 32764 : 4096;

    using Status = cudaError_t;
    using Context = CUctx_st*;
    using Stream = cudaStream_t;
    using Event = cudaEvent_t;
    using Graph = cudaGraphExec_t;
    using Pool = cudaMemPool_t;
    using Function = cudaFunction_t;

    static bool failed(Status status) { return status != cudaSuccess; }

    static Error error(Status status) {
        forget(status);
        return detail::vendorError(status, cudaGetErrorName(status), cudaGetErrorString(status));
    }

    static Status deviceCount(int& count) {
        Status const status = cudaGetDeviceCount(&count);
        return failed(status) ? status : driver().status;
    }

    static Status describe(int index, DeviceProperties& properties) {
        cudaDeviceProp native{};
        if (Status const status = cudaGetDeviceProperties(&native, index); failed(status))
            return status;
        detail::describeCommon(native, detail::join({"sm_", native.major, native.minor}), "sm_90", properties);
        properties.sharedBytesPerBlock = static_cast<Index>(native.sharedMemPerBlockOptin);
        properties.sharedBytesPerMultiprocessor = static_cast<Index>(native.sharedMemPerMultiprocessor);
        properties.maxThreadsPerMultiprocessor = native.maxThreadsPerMultiProcessor;
        properties.maxBlocksPerMultiprocessor = native.maxBlocksPerMultiProcessor;
        properties.allotment.reservedSharedBytes = static_cast<int>(native.reservedSharedMemPerBlock);
        return cudaDeviceGetAttribute(&properties.clockKilohertz, cudaDevAttrClockRate, index);
    }

    static Status deviceContext(int index, Context& context) {
        int device = 0;
        Status const status = driver().getDevice(&device, index);
        return failed(status) ? status : driver().retainPrimaryContext(&context, device);
    }

    static Status getContext(Context& context) { return driver().getContext(&context); }
    static Status setContext(Context context) { return driver().setContext(context); }

    static Status createStream(Stream& stream) { return cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking); }
    static Status destroyStream(Stream stream) { return cudaStreamDestroy(stream); }
    static Status waitForStream(Stream stream) { return cudaStreamSynchronize(stream); }
    static Status streamWaitForEvent(Stream stream, Event event) { return cudaStreamWaitEvent(stream, event, 0); }

    /// compute-sanitizer's racecheck (13.0 and 13.2) loses a launch, or hangs, if another thread is synchronising the
    /// stream meanwhile. It copes with an event, but waiting for one spins even where the user has asked to sleep.
    static bool waitsByEvent() {
        unsigned flags = 0;
        return !failed(cudaGetDeviceFlags(&flags)) && (flags & cudaDeviceScheduleBlockingSync) == 0;
    }

    static Status call(Stream stream, detail::HostCall* call) {
        auto const run = [](void* data) {
            static_cast<detail::HostCall*>(data)->run(static_cast<detail::HostCall*>(data));
        };
        return cudaLaunchHostFunc(stream, run, call);
    }

    static Status createEvent(Event& event, bool timed) {
        return cudaEventCreateWithFlags(&event, timed ? cudaEventDefault : cudaEventDisableTiming);
    }

    static Status destroyEvent(Event event) { return cudaEventDestroy(event); }
    static Status record(Event event, Stream stream) { return cudaEventRecord(event, stream); }
    static Status waitForEvent(Event event) { return cudaEventSynchronize(event); }

    static Status eventIsDone(Event event, bool& done) {
        Status const status = cudaEventQuery(event);
        done = status == cudaSuccess;
        if (status != cudaErrorNotReady)
            return status;
        forget(status);
        return cudaSuccess;
    }

    static Status elapsed(Event start, Event stop, float& milliseconds) {
        return cudaEventElapsedTime(&milliseconds, start, stop);
    }

    static Status createPool(int index, Pool& pool) {
        int supported = 0;
        Status status = cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, index);
        if (failed(status) || supported == 0)
            return status;
        auto const properties = detail::poolProperties<cudaMemPoolProps>(index);
        auto keep = detail::keepAllFreedBytes;
        status = cudaMemPoolCreate(&pool, &properties);
        return failed(status) ? status : cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep);
    }

    static Status allocateInOrder(Pool pool, Stream stream, Index bytes, void*& memory) {
        return cudaMallocFromPoolAsync(&memory, detail::toSize(bytes), pool, stream);
    }

    static Status trimPool(Pool pool) { return cudaMemPoolTrimTo(pool, 0); }
    static Status freeInOrder(Stream stream, void* memory) { return cudaFreeAsync(memory, stream); }

    static Status allocate(DeviceProperties const&, detail::Memory kind, Index bytes, void*& memory) {
        if (kind == detail::Memory::pinned)
            return cudaHostAlloc(&memory, detail::toSize(bytes), cudaHostAllocPortable);
        if (kind == detail::Memory::managed)
            return cudaMallocManaged(&memory, detail::toSize(bytes), cudaMemAttachGlobal);
        return cudaMalloc(&memory, detail::toSize(bytes));
    }

    static Status free(detail::Memory kind, void* memory) {
        return kind == detail::Memory::pinned ? cudaFreeHost(memory) : cudaFree(memory);
    }

    static Status copy(Stream stream, void const* from, void* to, Index bytes) {
        return cudaMemcpyAsync(to, from, detail::toSize(bytes), cudaMemcpyDefault, stream);
    }

    static Status copyPeer(Stream stream, void const* from, int fromDevice, void* to, int toDevice, Index bytes) {
        return cudaMemcpyPeerAsync(to, toDevice, from, fromDevice, detail::toSize(bytes), stream);
    }

    static Status copyBox(Stream stream, detail::BoxCopy const& box) {
        auto const parameters = detail::boxParameters<cudaMemcpy3DParms>(box);
        return cudaMemcpy3DAsync(&parameters, stream);
    }

    static Status zero(Stream stream, void* memory, Index bytes) {
        return cudaMemsetAsync(memory, 0, detail::toSize(bytes), stream);
    }

    /// Relaxed, since this thread and others may allocate meanwhile.
    static Status beginCapture(Stream stream) { return cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed); }

    static Status endCapture(Stream stream, Graph& graph) {
        cudaGraph_t recorded = nullptr;
        Status status = cudaStreamEndCapture(stream, &recorded);
        if (failed(status))
            return status;
        status = cudaGraphInstantiateWithFlags(&graph, recorded, 0);
        static_cast<void>(cudaGraphDestroy(recorded));
        return status;
    }

    static Status launchGraph(Graph graph, Stream stream) { return cudaGraphLaunch(graph, stream); }
    static Status destroyGraph(Graph graph) { return cudaGraphExecDestroy(graph); }

    static Status load(void const* entry, std::string_view, DeviceProperties const&, Function& function,
                       KernelAttributes& attributes) {
        auto const& place = *static_cast<detail::SymbolInModule<decltype(cudaGetFuncBySymbol)> const*>(entry);
        Status const status = place.lookUp(&function, place.symbol);
        return failed(status) ? status : readAttributes(function, attributes);
    }

    static Status loadModule(void const* image, char const* symbol, void*& module, Function& function,
                             KernelAttributes& attributes) {
        Status status = driver().loadModule(&module, image);
        if (!failed(status))
            status = driver().findFunction(&function, module, symbol);
        return failed(status) ? status : readAttributes(function, attributes);
    }

    static Status unloadModule(void* module) { return driver().unloadModule(module); }

    static Status allowDynamicShared(Function function, Index bytes) {
        return driver().setAttribute(function, detail::CudaDriver::Attribute::maxDynamicSharedBytes,
                                     static_cast<int>(bytes));
    }

    static Status blocksPerMultiprocessor(Function function, int threads, Index dynamicBytes, int& blocks) {
        return driver().occupancy(&blocks, function, threads, detail::toSize(dynamicBytes));
    }

    static Status launch(Function function, Stream stream, detail::Shape const& shape, void** parameters) {
        return launchWith(nullptr, function, stream, shape, parameters);
    }

    static Status launchCooperative(Function function, Stream stream, detail::Shape const& shape, void** parameters) {
        cudaLaunchAttribute attribute{};
        attribute.id = cudaLaunchAttributeCooperative;
        attribute.val.cooperative = 1;
        return launchWith(&attribute, function, stream, shape, parameters);
    }

private:
    static detail::CudaDriver const& driver() { return detail::CudaDriver::get(); }

    /// Suri deals with this status, so the user's own cudaGetLastError should not find it again.
    static void forget(Status status) {
        if (cudaPeekAtLastError() == status)
            cudaGetLastError();
    }

    static Status readAttributes(Function function, KernelAttributes& attributes) {
        using Attribute = detail::CudaDriver::Attribute;
        Status status = cudaSuccess;
        auto const read = [&status, &function](Attribute attribute) {
            int value = 0;
            if (!failed(status))
                status = driver().getAttribute(&value, attribute, function);
            return value;
        };
        attributes.registers = read(Attribute::registers);
        attributes.staticSharedBytes = read(Attribute::staticSharedBytes);
        attributes.constantBytes = read(Attribute::constantBytes);
        attributes.localBytes = read(Attribute::localBytes);
        attributes.maxThreadsPerBlock = read(Attribute::maxThreadsPerBlock);
        attributes.isaVersion = read(Attribute::binaryVersion);
        return status;
    }

    static Status launchWith(cudaLaunchAttribute* attribute, Function function, Stream stream,
                             detail::Shape const& shape, void** parameters) {
        detail::CudaDriver::LaunchConfig const config{detail::toDim3<dim3>(shape.blocks),
                                                      detail::toDim3<dim3>(shape.threads),
                                                      detail::toUnsigned(shape.dynamicSharedBytes),
                                                      stream,
                                                      attribute,
                                                      attribute != nullptr ? 1U : 0U};
        return driver().launch(&config, function, parameters, nullptr);
    }
};

static_assert(detail::Api<Cuda>);

} // namespace suri
