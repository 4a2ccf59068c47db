// The digits by which a radix sort orders numbers, and which of them its keys need.
#pragma once

#include <suri/kernel/bit.hpp>
#include <suri/kernel/operations.hpp>

namespace suri::detail {

inline constexpr int radixBits = 8;
inline constexpr int radixDigits = 1 << radixBits;

/// An unsigned integer that orders as Ascending does the key: -0 with +0, and all NaNs last.
template <Scalar Key>
SURI_FN SURI_DETAIL_INLINE RegisterOf<Key> orderedBits(Key key) {
    using Bits = RegisterOf<Key>;
    constexpr Bits middle = Bits{1} << (bitsIn<Key> - 1);
    if constexpr (Real<Key>) {
        Bits const bits = detail::bitsOf(key);
        Bits const magnitude = bits & ~middle;
        return magnitude > infinityBits<Key> ? ~Bits{0} : bits >= middle ? middle - magnitude : middle + magnitude;
    } else if constexpr (Float16<Key>) {
        Bits const magnitude = key.bits() & ~middle;
        return magnitude > Key::Format::infinity ? 0xffff
               : key.bits() >= middle            ? middle - magnitude
                                                 : middle + magnitude;
    } else {
        return static_cast<Bits>(key) + (Key(-1) < Key{} ? middle : 0); // NOLINT(bugprone-signed-char-misuse)
    }
}

/// What is known of the ordered bits of some keys.
template <class Bits>
struct KeyRange {
    struct Join {
        SURI_FN SURI_DETAIL_INLINE KeyRange operator()(KeyRange const& a, KeyRange const& b) const {
            return {suri::min(a.least, b.least), suri::max(a.most, b.most), a.varying | b.varying};
        }
    };

    Bits least = ~Bits{0};
    Bits most = 0;
    Bits varying = 0; ///< Those in which a key differs from the first of all.
};

/// The passes that are still to be made, from the lowest digit up.
template <class Key>
class RadixPasses {
    using Bits = RegisterOf<Key>;

public:
    /// Before the range is known.
    RadixPasses() = default;

    /// Keys are sorted by the bits in which they differ. Integers are sorted by their distance from the least if that
    /// has fewer digits, as it has for small ones of both signs. Either way the lowest digit is the same as before.
    SURI_FN SURI_DETAIL_INLINE explicit RadixPasses(KeyRange<Bits> const& range) : pending_{range.varying} {
        shift_ = shiftFor(pending_);
        if (!Integer<Key> || pending_ == 0)
            return;
        RadixPasses fromLeast;
        fromLeast.base_ = range.least & ~digitMask;
        fromLeast.pending_ = ~Bits{0} >> suri::countl_zero(range.most - fromLeast.base_) & (pending_ | (0 - pending_));
        fromLeast.shift_ = shiftFor(fromLeast.pending_);
        if (fromLeast.count() < count())
            *this = fromLeast;
    }

    SURI_FN SURI_DETAIL_INLINE bool more() const { return pending_ != 0; }
    SURI_FN SURI_DETAIL_INLINE bool isAtLowestDigit() const { return more() && shift_ == 0; }

    SURI_FN SURI_DETAIL_INLINE void advance() {
        pending_ &= ~(digitMask << shift_);
        shift_ = shiftFor(pending_);
    }

    /// One whose digit no other's exceeds, in any pass.
    SURI_FN SURI_DETAIL_INLINE Key lastKey() const {
        if constexpr (!Integer<Key>)
            return suri::bit_cast<Key>(static_cast<BitsOf<Key>>(-1));
        else
            return static_cast<Key>(base_ - 1 - detail::orderedBits(Key{}));
    }

    SURI_FN SURI_DETAIL_INLINE unsigned digitOf(Key key) const {
        return static_cast<unsigned>((detail::orderedBits(key) - base_) >> shift_ & digitMask);
    }

private:
    static constexpr Bits digitMask = radixDigits - 1;

    SURI_FN SURI_DETAIL_INLINE static int shiftFor(Bits pending) {
        return pending == 0 || (pending & digitMask) != 0 ? 0 : suri::countr_zero(pending);
    }

    SURI_FN SURI_DETAIL_INLINE int count() const {
        int passes = 0;
        for (RadixPasses rest = *this; rest.more(); rest.advance())
            ++passes;
        return passes;
    }

    Bits base_ = 0;
    Bits pending_ = ~Bits{0};
    int shift_ = 0;
};

} // namespace suri::detail
