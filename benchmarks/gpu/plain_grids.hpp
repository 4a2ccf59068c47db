// Plain kernels of two to four axes.
#pragma once

#include "plain.hpp"

namespace bench::plain {

static __global__ void fivePoint(float const* __restrict__ in, float* __restrict__ out, int ny, int nx) {
    int const x = draftX();
    int const y = draftY();
    if (x > 0 && y > 0 && x < nx - 1 && y < ny - 1) {
        int const i = y * nx + x;
        out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx]);
    }
}

/// It is launched over the whole array, and leaves the border out itself.
struct FivePoint {
    static FivePoint make(Arrays& arrays, Index items) {
        Vec<2> const n = raggedExtent<2>(items);
        return {arrays.input<float>(n), arrays.output<float>(n)};
    }

    Vec<2> extent() const { return out.extent(); }

    SURI_FN void operator()(Vec<2> at) const {
        auto const [y, x] = at;
        if (x > 0 && y > 0 && x < in.extent(1) - 1 && y < in.extent(0) - 1)
            out(y, x) = 0.2F * (in(y, x) + in(y, x - 1) + in(y, x + 1) + in(y - 1, x) + in(y + 1, x));
    }

    void launchDraft() const { launchOver(extent(), fivePoint, in.data(), out.data(), extent()[0], extent()[1]); }

    View<float const, 2> in;
    View<float, 2> out;
};

static __global__ void ninePoint(double const* __restrict__ in, double* __restrict__ out, int ny, int nx) {
    int const x = draftX() + 1;
    int const y = draftY() + 1;
    if (x < nx - 1 && y < ny - 1) {
        double sum = 0;
        for (int dy = -1; dy <= 1; ++dy)
            for (int dx = -1; dx <= 1; ++dx)
                sum += in[(y + dy) * nx + x + dx];
        out[y * nx + x] = sum * 0.125;
    }
}

/// It is launched over the interior, as the other stencils are.
struct NinePoint {
    static NinePoint make(Arrays& arrays, Index items) {
        Vec<2> const n = raggedExtent<2>(items);
        return {arrays.input<double>(n), arrays.output<double>(n)};
    }

    Vec<2> extent() const { return out.extent() - 2; }

    SURI_FN void operator()(Vec<2> at) const {
        auto const [y, x] = at + 1;
        double sum = 0;
        for (int dy = -1; dy <= 1; ++dy)
            for (int dx = -1; dx <= 1; ++dx)
                sum += in(y + dy, x + dx);
        out(y, x) = sum * 0.125;
    }

    void launchDraft() const { launchOver(extent(), ninePoint, in.data(), out.data(), in.extent(0), in.extent(1)); }

    View<double const, 2> in;
    View<double, 2> out;
};

template <class T>
__global__ void sevenPoint(T const* __restrict__ in, T* __restrict__ out, int nz, int ny, int nx) {
    int const x = draftX() + 1;
    int const y = draftY() + 1;
    int const z = draftZ() + 1;
    if (x < nx - 1 && y < ny - 1 && z < nz - 1) {
        int const i = (z * ny + y) * nx + x;
        out[i] = in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - nx * ny] + in[i + nx * ny] - 6 * in[i];
    }
}

template <class T>
struct SevenPoint {
    static SevenPoint make(Arrays& arrays, Index items) {
        Vec<3> const n = raggedExtent<3>(items);
        return {arrays.input<T>(n), arrays.output<T>(n)};
    }

    Vec<3> extent() const { return out.extent() - 2; }

    SURI_FN void operator()(Vec<3> at) const {
        auto const [z, y, x] = at + 1;
        out(z, y, x) = in(z, y, x - 1) + in(z, y, x + 1) + in(z, y - 1, x) + in(z, y + 1, x) + in(z - 1, y, x) +
                       in(z + 1, y, x) - 6 * in(z, y, x);
    }

    void launchDraft() const {
        launchOver(extent(), sevenPoint<T>, in.data(), out.data(), in.extent(0), in.extent(1), in.extent(2));
    }

    View<T const, 3> in;
    View<T, 3> out;
};

static __global__ void scaleRows(float const* __restrict__ in, float const* __restrict__ weights,
                                 float* __restrict__ out, int count) {
    if (int const i = draftX(); i < count)
        out[i] = in[i] * weights[i / 3];
}

/// An array of n x 3.
struct ShortRows {
    static ShortRows make(Arrays& arrays, Index items) {
        Vec<1> const rows = raggedExtent<1>(items / 3);
        Vec const n{rows[0], 3};
        return {arrays.input<float>(n), arrays.input<float>(rows), arrays.output<float>(n)};
    }

    Vec<2> extent() const { return out.extent(); }
    SURI_FN void operator()(Vec<2> at) const { out[at] = in[at] * weights[at[0]]; }

    void launchDraft() const {
        launchOver(Vec{out.size()}, scaleRows, in.data(), weights.data(), out.data(), out.size());
    }

    View<float const, 2> in;
    View<float const> weights;
    View<float, 2> out;
};

static __global__ void addBias(float const* __restrict__ in, float const* __restrict__ bias, float* __restrict__ out,
                               int planes, int channels, int ny, int nx) {
    int const x = draftX();
    int const y = draftY();
    int const plane = draftZ();
    if (x < nx && y < ny && plane < planes) {
        int const i = (plane * ny + y) * nx + x;
        out[i] = fmaxf(in[i] + bias[plane % channels] - 3, 0);
    }
}

/// A batch of images with channels.
struct FourAxes {
    static FourAxes make(Arrays& arrays, Index items) {
        Vec<4> const n = raggedExtent<4>(items);
        return {arrays.input<float>(n), arrays.input<float>(Vec{n[1]}), arrays.output<float>(n)};
    }

    Vec<4> extent() const { return out.extent(); }
    SURI_FN void operator()(Vec<4> at) const { out[at] = suri::fmax(in[at] + bias[at[1]] - 3, 0.0F); }

    void launchDraft() const {
        Vec<4> const n = extent();
        launchOver(Vec{n[0] * n[1], n[2], n[3]}, addBias, in.data(), bias.data(), out.data(), n[0] * n[1], n[1], n[2],
                   n[3]);
    }

    View<float const, 4> in;
    View<float const> bias;
    View<float, 4> out;
};

} // namespace bench::plain
