#pragma once

#include <suri/core/macros.hpp>

namespace suri::detail {

/// `value` with `move` applied to each of the 32-bit words in which lanes exchange it.
template <class T, class Move>
SURI_FN SURI_DETAIL_INLINE T byWords(T value, Move const& move) {
    constexpr unsigned count = (sizeof(T) + 3) / 4;
    unsigned words[count] = {};
    SURI_DETAIL_MEMCPY(words, &value, sizeof(T));
    SURI_UNROLL
    for (unsigned i = 0; i < count; ++i)
        words[i] = move(words[i]);
    SURI_DETAIL_MEMCPY(static_cast<void*>(&value), words, sizeof(T));
    return value;
}

} // namespace suri::detail
