// A warp's scan and reduction where its lanes lie in rows, within which moves are nearly free: on AMD.
#pragma once

#include <suri/kernel/operations.hpp>
#include <suri/kernel/tree/words.hpp>

namespace suri::detail {

template <class Lanes>
struct RowScan {
    /// The inclusive scan, in the first `lanes` lanes. `lanes` is at most `atMost`.
    template <int atMost, int distance = 1, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T scan(T value, Op op, int lane, int lanes) {
        if constexpr (distance >= atMost) {
            return value;
        } else if constexpr (isSame<Op, Plus> && Number<T>) {
            // A lane with no partner gets 0, and so needs no test. Adding that would change -0; subtracting does not.
            auto const orZero = [](unsigned word) { return Lanes::template fromScanPartnerOrZero<distance>(word); };
            if constexpr (Real<T>)
                return scan<atMost, 2 * distance>(value - moved(-value, orZero), op, lane, lanes);
            else
                return scan<atMost, 2 * distance>(op(moved(value, orZero), value), op, lane, lanes);
        } else {
            if constexpr (distance == 1)
                SURI_DETAIL_NO_HOIST(lane);
            T const below = fromPartner<distance>(value);
            if (Lanes::hasScanPartner(lane, distance) && (Unobservable<Op, T> || lane < lanes))
                detail::assign(value, static_cast<T>(op(below, value)));
            return scan<atMost, 2 * distance>(value, op, lane, lanes);
        }
    }

    /// The values of the first `lanes` lanes combined, in every lane; the first if `lanes` is 0.
    template <int atMost, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T reduce(T value, Op op, int lane, int lanes) {
        if constexpr (Unobservable<Op, T> && (atMost & (atMost - 1)) == 0)
            if (__builtin_constant_p(lanes) && lanes == atMost)
                return broadcast(reduceToLast<atMost>(value, op), atMost - 1);
        return broadcast(scan<atMost>(value, op, lane, lanes), suri::max(lanes - 1, 0));
    }

    template <class T>
    SURI_FN SURI_DETAIL_INLINE static T broadcast(T value, int source) {
        return moved(value, [source](unsigned word) { return Lanes::broadcast(word, source); });
    }

private:
    template <class T, class Move>
    SURI_FN SURI_DETAIL_INLINE static T moved(T value, Move const& move) {
        if constexpr (Integer<T> && sizeof(T) == 8)
            return static_cast<T>(
                Lanes::join(move(static_cast<unsigned>(value)), move(static_cast<unsigned>(value >> 32))));
        else
            return detail::byWords(value, move);
    }

    template <int distance, class T>
    SURI_FN SURI_DETAIL_INLINE static T fromPartner(T value) {
        return moved(value, [](unsigned word) { return Lanes::template fromScanPartner<distance>(word); });
    }

    /// The last of a power of two lanes depends only on lanes that have partners.
    template <int lanes, int distance = 1, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T reduceToLast(T value, Op op) {
        if constexpr (distance >= lanes)
            return value;
        else
            return reduceToLast<lanes, 2 * distance>(op(fromPartner<distance>(value), value), op);
    }
};

} // namespace suri::detail
