#pragma once

#include "plain.hpp"

namespace bench::plain {

static __global__ void triad(float const* __restrict__ a, float const* __restrict__ b, float* __restrict__ out, int n) {
    if (int const i = draftX(); i < n)
        out[i] = a[i] + 3 * b[i];
}

struct Triad {
    static Triad make(Arrays& arrays, Index items) {
        Vec<1> const n = raggedExtent<1>(items);
        return {arrays.input<float>(n), arrays.input<float>(n), arrays.output<float>(n)};
    }

    Index extent() const { return out.size(); }
    SURI_FN void operator()(Index i) const { out[i] = a[i] + 3 * b[i]; }
    void launchDraft() const { launchOver(out.extent(), triad, a.data(), b.data(), out.data(), extent()); }

    View<float const> a;
    View<float const> b;
    View<float> out;
};

} // namespace bench::plain
