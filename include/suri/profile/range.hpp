#pragma once

#include <string_view>

namespace suri {
namespace detail {

struct OpenRange;

/// Null where nothing listens.
OpenRange* openRange(std::string_view name);
void closeRange(OpenRange* range) noexcept;

} // namespace detail

/// Names a scope of host code for NVIDIA's and AMD's profilers and for SURI_REPORT. It must end on the thread that
/// began it. Where nothing listens it costs a few comparisons. Throws if SURI_REPORT cannot be written.
class Range {
public:
    [[nodiscard]] explicit Range(std::string_view name) : open_{detail::openRange(name)} {}

    Range(Range const&) = delete;
    Range& operator=(Range const&) = delete;

    ~Range() {
        if (open_ != nullptr) [[unlikely]]
            detail::closeRange(open_);
    }

private:
    detail::OpenRange* open_;
};

} // namespace suri
