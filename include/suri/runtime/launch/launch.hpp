// Takes the types off a launch, and hands it to the runtime.
#pragma once

#include <suri/kernel/operations.hpp>
#include <suri/plan/plan.hpp>
#include <suri/runtime/launch/apart_entry.hpp>
#include <suri/runtime/launch/arguments.hpp>
#include <suri/runtime/launch/compiled_kernel.hpp>
#include <suri/runtime/launch/narrowed.hpp>

namespace suri::detail {

struct KernelArguments {
    /// As `TApi::launch` takes them. The runtime fills in the second, the Config.
    void const** parameters;

    /// For the function object, and then for each of the `count` arguments.
    ArgumentInfo const* infos;
    int count;

    // At most one of these gives the element counts of the kernel's dynamic shared arrays.
    void (*countShared)(void const* const* parameters, Vec<3> const& threads, Index* counts);
    Index const* sharedCounts;

    ApartEntry const* apart = nullptr;
};

void launchKernel(QueueRef handle, LoadedKernel& kernel, Division const& division, KernelArguments const& arguments);
Plan<3> planKernel(LoadedKernel& kernel, Division const& given, KernelArguments const& arguments);

/// A kernel of the program with its operands, which outlive this. <suri/rtc.hpp> adds a specialisation.
template <class Kernel, int rank, class... Operands>
class KernelCall {
public:
    explicit KernelCall(Kernel const& kernel, Operands const&... operands)
        : parameters_{__builtin_addressof(kernel), nullptr,
                      __builtin_addressof(static_cast<ParameterOf<Operands> const&>(operands))...},
          infos_{detail::infoOf(kernel), detail::infoOf(operands)...} {}

    template <class TDivision, class... Apis>
    static LoadedKernel& load(ApiList<Apis...>, DeviceState& device) {
        return detail::loadKernel(device, {CompiledFor<Apis>::template get<isOver<TDivision>>()...});
    }

    /// Throws if a number would change on its way into a parameter.
    template <class First, class... Rest>
    static void checkNumbers(ApiList<First, Rest...>, Operands const&... operands) {
        if constexpr ((NumberLike<Operands> || ...))
            detail::requireNumbersFit<Kernel>(TypeList<typename CompiledFor<First>::Entry::Accessor>{}, nameOf<Kernel>,
                                              static_cast<ParameterOf<Operands> const&>(operands)...);
    }

    template <class TDivision, class... Apis>
    KernelArguments arguments(ApiList<Apis...>) {
        ApartEntry const* apart = nullptr;
        if constexpr (isSame<TDivision, Over<TDivision::rank>>)
            ((apart = apart != nullptr ? apart : detail::apartEntryOf<Apis, Kernel, rank, ParameterOf<Operands>...>()),
             ...);
        if constexpr (hasDynamicShared)
            return {parameters_, infos_, sizeof...(Operands), countShared, nullptr};
        else
            return {parameters_, infos_, sizeof...(Operands), nullptr, nullptr, apart};
    }

private:
    /// nvcc 12 aborts if a member template asks this of a kernel without arguments.
    static constexpr bool hasDynamicShared = HasDynamicShared<Kernel, rank, ParameterOf<Operands>...>;

    template <class TApi>
    using CompiledFor = Compiled<TApi, Kernel, rank, ParameterOf<Operands>...>;

    static void countShared(void const* const* parameters, Vec<3> const& threads, Index* counts) {
        auto const arrays = askKernel(parameters, threads, std::index_sequence_for<Operands...>{});
        for (int i = 0; i < suri::min(+Placements<RemoveCvref<decltype(arrays)>>::count, +maxSharedArrays); ++i)
            counts[i] = arrays.counts[i];
    }

    template <std::size_t... positions>
    static auto askKernel(void const* const* parameters, Vec<3> const& threads, std::index_sequence<positions...>) {
        return detail::arraysOf(*static_cast<Kernel const*>(parameters[0]), detail::trailingAxes<rank>(threads),
                                *static_cast<ParameterOf<Operands> const*>(parameters[2 + positions])...);
    }

    void const* parameters_[2 + sizeof...(Operands)];
    ArgumentInfo infos_[1 + sizeof...(Operands)];
};

template <class Apis, class TDivision, class Kernel, class... Operands>
void launchCall(QueueRef queue, TDivision const& division, Kernel const& kernel, Operands const&... operands) {
    KernelCall<Kernel, launchRankOf<Kernel, TDivision>, Operands...> call{kernel, operands...};
    call.checkNumbers(Apis{}, operands...);
    LoadedKernel& loaded = call.template load<TDivision>(Apis{}, *deviceOf(queue.object));
    detail::launchKernel(queue, loaded, detail::divisionOf(division), call.template arguments<TDivision>(Apis{}));
}

template <class Apis, class TDivision, class Kernel, class... Operands>
auto planCall(DeviceState& device, TDivision const& division, Kernel const& kernel, Operands const&... operands) {
    constexpr int rank = launchRankOf<Kernel, TDivision>;
    try {
        KernelCall<Kernel, rank, Operands...> call{kernel, operands...};
        call.checkNumbers(Apis{}, operands...);
        LoadedKernel& loaded = call.template load<TDivision>(Apis{}, device);
        return detail::reshape<rank>(
            detail::planKernel(loaded, detail::divisionOf(division), call.template arguments<TDivision>(Apis{})));
    } catch (Error const& error) {
        Plan<rank> unloaded;
        unloaded.problem = error;
        return unloaded;
    }
}

} // namespace suri::detail
