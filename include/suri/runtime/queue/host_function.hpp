// A user's function on its way through a stream.
#pragma once

#include <suri/runtime/queue/queue_calls.hpp>

#include <utility>

namespace suri::detail {

struct HostFunction {
    virtual ~HostFunction() = default;
    virtual void run() = 0;

    // The function object, in which to look for views.
    void const* object = nullptr;
    Index bytes = 0;
};

template <class Function>
struct HostFunctionOf final : HostFunction {
    explicit HostFunctionOf(Function&& given) : function{std::move(given)} {
        object = __builtin_addressof(function);
        bytes = sizeof function;
    }
    void run() override { function(); }

    Function function;
};

/// Takes over `function`, which comes from `new`, even if it throws.
void callOnHost(QueueRef queue, HostFunction* function);

} // namespace suri::detail
