#pragma once

#include <suri/plan/error.hpp>

namespace suri::detail {

/// An Error, or none. A std::optional would add sixty functions to each file that launches, and their nvcc time.
class Problem {
public:
    SURI_DETAIL_INLINE Problem() = default;
    [[gnu::cold]] Problem(Error const& error) : error_{new Error{error}} {}
    Problem(Problem const& other) : error_{other ? new Error{*other} : nullptr} {}
    Problem(Problem&& other) noexcept : error_{other.error_} { other.error_ = nullptr; }

    Problem& operator=(Problem other) noexcept {
        Error const* const old = error_;
        error_ = other.error_;
        other.error_ = old;
        return *this;
    }

    ~Problem() { delete error_; }

    SURI_DETAIL_INLINE explicit operator bool() const { return error_ != nullptr; }
    SURI_DETAIL_INLINE Error const& operator*() const { return *error_; }
    SURI_DETAIL_INLINE Error const* operator->() const { return error_; }

private:
    Error const* error_ = nullptr;
};

} // namespace suri::detail
