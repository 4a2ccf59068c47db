#pragma once

#include <suri/core/macros.hpp>

namespace suri::detail {

/// A reference to a function object that outlives it. It lets what calls it be compiled once, not for each type.
template <class Result, class... Parameters>
class Callback {
public:
    template <class Function>
    SURI_DETAIL_INLINE Callback(Function const& function) : function_{&function}, call_{call<Function>} {}

    SURI_DETAIL_INLINE Result operator()(Parameters... parameters) const { return call_(function_, parameters...); }

private:
    template <class Function>
    static Result call(void const* function, Parameters... parameters) {
        return (*static_cast<Function const*>(function))(parameters...);
    }

    void const* function_;
    Result (*call_)(void const*, Parameters...);
};

} // namespace suri::detail
