// The plan layer and the command's rules for input, as a WebAssembly module, so that the page has no rules of its
// own. src/planner.ts is the other side.
//
// Numbers cross as Index. Text comes in through `reserveText`, and goes out as JSON that is valid until the next call.
// A throw is a trap here, so only functions that return their refusals are called.
#include "../../common/report_rules.hpp"
#include "../../common/typed_numbers.hpp"

#include <suri/plan/best_block_size.hpp>
#include <suri/plan/headroom.hpp>
#include <suri/plan/target.hpp>
#include <suri/plan/validate.hpp>
#include <suri/profile/report_json.hpp>

#include <typeinfo>

namespace {

using namespace suri;
using namespace suri::detail;

struct State {
    std::string text;
    std::string answer;
    DeviceProperties device;
    KernelAttributes attributes;
    Index dynamicSharedBytes = 0;
};

State state;

char const* answer(Json const& value) {
    state.answer = value.text();
    return state.answer.c_str();
}

Json fractionJson(double fraction) {
    return Json::decimal(static_cast<Index>(__builtin_rint(fraction * 1e9)), 9);
}

Json resourcesJson(Occupancy const& found) {
    Json list = Json::array();
    for (Resource const resource : {Resource::threads, Resource::registers, Resource::scalarRegisters,
                                    Resource::sharedMemory, Resource::blocks}) {
        int const blocks = found.limit(resource);
        if (resource != Resource::scalarRegisters || state.device.hardware.scalarRegisters)
            list.push(Json::object({{"resource", toString(resource)},
                                    {"blocks", blocks == Occupancy::unlimited ? Json{} : Json{blocks}},
                                    {"binds", found.binds(resource)}}));
    }
    return list;
}

/// The kernel of the form, whose occupancy the calculator gives.
struct DescribedKernel final : KernelInfo {
    using KernelInfo::KernelInfo;

    Index dynamicSharedBytes(Vec<3> const&) const override { return state.dynamicSharedBytes; }

    int blocksPerMultiprocessor(Index threads, Index dynamicBytes) const override {
        if (device.simulated)
            return suri::occupancy(device, attributes, threads, dynamicBytes).blocksPerMultiprocessor;
        return blocksSureToFit(device, attributes, threads, dynamicBytes);
    }

    int runLength() const override { return 0; }
};

/// Which part of the launch `validate` has refused.
char const* failedCheck(KernelInfo const& kernel, LaunchConfig const& config, Error const& problem) {
    if (problem.kind() == ErrorKind::sharedMemory)
        return "shared";
    return checkThreads(kernel, config.threads) ? "threads" : "blocks";
}

} // namespace

extern "C" {

// The standard headers throw when memory runs out, and leave these two to a run-time library that WebAssembly lacks.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
void* __cxa_allocate_exception(std::size_t) noexcept {
    __builtin_trap();
}

[[noreturn]] void __cxa_throw(void*, std::type_info*, void* (*)(void*)) {
    __builtin_trap();
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

/// Room for the UTF-8 text that the next call reads.
[[clang::export_name("reserveText")]] char* reserveText(unsigned bytes) {
    state.text.resize(bytes);
    return state.text.data();
}

/// The number that the text spells, or -1.
[[clang::export_name("parseNumber")]] Index parseNumber() {
    return tools::readNumber(state.text).value_or(-1);
}

/// The shape that the text spells, or null. Its axes are strings, since they can pass 2^53.
[[clang::export_name("parseShape")]] char const* parseShape() {
    std::optional<tools::TypedShape> const shape = tools::readShape(state.text);
    if (!shape)
        return answer({});
    Json axes = Json::array();
    for (Index const axis : shape->axes)
        axes.push(join({axis}));
    return answer(Json::object({{"axes", axes}, {"ambiguous", shape->ambiguous}}));
}

[[clang::export_name("getReportRules")]] char const* getReportRules() {
    return tools::reportRules;
}

[[clang::export_name("getReportLimits")]] char const* getReportLimits() {
    return answer(Json::object({{"version", reportVersion},
                                {"bytes", Index{tools::maxReportBytes}},
                                {"depth", tools::maxReportDepth},
                                {"values", tools::maxReportValues}}));
}

[[clang::export_name("listTargets")]] char const* listTargets() {
    Json list = Json::array();
    for (Target const& known : targets())
        list.push(Json::object({{"name", known.name}, {"products", known.products}}));
    return answer(list);
}

/// The name of the target that the text stands for, or null.
[[clang::export_name("nameTarget")]] char const* nameTarget() {
    Target const* const found = findTarget(state.text);
    return answer(found == nullptr ? Json{} : Json{found->name});
}

/// Starts a device with the limits of the target that the text names. If there is none, they are those given.
[[clang::export_name("setLimits")]] void setLimits(Index warpWidth, Index maxThreadsPerBlock, Index sharedBytesPerBlock,
                                                   Index sharedBytesPerMultiprocessor,
                                                   Index maxThreadsPerMultiprocessor,
                                                   Index maxBlocksPerMultiprocessor) {
    Limits& limits = state.device;
    if (Target const* const found = findTarget(state.text)) {
        limits = *found;
        return;
    }
    limits = Limits{};
    limits.warpWidth = warpWidth > 0 ? saturate(warpWidth) : limits.warpWidth;
    limits.maxThreadsPerBlock = maxThreadsPerBlock > 0 ? saturate(maxThreadsPerBlock) : limits.maxThreadsPerBlock;
    if (state.text != "cpu") {
        // A report has no limits for single axes, and an unknown limit must not refuse a launch.
        limits.maxThreadsPerAxis = Vec<3>::all(limits.maxThreadsPerBlock);
        limits.maxBlocksPerAxis = Vec<3>::all(maxIndex / limits.maxThreadsPerBlock);
    }
    limits.sharedBytesPerBlock = sharedBytesPerBlock;
    limits.sharedBytesPerMultiprocessor = sharedBytesPerMultiprocessor;
    limits.maxThreadsPerMultiprocessor = saturate(maxThreadsPerMultiprocessor);
    limits.maxBlocksPerMultiprocessor = saturate(maxBlocksPerMultiprocessor);
}

/// A mere target has 0 multiprocessors.
[[clang::export_name("setDevice")]] void setDevice(Index multiprocessors, bool simulated, bool cooperativeLaunch) {
    state.device.multiprocessors = saturate(multiprocessors);
    state.device.simulated = simulated;
    state.device.cooperativeLaunch = cooperativeLaunch;
}

[[clang::export_name("getLimits")]] char const* getLimits() {
    Limits const& limits = state.device;
    return answer(Json::object({{"warpWidth", limits.warpWidth},
                                {"maxThreadsPerBlock", limits.maxThreadsPerBlock},
                                {"maxRegistersPerThread", limits.maxRegistersPerThread},
                                {"sharedBytesPerBlock", limits.sharedBytesPerBlock},
                                {"maxThreadsPerMultiprocessor", limits.maxThreadsPerMultiprocessor},
                                {"isNvidia", limits.traits.isa == Isa::nvidia},
                                {"hasScalarRegisters", limits.hardware.scalarRegisters},
                                {"hasOccupancy", knowsOccupancy(limits)}}));
}

/// Describes the kernel, for the device that was set last.
[[clang::export_name("setKernel")]] void setKernel(Index registers, Index scalarRegisters, Index staticSharedBytes,
                                                   Index dynamicSharedBytes) {
    state.attributes.registers = saturate(registers);
    state.attributes.scalarRegisters = saturate(scalarRegisters);
    state.attributes.staticSharedBytes = staticSharedBytes;
    state.attributes.maxThreadsPerBlock = maxThreadsByRegisters(state.device, state.attributes.registers);
    state.dynamicSharedBytes = dynamicSharedBytes;
}

/// Why the library would refuse the launch, or null. The axes are Suri's, slowest first.
[[clang::export_name("getRefusal")]] char const* getRefusal(int rank, bool cooperative, Index blocks0, Index blocks1,
                                                            Index blocks2, Index threads0, Index threads1,
                                                            Index threads2) {
    DeviceProperties const& device = state.device;
    bool const knowsResidence = device.multiprocessors > 0 && knowsOccupancy(device);
    bool const checksResidence = cooperative && (knowsResidence || !device.cooperativeLaunch);
    KernelTraits const traits{.rank = rank, .cooperative = checksResidence};
    DescribedKernel const kernel{device, state.attributes, "", traits};
    LaunchConfig config{{blocks0, blocks1, blocks2}, {threads0, threads1, threads2}};
    Problem const problem = validate(kernel, config);
    if (!problem)
        return answer({});
    // The message starts with the names of the kernel and the device, which are empty here.
    std::string_view const message = problem->what();
    return answer(Json::object(
        {{"check", failedCheck(kernel, config, *problem)}, {"reason", message.substr(message.find(": ") + 2)}}));
}

[[clang::export_name("getOccupancy")]] char const* getOccupancy(Index threads) {
    Occupancy const found = occupancy(state.device, state.attributes, threads, state.dynamicSharedBytes);
    return answer(Json::object({{"blocks", found.blocksPerMultiprocessor},
                                {"warps", found.warpsPerMultiprocessor},
                                {"fraction", fractionJson(found.fraction)},
                                {"limitedBy", toString(found.limitedBy)},
                                {"allocatedRegisters", found.allocatedRegisters},
                                {"allocatedSharedBytes", found.allocatedSharedBytes},
                                {"limits", resourcesJson(found)}}));
}

[[clang::export_name("getAdvice")]] char const* getAdvice(Index threads) {
    Headroom const room = headroom(state.device, state.attributes, threads, state.dynamicSharedBytes);
    BestBlockSize const best = bestBlockSize(state.device, state.attributes, state.dynamicSharedBytes);
    return answer(Json::object({{"saving", toString(room)},
                                {"spareRegisters", room.spareRegisters},
                                {"spareSharedBytes", room.spareSharedBytes},
                                {"bestThreads", best.threads},
                                {"bestFraction", fractionJson(best.occupancy.fraction)}}));
}

} // extern "C"
