// A warp's part of an accumulator: fragments of 16 x 16, and the products that it adds to them.
#pragma once

#include <suri/kernel/bit.hpp>
#include <suri/kernel/matrix/layouts.hpp>
#include <suri/kernel/matrix/matrix_views.hpp>

namespace suri::detail {

/// Where the hardware has no matrix instructions. That of a GPU, from api/matrix_cores.hpp, has an `Instruction<T>` for
/// some types of operand: an operand's layout, and `multiplyAdd(sums, a, b)` on a lane's words of each.
template <class TLayout>
struct PlainCores {
    template <class Sum>
    using Layout = TLayout;

    /// Whether a tile with no ragged edge skips their tests, in code of its own.
    static constexpr bool hasPathForWholeTiles = true;
};

template <class Later>
struct MatrixCores;

template <class Cores, class Sum, int rows, int columns>
class WarpTile {
    static constexpr int down = rows / fragmentSide;
    static constexpr int across = columns / fragmentSide;

public:
    using Layout = typename Cores::template Layout<Sum>;

    /// How many rows and columns a lane has elements of.
    static constexpr int ownRows = down * Layout::rows;
    static constexpr int ownColumns = across * Layout::columns;

    /// It starts at that row and column of the whole accumulator.
    SURI_FN SURI_DETAIL_INLINE WarpTile(unsigned lane, unsigned top, unsigned left)
        : lane_{lane}, top_{top}, left_{left} {}

    /// How far a lane's rows and columns are from its first.
    SURI_FN static constexpr int row(int i) {
        return i / Layout::rows * fragmentSide + static_cast<int>(Layout::row(0, i % Layout::rows));
    }

    SURI_FN static constexpr int column(int j) {
        return j / Layout::columns * fragmentSide + static_cast<int>(Layout::column(0, j % Layout::columns));
    }

    /// Where this lane's first element lies in the whole accumulator.
    SURI_FN SURI_DETAIL_INLINE Vec<2> origin() const {
        unsigned top = top_ + Layout::row(lane_, 0);
        unsigned left = left_ + Layout::column(lane_, 0);
        SURI_DETAIL_NO_HOIST(top);
        SURI_DETAIL_NO_HOIST(left);
        return {top, left};
    }

    SURI_FN SURI_DETAIL_INLINE Sum& at(int i, int j) {
        return sums_[i / Layout::rows][j / Layout::columns][Layout::slot(i % Layout::rows, j % Layout::columns)];
    }

    SURI_FN SURI_DETAIL_INLINE Sum at(int i, int j) const { return const_cast<WarpTile&>(*this).at(i, j); }

    /// Adds `a` times the transpose of `b`, which are equally long. They are `whole` if they lack no rows.
    template <class T>
    SURI_FN SURI_DETAIL_INLINE void multiplyAdd(StridedView<T const, 2> const& a, StridedView<T const, 2> const& b,
                                                [[maybe_unused]] bool whole) {
        if constexpr (requires { Cores::template Instruction<T>::depth; }) {
            using Instruction = typename Cores::template Instruction<T>;
            if (whole && a.extent(1) % Instruction::depth == 0 && isQuick<Instruction>(a) && isQuick<Instruction>(b)) {
                // By twos, so that the second step's loads overlap the first's products. Clang would warn of a pragma.
                for (Index k = 0; k < a.extent(1); k += 2 * Instruction::depth) {
                    step<Instruction, true>(a, b, k);
                    if (k + Instruction::depth < a.extent(1))
                        step<Instruction, true>(a, b, k + Instruction::depth);
                }
            } else {
                SURI_UNROLL_BY(1)
                for (Index k = 0; k < a.extent(1); k += Instruction::depth)
                    step<Instruction, false>(a, b, k);
            }
        } else {
            SURI_UNROLL_BY(1)
            for (Index k = 0; k < a.extent(1); ++k)
                plainStep(a, b, k);
        }
    }

private:
    /// Whether an operand that lacks nothing can be loaded without a test.
    template <class Instruction, class T>
    SURI_FN SURI_DETAIL_INLINE static bool isQuick(StridedView<T const, 2> const& view) {
        if constexpr (requires { Instruction::loadsFragments(view); })
            return Instruction::loadsFragments(view);
        else
            return view.strides()[1] != 1 || detail::rowsAlign<Instruction::run>(view);
    }

    template <class Instruction, bool quick, class T>
    SURI_FN SURI_DETAIL_INLINE void step(StridedView<T const, 2> const& a, StridedView<T const, 2> const& b, Index k) {
        using Words = decltype(load<Instruction, quick, Operand::a>(a, 0, k));
        Words ofB[across];
        SURI_UNROLL
        for (int j = 0; j < across; ++j)
            ofB[j] = load<Instruction, quick, Operand::b>(b, left_ + j * fragmentSide, k);
        SURI_UNROLL
        for (int i = 0; i < down; ++i) {
            Words const ofA = load<Instruction, quick, Operand::a>(a, top_ + i * fragmentSide, k);
            SURI_UNROLL
            for (int j = 0; j < across; ++j)
                Instruction::multiplyAdd(sums_[i][j], ofA, ofB[j]);
        }
    }

    /// This lane's words of the fragment at that row and k.
    template <class Instruction, bool quick, Operand operand, class T>
    SURI_FN SURI_DETAIL_INLINE auto load(StridedView<T const, 2> const& view, unsigned first, Index k) const {
        if constexpr (quick && requires { Instruction::loadsFragments(view); }) {
            return Instruction::template loadFragment<operand>(view, first, k, lane_);
        } else {
            constexpr int run = Instruction::run;
            constexpr int words = run * int{sizeof(T)} / 4;
            Pack<unsigned, Instruction::runs * words> result;
            SURI_UNROLL
            for (int i = 0; i < Instruction::runs; ++i) {
                RunStart const start = Instruction::template start<operand>(lane_, i);
                Pack<T, run> elements;
                if constexpr (quick)
                    elements = loadRun<run>(view, first + start.row, k + start.k);
                else
                    elements =
                        detail::loadOrZeros<run>(view, first + start.row, k + start.k, detail::rowsAlign<run>(view));
                auto const bits = suri::bit_cast<Pack<unsigned, words>>(elements);
                for (int word = 0; word < words; ++word)
                    result[i * words + word] = bits[word];
            }
            return result;
        }
    }

    template <int run, class T>
    SURI_FN SURI_DETAIL_INLINE static Pack<T, run> loadRun(StridedView<T const, 2> const& view, Index line, Index k) {
        if (view.strides()[1] == 1)
            return *reinterpret_cast<Pack<T, run> const*>(&view(line, k));
        Pack<T, run> result;
        SURI_UNROLL
        for (int i = 0; i < run; ++i)
            result[i] = view(line, k + i);
        return result;
    }

    template <class T>
    SURI_FN SURI_DETAIL_INLINE void plainStep(StridedView<T const, 2> const& a, StridedView<T const, 2> const& b,
                                              Index k) {
        auto const element = [k](StridedView<T const, 2> const& view, Index line) {
            return line < view.extent(0) ? static_cast<Sum>(view(line, k)) : Sum{};
        };
        Vec<2> const first = origin();
        Sum ofB[ownColumns];
        SURI_UNROLL
        for (int j = 0; j < ownColumns; ++j)
            ofB[j] = element(b, first[1] + column(j));
        SURI_UNROLL
        for (int i = 0; i < ownRows; ++i) {
            Sum const ofA = element(a, first[0] + row(i));
            SURI_UNROLL
            for (int j = 0; j < ownColumns; ++j)
                at(i, j) = Plus{}(at(i, j), ofA * ofB[j]);
        }
    }

    Pack<Sum, Layout::rows * Layout::columns> sums_[down][across] = {};
    unsigned lane_;
    unsigned top_;
    unsigned left_;
};

} // namespace suri::detail
