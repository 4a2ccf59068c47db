#pragma once

#include <suri/kernel/tree/words.hpp>
#include <suri/kernel/warp_part.hpp>

namespace suri::detail {

/// The lanes of `among` whose value has the bytes of this lane's. Those that exist are `present`.
template <class Lanes, class T>
SURI_FN SURI_DETAIL_INLINE LaneMask matchAmong(LaneMask among, LaneMask present, T const& value) {
    LaneMask same = present;
    detail::byWords(value, [among, &same](unsigned word) {
        same &= sizeof(T) == 1 ? Lanes::matchByteAmong(among, word) : Lanes::matchAmong(among, word);
        return word;
    });
    return same;
}

} // namespace suri::detail
