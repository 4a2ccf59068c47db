#pragma once

#include <suri/api/api_table_of.hpp>
#include <suri/api/cuda/driver.hpp>
#include <suri/api/vendor.hpp>

namespace suri {

/// NVIDIA's GPUs, through CUDA 12 or later. Users name this type; its members are Suri's own (see detail::Api).
struct Cuda {
    static constexpr char const* name = "cuda";
    static constexpr char const* howToCompile =
        "Compile that file with nvcc, as suri_add_executable does for SURI_BACKEND=cuda.";
    static constexpr Index maxParameterBytes = CUDART_VERSION >= 12010 ? 32764 : 4096;
    static constexpr bool hasDefaultStream = true;
    static constexpr bool ordersReplays = true;

    /// The nodes of `recorded` stand for those of `runnable`, and last only as long as it does.
    struct Graphs {
        cudaGraph_t recorded = nullptr;
        cudaGraphExec_t runnable = nullptr;
    };

    using Result = cudaError_t;
    using Context = CUctx_st*;
    using Stream = cudaStream_t;
    using Event = cudaEvent_t;
    using Graph = Graphs*;
    using Pool = cudaMemPool_t;

    struct Function {
        cudaFunction_t handle;
        /// Whether its source was compiled for sm_90 or later. It then waits for the kernel ahead of it, and has a
        /// cluster's barrier. Older PTX has neither, on whichever GPU it runs.
        bool hasHopperCode;
    };

    static bool failed(Result status) { return status != cudaSuccess; }

    static Error error(Result status) {
        forget(status);
        return detail::vendorError(status, cudaGetErrorName(status), cudaGetErrorString(status));
    }

    static Result deviceCount(int& count) {
        Result const status = cudaGetDeviceCount(&count);
        return failed(status) ? status : driver().status;
    }

    static Result describe(int index, DeviceProperties& properties) {
        cudaDeviceProp native{};
        if (Result const status = cudaGetDeviceProperties(&native, index); failed(status))
            return status;
        detail::describeCommon(native, detail::join({"sm_", native.major, native.minor}), "sm_90", properties);
        properties.sharedBytesPerBlock = static_cast<Index>(native.sharedMemPerBlockOptin);
        properties.sharedBytesPerMultiprocessor = static_cast<Index>(native.sharedMemPerMultiprocessor);
        properties.maxThreadsPerMultiprocessor = native.maxThreadsPerMultiProcessor;
        properties.maxBlocksPerMultiprocessor = native.maxBlocksPerMultiProcessor;
        properties.hardware.reservedSharedBytes = static_cast<int>(native.reservedSharedMemPerBlock);
        return cudaDeviceGetAttribute(&properties.clockKilohertz, cudaDevAttrClockRate, index);
    }

    static Result deviceContext(int index, Context& context) {
        int device = 0;
        Result const status = driver().getDevice(&device, index);
        return failed(status) ? status : driver().retainPrimaryContext(&context, device);
    }

    static Result getContext(Context& context) { return driver().getContext(&context); }
    static Result setContext(Context context) { return driver().setContext(context); }

    static Result createStream(DeviceProperties const&, Stream& stream) {
        return cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    }
    static Result destroyStream(Stream stream) { return cudaStreamDestroy(stream); }
    static Result waitForStream(Stream stream) { return cudaStreamSynchronize(stream); }
    static Result streamWaitForEvent(Stream stream, Event event) { return cudaStreamWaitEvent(stream, event, 0); }

    /// compute-sanitizer's racecheck (13.0 and 13.2) loses a launch, or hangs, if another thread is synchronising the
    /// stream meanwhile. It copes with an event, but waiting for one spins even where the user has asked to sleep.
    static bool waitsByEvent() {
        unsigned flags = 0;
        return !failed(cudaGetDeviceFlags(&flags)) && (flags & cudaDeviceScheduleBlockingSync) == 0;
    }

    static Result call(Stream stream, detail::HostCall* call) {
        return cudaLaunchHostFunc(stream, detail::runHostCall, call);
    }

    static Result createEvent(Event& event, bool timed) {
        return cudaEventCreateWithFlags(&event, timed ? cudaEventDefault : cudaEventDisableTiming);
    }

    static Result destroyEvent(Event event) { return cudaEventDestroy(event); }
    static Result record(Event event, Stream stream) { return cudaEventRecord(event, stream); }
    static Result waitForEvent(Event event) { return cudaEventSynchronize(event); }

    static Result eventIsDone(Event event, bool& done) {
        Result const status = cudaEventQuery(event);
        done = status == cudaSuccess;
        if (status != cudaErrorNotReady)
            return status;
        forget(status);
        return cudaSuccess;
    }

    static Result elapsed(Event start, Event stop, float& milliseconds) {
        return cudaEventElapsedTime(&milliseconds, start, stop);
    }

    static Result createPool(int index, Pool& pool) {
        int supported = 0;
        Result status = cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, index);
        if (failed(status) || supported == 0)
            return status;
        auto const properties = detail::poolProperties<cudaMemPoolProps>(index);
        auto keep = detail::keepAllFreedBytes;
        status = cudaMemPoolCreate(&pool, &properties);
        return failed(status) ? status : cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep);
    }

    static Result allocateInOrder(Pool pool, Stream stream, Index bytes, void*& memory) {
        return cudaMallocFromPoolAsync(&memory, detail::toSize(bytes), pool, stream);
    }

    static Result trimPool(Pool pool) { return cudaMemPoolTrimTo(pool, 0); }
    static Result freeInOrder(Stream stream, void* memory) { return cudaFreeAsync(memory, stream); }

    static Result allocate(DeviceProperties const&, detail::Memory kind, Index bytes, void*& memory) {
        if (kind == detail::Memory::pinned)
            return cudaHostAlloc(&memory, detail::toSize(bytes), cudaHostAllocPortable);
        if (kind == detail::Memory::managed)
            return cudaMallocManaged(&memory, detail::toSize(bytes), cudaMemAttachGlobal);
        return cudaMalloc(&memory, detail::toSize(bytes));
    }

    static Result free(detail::Memory kind, void* memory) {
        return kind == detail::Memory::pinned ? cudaFreeHost(memory) : cudaFree(memory);
    }

    static Result copy(Stream stream, void const* from, void* to, Index bytes) {
        return cudaMemcpyAsync(to, from, detail::toSize(bytes), cudaMemcpyDefault, stream);
    }

    static Result copyPeer(Stream stream, void const* from, int fromDevice, void* to, int toDevice, Index bytes) {
        return cudaMemcpyPeerAsync(to, toDevice, from, fromDevice, detail::toSize(bytes), stream);
    }

    static Result copyBox(Stream stream, detail::BoxCopy const& box) {
        auto const parameters = detail::boxParameters<cudaMemcpy3DParms>(box);
        return cudaMemcpy3DAsync(&parameters, stream);
    }

    static Result zero(Stream stream, void* memory, Index bytes) {
        return cudaMemsetAsync(memory, 0, detail::toSize(bytes), stream);
    }

    /// Relaxed, since this thread and others may allocate meanwhile.
    static Result beginCapture(Stream stream) { return cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed); }

    static Result endCapture(Stream stream, Graph& graph) {
        Graphs made;
        Result status = cudaStreamEndCapture(stream, &made.recorded);
        if (failed(status))
            return status;
        status = cudaGraphInstantiateWithFlags(&made.runnable, made.recorded, 0);
        if (failed(status))
            static_cast<void>(cudaGraphDestroy(made.recorded));
        else
            graph = new Graphs{made};
        return status;
    }

    static Result launchGraph(Graph graph, Stream stream) { return cudaGraphLaunch(graph->runnable, stream); }

    static Result destroyGraph(Graph graph) {
        Result const status = cudaGraphExecDestroy(graph->runnable);
        static_cast<void>(cudaGraphDestroy(graph->recorded));
        delete graph;
        return status;
    }

    /// The new node is then the only one that the capture's next work depends on.
    static Result addMark(Stream stream, Event event, void*& mark) {
        cudaStreamCaptureStatus state = cudaStreamCaptureStatusNone;
        cudaGraphNode_t const* nodes = nullptr;
        size_t count = 0;
        Result status = cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal);
        if (!failed(status))
            status = driver().captureInfo(stream, &state, nullptr, nullptr, &nodes, &count);
        if (failed(status) || count != 1)
            return failed(status) ? status : cudaErrorStreamCaptureInvalidated;
        mark = nodes[0];
        return status;
    }

    static Result setMark(Graph graph, void* mark, Event event) {
        return cudaGraphExecEventRecordNodeSetEvent(graph->runnable, static_cast<cudaGraphNode_t>(mark), event);
    }

    static bool canCapture(Stream stream) { return !detail::isLegacyStream(stream); }

    static Result captureOf(Stream stream, Index& capture) {
        cudaStreamCaptureStatus state = cudaStreamCaptureStatusNone;
        unsigned long long id = 0;
        Result const status = driver().captureInfo(stream, &state, &id, nullptr, nullptr, nullptr);
        if (status == cudaErrorStreamCaptureImplicit || state == cudaStreamCaptureStatusInvalidated)
            capture = detail::unusableCapture;
        else if (state == cudaStreamCaptureStatusActive)
            capture = static_cast<Index>(id) + 1;
        return status;
    }

    static Result callAfterGraph(Stream stream, detail::HostCall* call) {
        cudaStreamCaptureStatus state = cudaStreamCaptureStatusNone;
        cudaGraph_t graph = nullptr;
        cudaUserObject_t object = nullptr;
        Result status = driver().captureInfo(stream, &state, nullptr, &graph, nullptr, nullptr);
        if (!failed(status) && state != cudaStreamCaptureStatusActive)
            status = cudaErrorStreamCaptureInvalidated;
        if (!failed(status))
            status = cudaUserObjectCreate(&object, call, detail::runHostCall, 1, cudaUserObjectNoDestructorSync);
        return failed(status) ? status : cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove);
    }

    static Result swapCaptureMode(int& mode) { return driver().swapCaptureMode(&mode); }
    static Result waitForDevice() { return cudaDeviceSynchronize(); }

    static Result reaches(void const* memory, bool& reached) {
        cudaPointerAttributes attributes{};
        Result const status = cudaPointerGetAttributes(&attributes, memory);
        reached = !failed(status) && attributes.type != cudaMemoryTypeUnregistered;
        return status;
    }

    static Result load(void const* entry, std::string_view, DeviceProperties const&, Function& function,
                       KernelAttributes& attributes) {
        auto const& place = *static_cast<detail::SymbolInModule<decltype(cudaGetFuncBySymbol)> const*>(entry);
        Result status = place.lookUp(&function.handle, place.symbol);
        if (!failed(status))
            status = readAttributes(function, attributes);
        // Link-time optimisation can make code for sm_90 of source that was compiled for less.
        function.hasHopperCode &= place.newestArchitecture >= 900;
        return status;
    }

    static Result loadModule(void const* image, char const* symbol, void*& module, Function& function,
                             KernelAttributes& attributes) {
        Result status = driver().loadModule(&module, image);
        if (!failed(status))
            status = driver().findFunction(&function.handle, module, symbol);
        return failed(status) ? status : readAttributes(function, attributes);
    }

    static Result unloadModule(void* module) { return driver().unloadModule(module); }

    static Result allowDynamicShared(Function function, Index bytes) {
        return driver().setAttribute(function.handle, detail::CudaDriver::Attribute::maxDynamicSharedBytes,
                                     static_cast<int>(bytes));
    }

    static Result blocksPerMultiprocessor(Function function, int threads, Index dynamicBytes, int& blocks) {
        return driver().occupancy(&blocks, function.handle, threads, detail::toSize(dynamicBytes));
    }

    static Result clusterBlocks(Function function, int threads, Index dynamicBytes, int& blocks) {
        constexpr int portableBlocks = 8;
        auto const launch = nativeConfig({{1, 1, portableBlocks}, {1, 1, threads}, dynamicBytes}, nullptr, nullptr, 0);
        return function.hasHopperCode ? driver().clusterBlocks(&blocks, function.handle, &launch) : cudaSuccess;
    }

    /// A programmatic dependent launch, where the kernel waits for the one ahead of it itself. Before 12.3 a graph
    /// cannot hold one.
    static Result launch(Function function, Stream stream, detail::LaunchConfig const& config, void** parameters) {
        cudaLaunchAttribute dependent{};
        dependent.id = cudaLaunchAttributeProgrammaticStreamSerialization;
        dependent.val.programmaticStreamSerializationAllowed = 1;
        detail::CudaDriver const& calls = driver();
        auto const launch =
            nativeConfig(config, stream, &dependent, function.hasHopperCode && calls.version >= 12030 ? 1 : 0);
        return calls.launch(&launch, function.handle, parameters, nullptr);
    }

    static Result launchCooperative(Function function, Stream stream, detail::LaunchConfig const& config,
                                    void** parameters) {
        cudaLaunchAttribute attributes[2] = {};
        attributes[0].id = cudaLaunchAttributeCooperative;
        attributes[0].val.cooperative = 1;
        auto const launch = nativeConfig(config, stream, attributes, config.oneCluster ? 2 : 1);
        attributes[1].id = cudaLaunchAttributeClusterDimension;
        attributes[1].val.clusterDim = {launch.blocks.x, launch.blocks.y, launch.blocks.z};
        return driver().launch(&launch, function.handle, parameters, nullptr);
    }

private:
    static detail::CudaDriver const& driver() { return detail::CudaDriver::get(); }

    /// Suri deals with this status, so the user's own cudaGetLastError should not find it again.
    static void forget(Result status) {
        if (cudaPeekAtLastError() == status)
            cudaGetLastError();
    }

    static Result readAttributes(Function& function, KernelAttributes& attributes) {
        using Attribute = detail::CudaDriver::Attribute;
        Result status = cudaSuccess;
        auto const read = [&status, &function](Attribute attribute) {
            int value = 0;
            if (!failed(status))
                status = driver().getAttribute(&value, attribute, function.handle);
            return value;
        };
        attributes.registers = read(Attribute::registers);
        attributes.staticSharedBytes = read(Attribute::staticSharedBytes);
        attributes.constantBytes = read(Attribute::constantBytes);
        attributes.localBytes = read(Attribute::localBytes);
        attributes.maxThreadsPerBlock = read(Attribute::maxThreadsPerBlock);
        attributes.isaVersion = read(Attribute::binaryVersion);
        function.hasHopperCode = read(Attribute::ptxVersion) >= 90;
        return status;
    }

    static detail::CudaDriver::LaunchConfig nativeConfig(detail::LaunchConfig const& config, Stream stream,
                                                         cudaLaunchAttribute* attributes, unsigned count) {
        return {detail::toDim3<dim3>(config.blocks),
                detail::toDim3<dim3>(config.threads),
                detail::toUnsigned(config.dynamicSharedBytes),
                stream,
                attributes,
                count};
    }
};

static_assert(detail::Api<Cuda> && detail::SharingStreams<Cuda> && detail::MarksGraphs<Cuda>);

#if !defined(SURI_DETAIL_HEADER_ONLY) && (defined(SURI_DETAIL_RUNTIME_HAS_CUDA) || !defined(SURI_DETAIL_HOST_PASS))
extern template detail::ApiTable const& detail::apiTable<Cuda>();
#endif

#if defined(SURI_DETAIL_FILE_API_CUDA) && defined(SURI_DETAIL_HOST_PASS)
detail::ApiTable const& detail::linkedCuda() { // NOLINT(misc-definitions-in-headers): it is weak.
    return apiTable<Cuda>();
}
#endif

} // namespace suri
