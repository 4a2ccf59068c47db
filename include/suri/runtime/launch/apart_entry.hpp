// Tells the runtime of a kernel's entry point for views that are apart, where the API and the kernel allow one.
#pragma once

#include <suri/api/api.hpp>
#include <suri/kernel/apart_config.hpp>
#include <suri/kernel/signature.hpp>
#include <suri/runtime/launch/address_slots.hpp>

namespace suri::detail {

struct ApartEntry {
    struct Parameter {
        int words;
        int bytes; ///< That the host has of it.
    };

    char const* api;
    void const* (*address)();
    bool (*findAddresses)(AddressSlots&);
    Parameter const* parameters; ///< The function object, and then each argument.
    bool takesSingleItems;
};

/// Suri's own kernels that would gain nothing by it.
template <class Kernel>
concept HasOneEntryPoint = requires { typename Kernel::HasOneEntryPoint; };

template <class... Params>
inline constexpr int allWordsOf = (1 + ... + wordsOf<Params>);

/// A kernel with shared memory has barriers, and so could never use it.
template <class TApi, class Kernel, int rank, class... Params>
concept MayRunApart =
    requires { requires ApartEntryPoint<TApi>::exists; } && !HasOneEntryPoint<Kernel> && !Cooperative<Kernel> &&
    !HasShared<Kernel> && !HasDynamicShared<Kernel, rank, Params...> &&
    (!WithoutAddress<Kernel> || ... || !WithoutAddress<Params>) && allWordsOf<Kernel, Params...> <= maxApartWords &&
    detail::hasKnownAddresses<Kernel>() && (detail::hasKnownAddresses<Params>() && ...);

template <class... Params>
bool findAllAddresses(AddressSlots& found) {
    int word = 0;
    return (((word += wordsOf<Params>, true) && fitsItsWords<Params> &&
             detail::findAddresses<Params>(word - wordsOf<Params>, found)) &&
            ...);
}

/// Null if there is none.
template <class TApi, class Kernel, int rank, class... Params>
SURI_DETAIL_INLINE ApartEntry const* apartEntryOf() {
    if constexpr (MayRunApart<TApi, Kernel, rank, Params...>) {
        using TConfig = ApartConfig<ConfigOf<TApi, Kernel, rank, Params...>, Params...>;
        static constexpr ApartEntry::Parameter parameters[] = {
            {wordsOf<Kernel>, wordsOf<Kernel> > 0 ? int{sizeof(Kernel)} : 0},
            {wordsOf<Params>, wordsOf<Params> > 0 ? int{sizeof(Params)} : 0}...};
        static constexpr ApartEntry entry{
            TApi::name, ApartEntryPoint<TApi>::template address<Kernel, TConfig, allWordsOf<Kernel, Params...>>,
            findAllAddresses<Kernel, Params...>, parameters, takesSingleItems<Kernel, Params...>};
        return &entry;
    } else {
        return nullptr;
    }
}

} // namespace suri::detail
