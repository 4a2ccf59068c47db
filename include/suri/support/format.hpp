// Messages are joined from their arguments here. A stream or std::format would double the compile time of a user's
// file.
#pragma once

#include <suri/core/vec.hpp>

#include <cstdio>
#include <initializer_list>
#include <string>
#include <string_view>

namespace suri::detail {

/// The axes of a Vec of any rank, for code that is not a template. It refers to the Vec.
class IndexSpan {
public:
    IndexSpan() = default;

    /// The last `axes`.
    template <int N>
    SURI_DETAIL_INLINE IndexSpan(Vec<N> const& vec, int axes = N)
        : rank{axes}, bytes_{reinterpret_cast<char const*>(&vec) + (N - axes) * step} {
        static_assert(sizeof vec == N * step);
    }

    IndexSpan(Index const* values, int axes) : rank{axes}, bytes_{reinterpret_cast<char const*>(values)} {}

    SURI_DETAIL_INLINE Index operator[](int axis) const {
        Index value;
        __builtin_memcpy(&value, bytes_ + axis * step, step);
        return value;
    }

    int rank = 0;

private:
    friend class FormatArg;
    static constexpr Index step = sizeof(Index);

    char const* bytes_ = nullptr;
};

/// A text, a number, or an extent, which reads "8 x 32". It refers to a text or an extent, and does not copy it.
class FormatArg {
public:
    SURI_DETAIL_INLINE FormatArg(char const* text) : data_{text} {}
    SURI_DETAIL_INLINE FormatArg(std::string_view text)
        : data_{text.data()}, value_{static_cast<Index>(text.size())}, kind_{Kind::text} {}
    SURI_DETAIL_INLINE FormatArg(std::string const& text)
        : data_{text.data()}, value_{static_cast<Index>(text.size())}, kind_{Kind::text} {}
    SURI_DETAIL_INLINE FormatArg(Index number) : value_{number}, kind_{Kind::number} {}
    SURI_DETAIL_INLINE FormatArg(int number) : value_{number}, kind_{Kind::number} {}
    SURI_DETAIL_INLINE FormatArg(IndexSpan axes) : data_{axes.bytes_}, value_{axes.rank}, kind_{Kind::axes} {}

    /// The last `rank` axes.
    template <int N>
    SURI_DETAIL_INLINE FormatArg(Vec<N> const& vec, int rank = N) : FormatArg{IndexSpan{vec, rank}} {}

    void appendTo(std::string& result) const {
        auto const* const bytes = static_cast<char const*>(data_);
        if (kind_ == Kind::cString || kind_ == Kind::text) {
            result.append(bytes, kind_ == Kind::text ? static_cast<std::size_t>(value_) : __builtin_strlen(bytes));
            return;
        }
        for (Index i = 0; i < (kind_ == Kind::axes ? value_ : 1); ++i) {
            long long number = value_;
            if (kind_ == Kind::axes)
                __builtin_memcpy(&number, bytes + i * Index{sizeof number}, sizeof number);
            char digits[32];
            std::snprintf(digits, sizeof digits, i == 0 ? "%lld" : " x %lld", number);
            result += digits;
        }
    }

private:
    enum class Kind { cString, text, number, axes };

    void const* data_ = nullptr;
    Index value_ = 0; ///< The length of a text, the number, or the rank.
    Kind kind_ = Kind::cString;
};

using FormatArgs = std::initializer_list<FormatArg>;

[[gnu::cold, gnu::noinline]] inline std::string join(FormatArgs arguments) {
    std::string result;
    for (FormatArg const& argument : arguments)
        argument.appendTo(result);
    return result;
}

} // namespace suri::detail
