// What a compiler is told of each type that `suri::compile` names.
#pragma once

#include <suri/api/api.hpp>
#include <suri/kernel/shared_types.hpp>
#include <suri/rtc/device/layout.hpp>
#include <suri/rtc/dialect/argument.hpp>
#include <suri/rtc/strings.hpp>

#include <vector>

namespace suri::detail {

struct ArgumentType {
    std::string spelling; ///< As C++ source: "const float*".
    TypeSize size;
    bool isPointer;
    DialectArgument inDialect;
    std::vector<LayoutPart> layout; ///< Of the struct that it is or points to. Empty if there is nothing to compare.
};

template <class T>
std::vector<LayoutPart> comparableLayoutOf() {
    static constexpr auto layout = detail::layoutOf<T>();
    // Without members only a view's stride is left: a value's size is checked anyway, and a pointer may be a handle.
    if (std::size(layout.parts) <= 2 && !EitherView<T>)
        return {};
    return {std::begin(layout.parts), std::end(layout.parts) - 1};
}

/// A type as a program can name it: without the anonymous namespace that it is in here.
template <class T>
ArgumentType argumentTypeOf() {
    std::string spelling{detail::typeName<T>()};
    for (char const* anonymous : {"{anonymous}::", "(anonymous namespace)::", "<unnamed>::"})
        spelling = replaced(spelling, anonymous, "");
    // nvcc makes up a name for it.
    for (auto at = spelling.find("_GLOBAL__N_"); at != std::string::npos; at = spelling.find("_GLOBAL__N_"))
        spelling.erase(at, spelling.find("::", at) + 2 - at);
    return {spelling, detail::typeSizeOf<T>(), std::is_pointer_v<T>, detail::dialectArgumentOf<T>(),
            detail::comparableLayoutOf<T>()};
}

/// "float, suri::View<float>"
inline std::string spellingOf(std::vector<ArgumentType> const& arguments) {
    std::string result;
    for (ArgumentType const& argument : arguments)
        result += (result.empty() ? "" : ", ") + argument.spelling;
    return result;
}

} // namespace suri::detail
