// Which lane holds which elements, for an instruction that adds a 16 x depth by depth x 16 product to a 16 x 16 result.
// NVIDIA's are from the PTX ISA, and AMD's from its matrix instruction calculator.
//
// Of the result a lane has `rows` times `columns` elements. Of an operand it has `runs` runs, each of `run` elements
// that follow each other along k. B is described as its transpose. Any order along k will do that A and B share.
#pragma once

#include <suri/core/traits.hpp>

namespace suri::detail {

inline constexpr int fragmentSide = 16;

enum class Operand : bool { a, b };

struct RunStart {
    unsigned row;
    unsigned k;
};

/// Two results of `mma` with 8 columns, side by side. Plain arithmetic in 32 lanes has it too.
struct MmaResultLayout {
    static constexpr int lanes = 32;
    static constexpr int rows = 2;
    static constexpr int columns = 4;
    static constexpr int adjacent = 2; ///< So many of a lane's columns lie side by side.

    SURI_FN static constexpr unsigned row(unsigned lane, unsigned i) { return lane / 4 + 8 * i; }
    SURI_FN static constexpr unsigned column(unsigned lane, unsigned j) { return lane % 4 * 2 + j % 2 + j / 2 * 8; }
    SURI_FN static constexpr int slot(int i, int j) { return j / 2 * 4 + i * 2 + j % 2; }
};

template <class T>
struct MmaOperandLayout {
    static constexpr int depth = 32 / int{sizeof(T)};
    static constexpr int run = depth / 4 / (sizeof(T) == 8 ? 1 : 2);
    static constexpr int runs = depth / run / 2;

    /// Those of B that one `mma` takes are neighbours, as its registers must be.
    template <Operand operand>
    SURI_FN static constexpr RunStart start(unsigned lane, unsigned i) {
        bool const rowsFirst = operand == Operand::a || runs == 2;
        return {lane / 4 + 8 * (rowsFirst ? i % 2 : i / 2), (lane % 4 + 4 * (rowsFirst ? i / 2 : i % 2)) * run};
    }
};

/// MFMA and WMMA. A lane has part of one column: neighbouring rows, unless the groups of 16 lanes take turns.
template <int waveWidth, bool inTurns>
struct AmdResultLayout {
    static constexpr int lanes = waveWidth;
    static constexpr int rows = fragmentSide * fragmentSide / lanes;
    static constexpr int columns = 1;
    static constexpr int adjacent = 1;

    SURI_FN static constexpr unsigned row(unsigned lane, unsigned i) {
        return inTurns ? lane / 16 + i * (lanes / 16) : lane / 16 * rows + i;
    }
    SURI_FN static constexpr unsigned column(unsigned lane, unsigned) { return lane % 16; }
    SURI_FN static constexpr int slot(int i, int) { return i; }
};

/// A lane has one of the `parts` of a row. With one part, as on RDNA 3, the upper 16 lanes repeat the lower.
template <int k, int parts>
struct AmdOperandLayout {
    static constexpr int depth = k;
    static constexpr int run = depth / parts;
    static constexpr int runs = 1;

    template <Operand>
    SURI_FN static constexpr RunStart start(unsigned lane, unsigned) {
        return {lane % 16, lane / 16 % parts * run};
    }
};

template <class Sum>
using CdnaResultLayout = AmdResultLayout<64, isSame<Sum, double>>;
using Rdna3ResultLayout = AmdResultLayout<32, true>;
using Rdna4ResultLayout = AmdResultLayout<32, false>;

template <int depth>
using CdnaOperandLayout = AmdOperandLayout<depth, 4>;
using Rdna3OperandLayout = AmdOperandLayout<16, 1>;
using Rdna4OperandLayout = AmdOperandLayout<16, 2>;

} // namespace suri::detail
