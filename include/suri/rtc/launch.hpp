// Puts run-time kernels on the launch path: what runtime/launch.hpp reads from a kernel's type comes from its code.
#pragma once

#include <suri/rtc/program.hpp>
#include <suri/runtime/launch.hpp>

namespace suri::detail {

/// A buffer also stands for a pointer to its first element.
template <class Arg, class Operand>
decltype(auto) passedFor(Operand const& operand) {
    if constexpr (std::is_pointer_v<Arg> && isBufferView<Operand>)
        return operand.data();
    else
        return static_cast<ParameterOf<Operand> const&>(operand);
}

template <class Operand, class Arg>
concept PassesFor = std::is_convertible_v<decltype(passedFor<Arg>(std::declval<Operand>())), Arg>;

// A user's compile error lands here.
template <class KernelApi, class... Args>
struct RunTimeCall<ProgramKernel<KernelApi, Args...>> {
    template <bool quiet, class TApi, class... Operands, int... positions>
    static constexpr bool valid(std::integer_sequence<int, positions...>) {
        constexpr bool sameApi = isSame<TApi, KernelApi>;
        constexpr bool counted = sizeof...(Operands) == sizeof...(Args);
        constexpr bool small =
            parameterBytes<char, Placement[maxSharedArrays], void*, Args...>() <= TApi::maxParameterBytes;
        static_assert(quiet || sameApi, "this kernel's program is for a named target or another API than the queue's");
        static_assert(quiet || counted, "a launch takes one argument for each type that suri::compile was given");
        static_assert(quiet || small,
                      "the kernel's arguments exceed the parameter space: pass the large one in a buffer");
        if constexpr (sameApi && counted && small)
            return (MismatchedArgument<quiet, positions + 1, Operands, PassesFor<Operands, Args>>::valid && ...);
        else
            return false;
    }
};

/// Room for any Config: a place for each array, and then the scratch memory of a cooperative grid.
class RunTimeConfig {
public:
    Index layOut(SharedTypes const& types, SharedCounts const& shared) {
        Placement places[maxSharedArrays] = {};
        Index const bytes = detail::layOut(types, shared.counts, places);
        std::memcpy(static_cast<void*>(words_), places, sizeof places);
        return bytes;
    }

    unsigned char** gridScratch(SharedTypes const& types) { return &words_[types.count]; }

private:
    static_assert(sizeof(Config<Cpu, 1, Arrays<int>, true>) == sizeof(Placement) + sizeof(void*) &&
                  sizeof(Placement) == sizeof(void*));

    unsigned char* words_[maxSharedArrays + 1];
};

/// `rank` is the division's, and that of the plan. A fixed block may give the launch another.
template <class TApi, int rank>
struct PreparedAtRunTime : Prepared<TApi, 3> {
    KernelState<TApi>& kernel;

    Plan<rank> plan() const {
        Plan<3> const whole = Prepared<TApi, 3>::plan();
        return {.workDiv = {reshape<rank>(whole.workDiv.blocks), reshape<rank>(whole.workDiv.threads)},
                .itemsPerThread = reshape<rank>(whole.itemsPerThread),
                .dynamicSharedBytes = whole.dynamicSharedBytes,
                .attributes = whole.attributes,
                .occupancy = whole.occupancy,
                .hasOccupancy = whole.hasOccupancy,
                .maxActiveBlocks = whole.maxActiveBlocks,
                .problem = whole.problem};
    }

    void useCode(QueueState<TApi>& queue) const { kernel.useIn(queue); }
};

template <int rank, class TApi, class TDivision>
Outline outlineAtRank(LoadedCode<TApi> const& code, Subject const& subject, TDivision const& division) {
    return code.code.facts.shared.count > 0 ? outline<rank>(subject, division)
                                            : outlineAgain<LoadedCode<TApi>, rank>(code.loaded, subject, division);
}

template <class TApi, int N>
Outline outlineOf(LoadedCode<TApi> const& code, Subject const& subject, WorkDiv<N> const& workDiv) {
    if (subject.rank == N) [[likely]]
        return outlineAtRank<N>(code, subject, workDiv);
    Outline refused;
    refused.problem = cannotLaunch(subject, ErrorKind::invalidWorkDiv,
                                   {"the WorkDiv has rank ", N, ", and the kernel's block of ",
                                    Piece{subject.fixedBlock, subject.rank}, " has rank ", subject.rank, "."});
    return refused;
}

/// For a kernel that does not loop: where the grid is at its limit, makes the block larger, or else refuses.
inline void giveEachItemAThread(Subject const& subject, Outline& planned) {
    Shape& shape = planned.shape;
    Vec<3> const& extent = planned.demand.extent;
    if (planned.problem || suri::min(extent, shape.blocks * shape.threads) == extent)
        return;
    shape.threads = suri::max(shape.threads, ceilDiv(extent, shape.blocks));
    if (validate(subject, shape))
        planned.problem = cannotLaunch(subject, ErrorKind::invalidWorkDiv,
                                       {"the extent ", Piece{extent, subject.rank},
                                        " is too large for a thread for each item. Loop in the kernel, and say so with "
                                        "perThread."});
    else
        shape.blocks = ceilDiv(extent, shape.threads);
}

template <class TApi, int N>
Outline outlineOf(LoadedCode<TApi> const& code, Subject const& subject, Over<N> over) {
    bool const threadPerItem = code.code.threadPerItem && !over.hinted;
    over.hinted = over.hinted || threadPerItem;
    Outline planned = subject.rank == 1   ? outlineAtRank<1>(code, subject, over)
                      : subject.rank == 2 ? outlineAtRank<2>(code, subject, over)
                                          : outlineAtRank<3>(code, subject, over);
    if (threadPerItem)
        giveEachItemAThread(subject, planned);
    return planned;
}

/// What only a run-time kernel can get wrong.
template <class TApi>
Problem checkRunTimeKernel(LoadedCode<TApi> const& code, Subject const& subject, SharedCounts const& shared) {
    if (int const arrays = code.code.facts.shared.count; arrays > 0 && !shared.given)
        return cannotLaunch(subject, ErrorKind::invalidArgument,
                            {"the host cannot call its dynamicShared. Launch kernel.withShared(...), with ", arrays,
                             arrays == 1 ? " count." : " counts."});
    if constexpr (requires { TApi::canLaunchCooperative(code.loaded.function); })
        if (subject.cooperative && !TApi::canLaunchCooperative(code.loaded.function))
            return cannotLaunch(subject, ErrorKind::cooperativeLaunch,
                                {"this version of HIP cannot launch a cooperative kernel that was compiled at run "
                                 "time. Use ROCm 6 or later, or compile the kernel with the program."});
    return {};
}

/// The kernel's code for a launch of `rank` on `device`, which must be current.
template <class TApi>
LoadedCode<TApi>& codeOn(DeviceState<TApi> const& device, KernelState<TApi>& kernel, int rank) {
    if (&device != &kernel.device) [[unlikely]]
        refuse(ErrorKind::invalidArgument,
               {"cannot launch ", kernel.recipe.name, " on ", device.properties.name, " (", TApi::name, ":",
                device.index, "): its program is for ", kernel.device.properties.name, " (", TApi::name, ":",
                kernel.device.index, "). Make a Program for each device."});
    return kernel.forRank(rank);
}

template <class TApi, class Action, class TDivision, class... Args, class... Operands>
auto withOutline(DeviceState<TApi>& device, Action const& action, TDivision const& division,
                 ProgramKernel<TApi, Args...> const& kernel, Operands const&... operands) {
    constexpr int rank = launchRankOf<Nothing, TDivision>;
    KernelHandle<TApi> const& handle = Access::stateOf(kernel);

    DeviceScope const scope{device};
    LoadedCode<TApi>& code = codeOn(device, *handle.kernel, rank);
    EntryFacts const& facts = code.code.facts;
    RunTimeConfig config;
    auto const sharedBytes = [bytes = config.layOut(facts.shared, handle.shared)](Vec<3> const&) { return bytes; };
    Subject const subject =
        code.loaded.subject(facts.rank != 0 ? facts.rank : rank, facts.cooperative, facts.fixedBlock, sharedBytes);

    Outline planned = outlineOf(code, subject, division);
    if (Problem problem = checkRunTimeKernel(code, subject, handle.shared)) [[unlikely]]
        planned.problem = std::move(problem);
    [[maybe_unused]] int position = 0;
    (checkOperand(subject, device, operands, ++position, planned.problem), ...);

    auto const withArguments = [&action, &handle, &code, &config, &subject, &planned](Args const&... args) {
        void const* parameters[] = {code.code.object.data(), &config, __builtin_addressof(args)...};
        return action(PreparedAtRunTime<TApi, rank>{
            {code.loaded, subject, planned, parameters, config.gridScratch(code.code.facts.shared)}, *handle.kernel});
    };
    return withArguments(static_cast<Args>(passedFor<Args>(operands))...);
}

} // namespace suri::detail
