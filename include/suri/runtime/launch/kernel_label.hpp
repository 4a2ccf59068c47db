// What a kernel is called, in messages and in the kernel table.
#pragma once

#include <suri/runtime/launch/compiled_kernel.hpp>
#include <suri/support/mutex.hpp>
#include <suri/support/process_state.hpp>

#include <set>

namespace suri::detail {

struct KernelLabel {
    std::string_view module; ///< The executable, the shared library or the run-time program.
    std::string_view name;
    std::string_view parameters;
    CompiledKernel const* compiled = nullptr; ///< Null for a run-time kernel.
};

/// Numbers the kernels whose types differ but are spelled alike: the lambdas of one function, under g++, and the types
/// of unnamed namespaces.
class Namesakes {
public:
    /// From 1, in the order in which they are asked for.
    [[gnu::cold]] int numberOf(std::string const& spelling, CompiledKernel const& kernel) {
        // Each type has functions of its own, whatever the rank and the API.
        std::string const types =
            join({reinterpret_cast<Index>(kernel.name), " ", reinterpret_cast<Index>(kernel.parameterList)});
        std::lock_guard const lock{mutex_};
        int number = 1;
        for (auto known = entries_.lower_bound({spelling, ""}); known != entries_.end() && known->spelling == spelling;
             ++known)
            ++number;
        return entries_.insert({spelling, types, number}).first->number;
    }

private:
    struct Entry {
        bool operator<(Entry const& other) const {
            return spelling != other.spelling ? spelling < other.spelling : types < other.types;
        }

        std::string spelling;
        std::string types;
        int number = 0;
    };

    Mutex mutex_;
    std::set<Entry> entries_;
};

/// As g++, Clang and nvcc spell one.
inline bool mentionsLambda(std::string_view types) {
    return types.find("<lambda") != types.npos || types.find("(lambda ") != types.npos ||
           types.find("__nv_") != types.npos;
}

/// The name of a kernel's row, which with its module and its parameters tells it from any other kernel.
[[gnu::cold]] inline std::string rowNameOf(KernelLabel const& label) {
    std::string name{label.name};
    if (label.compiled == nullptr)
        return name;
    FirstCall* const call = label.compiled->firstCall;
    char const* const place = call != nullptr ? std::atomic_ref{call->place}.load() : nullptr;
    if (place != nullptr && mentionsLambda(label.parameters))
        name = join({"forEach at ", place});
    int const number =
        singleton<Namesakes>().numberOf(join({label.module, "\n", name, "\n", label.parameters}), *label.compiled);
    return number == 1 ? name : join({name, " #", number});
}

} // namespace suri::detail
