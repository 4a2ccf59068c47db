// What the host and the entry point for views that are apart (api/cuda/apart_thread.hpp) agree on.
#pragma once

#include <suri/kernel/config.hpp>
#include <suri/kernel/runs.hpp>

namespace suri::detail {

/// The most words that such an entry point takes. Its last is unused.
inline constexpr int maxApartWords = 128;

/// How many words of 8 bytes a parameter fills on the device.
template <class T>
inline constexpr int deviceWordsOf = __is_empty(T) ? 0 : (sizeof(T) + 7) / 8;

/// How many carry it. One of nvcc's lambdas has another size on the host, so all get as many.
template <class T>
inline constexpr int wordsOf = SURI_DETAIL_IS_WRAPPED_LAMBDA(T) ? 80 : deviceWordsOf<T>;

template <class T>
inline constexpr bool fitsItsWords = __is_empty(T) || sizeof(T) <= wordsOf<T> * 8;

/// Parameters of so many bytes hold so many views that one item has loads enough under way, and that a loop would need
/// too many registers for their addresses. Since a lambda is larger on the host, the host says so wherever the device
/// does.
template <class... Params>
inline constexpr bool takesSingleItems = (0 + ... + sizeof(Params)) > 240;

/// Suri's own kernels whose one loop is over the extent of their launch.
template <class Kernel>
concept WalksItsExtent = requires { typename Kernel::WalksItsExtent; };

struct ApartFacts {
    unsigned reach[3]; ///< The largest extent that the runs of the grid cover.
    int runLength;
    Handover handover;
};

/// It stands in the place of the Config.
template <class TConfig, class... Args>
struct ApartConfig : ApartFacts {};

} // namespace suri::detail
