// The softmax of each row. A group of threads keeps the row in its registers, so memory is read once. It goes over a
// longer row twice, with a running maximum and sum (Milakov and Gimelshein, 2018).
#pragma once

#include <suri/half.hpp>

#include <cfloat>
#include <cstdint>

namespace example {

/// So many `lanes` take a row, or with 0 a block does. Each moves `width` elements at a time.
template <class T, int lanes, int width>
struct Softmax {
    static constexpr int items = width == 1 ? 16 : 32; ///< What a thread holds.
    static constexpr int packs = items / width;

    SURI_FN void operator()(auto const& acc, suri::View<T const, 2> in, suri::View<T, 2> out) const {
        if constexpr (lanes == 0)
            run(acc, acc.block, acc.block.size(), in, out);
        else
            run(acc, suri::subwarp<lanes>(acc), lanes, in, out);
    }

    SURI_FN static void run(auto const& acc, auto const& group, int threads, suri::View<T const, 2> in,
                            suri::View<T, 2> out) {
        auto const length = static_cast<int>(in.extent(1));
        int const step = threads * width;
        for (auto const row : acc.grid.each(in.extent(0), group)) {
            suri::Pack<float, width> x[packs];
            float top = -FLT_MAX;
            // Sets x to the powers of a piece of the row, below the largest element so far, and gives their sum.
            auto const read = [&](int first) {
                suri::Pack<T, width> given[packs];
                SURI_UNROLL
                for (int i = 0; i < packs; ++i)
                    given[i] = i * step < length - first ? suri::load<width>(in, {row, suri::Index{first} + i * step})
                                                         : padding();
                SURI_UNROLL
                for (int i = 0; i < items; ++i)
                    top = suri::fmax(top, x[i / width][i % width] = given[i / width][i % width]);
                float sum = 0;
                SURI_UNROLL
                for (int i = 0; i < items; ++i)
                    sum += x[i / width][i % width] = exp(x[i / width][i % width] - top);
                return sum;
            };

            float sum = 0;
            int first = group.rank() * width - packs * step;
            for (int done = 0; done < length; done += packs * step) {
                float const before = top;
                float const added = read(first += packs * step);
                sum = sum * exp(before - top) + added;
            }
            float const topOfAll = group.reduce(top, [](float a, float b) { return suri::fmax(a, b); });
            float const scale = exp(top - topOfAll) / group.reduce(sum * exp(top - topOfAll));

            for (; first >= 0; first -= packs * step) {
                SURI_UNROLL
                for (int i = 0; i < items; ++i)
                    x[i / width][i % width] *= scale;
                SURI_UNROLL
                for (int i = 0; i < packs; ++i)
                    if (i * step < length - first)
                        suri::store(out, {row, suri::Index{first} + i * step}, x[i]);
                if (first >= packs * step)
                    read(first - packs * step);
            }
        }
    }

    SURI_FN static float exp(float x) { return suri::exp2(x * 1.44269504f); }

    SURI_FN static suri::Pack<T, width> padding() {
        suri::Pack<T, width> pack;
        for (T& value : pack.values)
            value = -std::numeric_limits<T>::infinity();
        return pack;
    }
};

/// Takes the fewest threads that hold a row.
template <int width, int lanes, class T>
void launchSoftmax(suri::AnyQueue const& queue, suri::View<T const, 2> in, suri::View<T, 2> out) {
    using Kernel = Softmax<T, lanes, width>;
    suri::Index const threads = suri::ceilDiv(in.extent(1), Kernel::items);
    if constexpr (lanes == 0) {
        int const warp = queue.device().properties().warpWidth;
        suri::Index const block = suri::min(suri::ceilDiv(threads, warp) * warp, 512);
        queue.launch(suri::WorkDiv{suri::min(in.extent(0), 1 << 20), block}, Kernel{}, in, out);
    } else if (threads <= lanes) {
        queue.launch(suri::over(in.extent(0)).threadsPerItem(lanes), Kernel{}, in, out);
    } else {
        launchSoftmax<width, 2 * lanes % 64>(queue, in, out);
    }
}

template <class T>
struct Assign {
    SURI_FN void operator()(suri::Vec<2> at) const { to[at] = from[at]; }

    suri::StridedView<T const, 2> from;
    suri::StridedView<T, 2> to;
};

/// The two have one extent, with rows of up to 2^30 elements. Rows that are not contiguous go through a copy.
template <class T>
void softmax(suri::AnyQueue const& queue, suri::StridedView<T const, 2> in, suri::StridedView<T, 2> out) {
    SURI_ASSERT(in.extent() == out.extent() && in.extent(1) <= 1 << 30);
    if (in.empty())
        return;
    suri::AnyBuffer<T, 2> copy;
    if (out.strides()[1] != 1)
        copy = suri::alloc<T>(queue, out.extent());
    suri::View<T, 2> const to = copy.empty() ? suri::View{out.data(), out.extent(), out.strides()} : copy.view();
    suri::View<T const, 2> from = to;
    if (in.strides()[1] == 1)
        from = suri::View{in.data(), in.extent(), in.strides()};
    else
        queue.forEach(in.extent(), Assign<T>{in, to});

    constexpr int width = 16 / sizeof(T);
    auto const starts = reinterpret_cast<std::uintptr_t>(from.data()) | reinterpret_cast<std::uintptr_t>(to.data());
    if (starts % 16 == 0 && (from.strides()[0] | to.strides()[0] | in.extent(1)) % width == 0)
        launchSoftmax<width, 4>(queue, from, to);
    else
        launchSoftmax<1, 8>(queue, from, to);
    if (!copy.empty())
        queue.forEach(out.extent(), Assign<T>{to, out});
}

} // namespace example
