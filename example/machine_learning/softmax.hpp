// The softmax of each row. A group of threads keeps the row in its registers, so memory is read once. It goes over a
// longer row twice, with a running maximum and sum (Milakov and Gimelshein, 2018).
#pragma once

#include <suri/half.hpp>

#include <cfloat>
#include <cstdint>
#include <type_traits>

namespace example {

inline constexpr int softmaxItems = 32; ///< What a thread holds.

/// So many `lanes` take a row, or with 0 a block does. Each moves `width` elements at a time.
template <class T, int lanes, int width>
struct Softmax {
    template <class Element>
    using Rows = std::conditional_t<width == 1, suri::StridedView<Element, 2>, suri::View<Element, 2>>;
    using Values = suri::Pack<float, width>[softmaxItems / width];

    SURI_FN void operator()(auto const& acc, Rows<T const> in, Rows<T> out) const {
        if constexpr (lanes == 0)
            run(acc, acc.block, in, out);
        else
            run(acc, suri::subwarp<lanes>(acc), in, out);
    }

    SURI_FN static void run(auto const& acc, auto const& group, Rows<T const> in, Rows<T> out) {
        int const step = group.size() * width;
        int const piece = group.size() * softmaxItems;
        auto const length = static_cast<int>(in.extent(1));
        for (auto const row : acc.grid.each(in.extent(0), group)) {
            Values x;
            float top = -FLT_MAX;
            float sum = 0;
            int first = group.rank() * width - piece;
            for (int done = 0; done < length; done += piece) {
                float const before = top;
                top = read(x, suri::slice<0>(in, row), first += piece, step, top);
                sum = sum * exp(before - top) + exponentiate(x, top);
            }
            float const topOfAll = group.reduce(top, [](float a, float b) { return suri::fmax(a, b); });
            float const scale = 1 / group.reduce(sum * exp(top - topOfAll));
            write(x, suri::slice<0>(out, row), first, step, exp(top - topOfAll) * scale);
            while ((first -= piece) >= 0) {
                exponentiate(x, read(x, suri::slice<0>(in, row), first, step, topOfAll));
                write(x, suri::slice<0>(out, row), first, step, scale);
            }
        }
    }

    SURI_FN static float exp(float x) { return suri::exp2(x * 1.44269504f); }

    /// Gives the largest of them and `top`.
    SURI_FN static float read(Values& x, auto const& row, int first, int step, float top) {
        suri::Pack<T, width> packs[softmaxItems / width];
        SURI_UNROLL
        for (int i = 0; i < softmaxItems / width; ++i) {
            for (int k = 0; k < width; ++k)
                packs[i][k] = -std::numeric_limits<T>::infinity();
            if (first + i * step < static_cast<int>(row.size())) {
                if constexpr (width == 1)
                    packs[i][0] = row[first + i * step];
                else
                    packs[i] = suri::load<width>(row, first + i * step);
            }
        }
        SURI_UNROLL
        for (int i = 0; i < softmaxItems; ++i)
            top = suri::fmax(top, x[i / width][i % width] = packs[i / width][i % width]);
        return top;
    }

    /// Gives their sum.
    SURI_FN static float exponentiate(Values& x, float top) {
        float sum = 0;
        SURI_UNROLL
        for (int i = 0; i < softmaxItems; ++i)
            sum += x[i / width][i % width] = exp(x[i / width][i % width] - top);
        return sum;
    }

    SURI_FN static void write(Values const& x, auto const& row, int first, int step, float scale) {
        SURI_UNROLL
        for (int i = 0; i < softmaxItems / width; ++i) {
            suri::Pack<T, width> pack;
            for (int k = 0; k < width; ++k)
                pack[k] = x[i][k] * scale;
            if (first + i * step < static_cast<int>(row.size())) {
                if constexpr (width == 1)
                    row[first + i * step] = pack[0];
                else
                    suri::store(row, first + i * step, pack);
            }
        }
    }
};

/// Takes the fewest threads that hold a row.
template <int width, class In, class Out>
void launchSoftmax(suri::AnyQueue const& queue, In const& in, Out const& out) {
    using T = typename Out::Element;
    suri::Index const threads = suri::ceilDiv(in.extent(1), softmaxItems);
    auto const rows = suri::over(in.extent(0));
    if (threads <= 4) {
        queue.launch(rows.threadsPerItem(4), Softmax<T, 4, width>{}, in, out);
    } else if (threads <= 16) {
        queue.launch(rows.threadsPerItem(16), Softmax<T, 16, width>{}, in, out);
    } else {
        int const warp = queue.device().properties().warpWidth;
        suri::WorkDiv const blocks{suri::min(in.extent(0), 1 << 20),
                                   suri::min(suri::ceilDiv(threads, warp) * warp, 512)};
        queue.launch(blocks, Softmax<T, 0, width>{}, in, out);
    }
}

/// The two have one extent, with rows of up to 2^30 elements.
template <class T>
void softmax(suri::AnyQueue const& queue, suri::StridedView<T const, 2> in, suri::StridedView<T, 2> out) {
    constexpr int width = 16 / sizeof(T);
    auto const isInPacks = [](auto const& rows) {
        return rows.strides()[1] == 1 && rows.strides()[0] % width == 0 && rows.extent(1) % width == 0 &&
               reinterpret_cast<std::uintptr_t>(rows.data()) % 16 == 0;
    };
    SURI_ASSERT(in.extent() == out.extent() && in.extent(1) <= 1 << 30);
    if (in.empty())
        return;
    if (isInPacks(in) && isInPacks(out))
        launchSoftmax<width>(queue, suri::View{in.data(), in.extent(), in.strides()},
                             suri::View{out.data(), out.extent(), out.strides()});
    else
        launchSoftmax<1>(queue, in, out);
}

} // namespace example
