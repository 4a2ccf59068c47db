#pragma once

#include <suri/api/api_table_of.hpp>
#include <suri/api/hip/module.hpp>

namespace suri {

/// AMD's GPUs, through HIP 5.2 or later. Users name this type; its members are Suri's own (see detail::Api).
struct Hip {
    static constexpr char const* name = "hip";
    static constexpr char const* howToCompile =
        "Compile that file with hipcc, as suri_add_executable does for SURI_BACKEND=hip.";
    static constexpr Index maxParameterBytes = 4096;
    static constexpr bool hasDefaultStream = true;

    using Result = hipError_t;
    using Context = int;
    using Stream = hipStream_t;
    using Event = hipEvent_t;
    using Graph = hipGraphExec_t;
    using Pool = hipMemPool_t;
    using Function = detail::HipFunction;

    static bool failed(Result status) { return status != hipSuccess; }

    static Error error(Result status) {
        forget(status);
        // Which of these ROCm gives for a program without code for the device depends on its version and on the call.
        bool const noCode = status == hipErrorInvalidDeviceFunction || status == hipErrorInvalidImage ||
                            status == hipErrorInvalidKernelFile;
        return detail::vendorError(status, hipGetErrorName(status), hipGetErrorString(status), noCode);
    }

    static Result deviceCount(int& count) { return hipGetDeviceCount(&count); }

    static Result describe(int index, DeviceProperties& properties) {
        hipDeviceProp_t native{};
        if (Result const status = hipGetDeviceProperties(&native, index); failed(status))
            return status;
#if defined(__HIP_PLATFORM_NVIDIA__)
        detail::describeCommon(native, detail::join({"sm_", native.major, native.minor}), "sm_90", properties);
        // HIP 5 cannot ask for the limit after the opt-in.
        int optIn = 0;
        static_cast<void>(cudaDeviceGetAttribute(&optIn, cudaDevAttrMaxSharedMemoryPerBlockOptin, index));
        properties.sharedBytesPerBlock = suri::max(optIn, static_cast<Index>(native.sharedMemPerBlock));
#else
        // The figures for a whole multiprocessor are the target's: the runtime's are wrong on RDNA.
        std::string const architecture = detail::spelling(native.gcnArchName);
        detail::describeCommon(native, architecture, native.warpSize == 64 ? "gfx942" : "gfx1030", properties);
        properties.sharedBytesPerBlock = static_cast<Index>(native.sharedMemPerBlock);
        properties.sharedBytesPerMultiprocessor =
            suri::max(properties.sharedBytesPerMultiprocessor, properties.sharedBytesPerBlock);
        if (properties.hardware.cooperativeGranule > 0 && hidesMultiprocessors(index, native.multiProcessorCount))
            properties.hardware.cooperativeGranule = 0;
#endif
        properties.clockKilohertz = native.clockRate;
        properties.traits.fullCapture = false;
        properties.traits.eventsNeedStream = true;
        return hipSuccess;
    }

    static Result deviceContext(int index, Context& context) {
        context = index;
        return hipSuccess;
    }

    static Result getContext(Context& context) { return hipGetDevice(&context); }
    static Result setContext(Context context) { return hipSetDevice(context); }

    static Result createStream(DeviceProperties const&, Stream& stream) {
        return hipStreamCreateWithFlags(&stream, hipStreamNonBlocking);
    }
    static Result destroyStream(Stream stream) { return hipStreamDestroy(stream); }
    static Result waitForStream(Stream stream) { return hipStreamSynchronize(stream); }
    static Result streamWaitForEvent(Stream stream, Event event) { return hipStreamWaitEvent(stream, event, 0); }

    /// HIP 5.2 declares hipLaunchHostFunc and does not export it.
    static Result call(Stream stream, detail::HostCall* call) {
        auto const run = [](Stream, Result earlier, void* data) {
            if (!failed(earlier))
                detail::runHostCall(data);
        };
        return hipStreamAddCallback(stream, run, call, 0);
    }

    static Result createEvent(Event& event, bool timed) {
        return hipEventCreateWithFlags(&event, timed ? hipEventDefault : hipEventDisableTiming);
    }

    static Result destroyEvent(Event event) { return hipEventDestroy(event); }
    static Result record(Event event, Stream stream) { return hipEventRecord(event, stream); }
    static Result waitForEvent(Event event) { return hipEventSynchronize(event); }

    static Result eventIsDone(Event event, bool& done) {
        Result const status = hipEventQuery(event);
        done = status == hipSuccess;
        if (status != hipErrorNotReady)
            return status;
        forget(status);
        return hipSuccess;
    }

    static Result elapsed(Event start, Event stop, float& milliseconds) {
        return hipEventElapsedTime(&milliseconds, start, stop);
    }

    static Result createPool(int index, Pool& pool) {
        int supported = 0;
        Result status = hipDeviceGetAttribute(&supported, hipDeviceAttributeMemoryPoolsSupported, index);
        if (failed(status) || supported == 0 || !poolsAreSound())
            return status;
        auto const properties = detail::poolProperties<hipMemPoolProps>(index);
        auto keep = detail::keepAllFreedBytes;
        status = hipMemPoolCreate(&pool, &properties);
        return failed(status) ? status : hipMemPoolSetAttribute(pool, releaseThreshold, &keep);
    }

    static Result allocateInOrder(Pool pool, Stream stream, Index bytes, void*& memory) {
        Result const status = hipMallocFromPoolAsync(&memory, detail::toSize(bytes), pool, stream);
        // Older versions call it a success when the memory has run out.
        return !failed(status) && memory == nullptr ? hipErrorOutOfMemory : status;
    }

    static Result trimPool(Pool pool) { return hipMemPoolTrimTo(pool, 0); }

    static Result freeInOrder(Stream stream, void* memory) { return hipFreeAsync(memory, stream); }

    static Result allocate(DeviceProperties const&, detail::Memory kind, Index bytes, void*& memory) {
        // With the first flag alone, a running kernel and the host would not see each other's writes.
        if (kind == detail::Memory::pinned)
            return hipHostMalloc(&memory, detail::toSize(bytes), hipHostMallocPortable | hipHostMallocMapped);
        if (kind == detail::Memory::managed)
            return hipMallocManaged(&memory, detail::toSize(bytes), hipMemAttachGlobal);
        return hipMalloc(&memory, detail::toSize(bytes));
    }

    static Result free(detail::Memory kind, void* memory) {
        return kind == detail::Memory::pinned ? hipHostFree(memory) : hipFree(memory);
    }

    static Result copy(Stream stream, void const* from, void* to, Index bytes) {
        return hipMemcpyAsync(to, from, detail::toSize(bytes), hipMemcpyDefault, stream);
    }

    static Result copyPeer(Stream stream, void const* from, int fromDevice, void* to, int toDevice, Index bytes) {
        return hipMemcpyPeerAsync(to, toDevice, from, fromDevice, detail::toSize(bytes), stream);
    }

    static Result copyBox(Stream stream, detail::BoxCopy const& box) {
        auto const parameters = detail::boxParameters<hipMemcpy3DParms>(box);
        return hipMemcpy3DAsync(&parameters, stream);
    }

    static Result zero(Stream stream, void* memory, Index bytes) {
        return hipMemsetAsync(memory, 0, detail::toSize(bytes), stream);
    }

    /// Relaxed, since this thread and others may allocate meanwhile.
    static Result beginCapture(Stream stream) { return hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed); }

    static Result endCapture(Stream stream, Graph& graph) {
        hipGraph_t recorded = nullptr;
        Result status = hipStreamEndCapture(stream, &recorded);
        if (failed(status))
            return status;
        status = hipGraphInstantiateWithFlags(&graph, recorded, 0);
        static_cast<void>(hipGraphDestroy(recorded));
        return status;
    }

    static Result launchGraph(Graph graph, Stream stream) { return hipGraphLaunch(graph, stream); }
    static Result destroyGraph(Graph graph) { return hipGraphExecDestroy(graph); }

    static bool canCapture(Stream stream) { return !detail::isLegacyStream(stream); }

    static Result captureOf(Stream stream, Index& capture) {
        hipStreamCaptureStatus state = hipStreamCaptureStatusNone;
        unsigned long long id = 0;
        Result const status = canCapture(stream) ? hipStreamGetCaptureInfo(stream, &state, &id) : hipSuccess;
        if (state != hipStreamCaptureStatusNone)
            capture = state == hipStreamCaptureStatusActive ? static_cast<Index>(id) + 1 : detail::unusableCapture;
        return status;
    }

    /// HIP 5.2 cannot tell when a graph has gone, so there the call is never made.
    static Result callAfterGraph([[maybe_unused]] Stream stream, [[maybe_unused]] detail::HostCall* call) {
#if HIP_VERSION >= 50300000
        hipStreamCaptureStatus state = hipStreamCaptureStatusNone;
        unsigned long long id = 0;
        hipGraph_t graph = nullptr;
        hipUserObject_t object = nullptr;
        Result status = hipStreamGetCaptureInfo_v2(stream, &state, &id, &graph, nullptr, nullptr);
        if (!failed(status))
            status = hipUserObjectCreate(&object, call, detail::runHostCall, 1, hipUserObjectNoDestructorSync);
        return failed(status) ? status : hipGraphRetainUserObject(graph, object, 1, hipGraphUserObjectMove);
#else
        return hipSuccess;
#endif
    }

    static Result swapCaptureMode(int& mode) {
        auto native = static_cast<hipStreamCaptureMode>(mode);
#if defined(__HIP_PLATFORM_NVIDIA__)
        Result const status = hipCUDAErrorTohipError(cudaThreadExchangeStreamCaptureMode(&native));
#else
        Result const status = hipThreadExchangeStreamCaptureMode(&native);
#endif
        mode = static_cast<int>(native);
        return status;
    }

    static Result waitForDevice() { return hipDeviceSynchronize(); }

    /// For memory that it does not know, HIP 5 fails and HIP 6 gives no pointer for the device.
    static Result reaches(void const* memory, bool& reached) {
        hipPointerAttribute_t attributes{};
        Result const status = hipPointerGetAttributes(&attributes, memory);
        reached = !failed(status) && attributes.devicePointer != nullptr;
        return status;
    }

    static Result load(void const* entry, std::string_view, DeviceProperties const&, Function& function,
                       KernelAttributes& attributes) {
        hipFuncAttributes native{};
        Result const status = hipFuncGetAttributes(&native, entry);
        function = {entry};
        attributes.registers = native.numRegs;
        attributes.staticSharedBytes = static_cast<Index>(native.sharedSizeBytes);
        attributes.constantBytes = detail::constantBytesOf(static_cast<Index>(native.constSizeBytes));
        attributes.localBytes = static_cast<Index>(native.localSizeBytes);
        attributes.maxThreadsPerBlock = native.maxThreadsPerBlock;
        attributes.isaVersion = native.binaryVersion;
        return status;
    }

    static Result loadModule(void const* image, char const* symbol, void*& module, Function& function,
                             KernelAttributes& attributes) {
        return detail::HipModule::load(image, symbol, module, function, attributes);
    }

    static Result unloadModule(void* module) { return hipModuleUnload(static_cast<hipModule_t>(module)); }

    static Result allowDynamicShared([[maybe_unused]] Function const& function, [[maybe_unused]] Index bytes) {
#if defined(__HIP_PLATFORM_NVIDIA__)
        if (function.module != nullptr)
            return function.module->allowDynamicShared(function.inModule, bytes);
        return hipFuncSetAttribute(function.entry, hipFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes));
#else
        return hipSuccess; // AMD has no opt-in.
#endif
    }

    static Result blocksPerMultiprocessor(Function const& function, int threads, Index dynamicBytes, int& blocks) {
        std::size_t const bytes = detail::toSize(dynamicBytes);
        if (function.module != nullptr)
            return function.module->occupancy(&blocks, function.inModule, threads, bytes);
        return hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function.entry, threads, bytes);
    }

    static Result launch(Function const& function, Stream stream, detail::LaunchConfig const& config,
                         void** parameters) {
        if (function.module != nullptr)
            return function.launchWith(function.module->launch, stream, config, parameters);
        return hipLaunchKernel(function.entry, detail::toDim3<dim3>(config.blocks),
                               detail::toDim3<dim3>(config.threads), parameters,
                               detail::toSize(config.dynamicSharedBytes), stream);
    }

    static bool canLaunchCooperative(Function const& function) {
        return function.module == nullptr || function.module->launchCooperative != nullptr;
    }

    static Result launchCooperative(Function const& function, Stream stream, detail::LaunchConfig const& config,
                                    void** parameters) {
        if (function.module != nullptr)
            return function.launchWith(function.module->launchCooperative, stream, config, parameters);
        return hipLaunchCooperativeKernel(function.entry, detail::toDim3<dim3>(config.blocks),
                                          detail::toDim3<dim3>(config.threads), parameters,
                                          detail::toUnsigned(config.dynamicSharedBytes), stream);
    }

private:
#if defined(__HIP_PLATFORM_NVIDIA__)
    static constexpr auto releaseThreshold = cudaMemPoolAttrReleaseThreshold; // HIP 5 has no name for it there.
#else
    static constexpr auto releaseThreshold = hipMemPoolAttrReleaseThreshold;

    /// Under HSA_COOP_CU_COUNT=1 the runtime reports only those that a cooperative grid can count on.
    static bool hidesMultiprocessors(int index, int reported) {
        int physical = 0;
        Result const status = hipDeviceGetAttribute(&physical, hipDeviceAttributePhysicalMultiProcessorCount, index);
        if (failed(status))
            forget(status);
        return physical > reported;
    }
#endif

    /// ROCm 7 builds its pools on virtual memory. Kernels' writes to them can be lost, and a failed allocation
    /// damages the host's heap (ROCm/rocm-systems 10943, 11642 and 11693).
    static bool poolsAreSound() {
#if defined(__HIP_PLATFORM_NVIDIA__)
        return true;
#else
        int version = 0;
        return hipRuntimeGetVersion(&version) == hipSuccess && version < 70'000'000;
#endif
    }

    /// Suri deals with this status, so the user's own hipGetLastError should not find it again.
    static void forget(Result status) {
        if (hipPeekAtLastError() == status)
            static_cast<void>(hipGetLastError());
    }
};

static_assert(detail::Api<Hip> && detail::SharingStreams<Hip>);

#if !defined(SURI_DETAIL_HEADER_ONLY) && (defined(SURI_DETAIL_RUNTIME_HAS_HIP) || !defined(SURI_DETAIL_HOST_PASS))
extern template detail::ApiTable const& detail::apiTable<Hip>();
#endif

#if defined(SURI_DETAIL_FILE_API_HIP) && defined(SURI_DETAIL_HOST_PASS)
detail::ApiTable const& detail::linkedHip() { // NOLINT(misc-definitions-in-headers): it is weak.
    return apiTable<Hip>();
}
#endif

} // namespace suri
