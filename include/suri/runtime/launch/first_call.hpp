// A lambda has no name, so its kernel goes by the line that first gave it to `queue.forEach`.
#pragma once

#include <suri/core/assert.hpp>
#include <suri/kernel/builtin.hpp>

namespace suri::detail {

struct FirstCall {
    SURI_DETAIL_INLINE void note(SourceLine const& caller) {
        if (__atomic_load_n(&place, __ATOMIC_ACQUIRE) == nullptr) [[unlikely]]
            set(caller.file, caller.line);
    }

    void set(char const* file, int line);

    char const* place = nullptr; ///< As "main.cpp:12". It is atomic, is set once, and is never freed.
};

template <class Function>
struct FirstCallWith {
    static inline FirstCall call;
};

/// Null for any kernel but that of `forEach`.
template <class Kernel, class... Params>
inline constexpr FirstCall* firstCallOf = nullptr;

template <class TExtent, class Function>
inline constexpr FirstCall* firstCallOf<ForEach, TExtent, Function> = &FirstCallWith<Function>::call;

} // namespace suri::detail
