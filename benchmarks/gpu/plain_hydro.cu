// A plain kernel with many registers: one step of Euler's equations by Rusanov's fluxes, on five arrays of three axes.
#include "plain.hpp"

namespace bench::plain {

constexpr int fields = 5; // Density, three momenta and energy.

struct State {
    float values[fields];
};

struct Flux {
    State state;
    float speed;
};

SURI_FN inline Flux fluxOf(State const& cell, int axis) {
    auto const& [rho, mx, my, mz, energy] = cell.values;
    float const inverse = 1 / rho;
    float const velocity = cell.values[1 + axis] * inverse;
    float const pressure = 0.4F * (energy + 8 - 0.5F * (mx * mx + my * my + mz * mz) * inverse);
    Flux flux{{}, suri::fabs(velocity) + suri::sqrt(1.4F * pressure * inverse)};
    for (int field = 0; field < fields; ++field)
        flux.state.values[field] = cell.values[field] * velocity;
    flux.state.values[1 + axis] += pressure;
    flux.state.values[4] += pressure * velocity;
    return flux;
}

/// `neighbour(axis, side)` reads a cell's state; with side 0, that of the cell itself.
template <class Neighbour>
SURI_FN State advanced(Neighbour const& neighbour, float dt) {
    State const centre = neighbour(0, 0);
    State next = centre;
    SURI_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        Flux const own = fluxOf(centre, axis);
        SURI_UNROLL
        for (int side = -1; side <= 1; side += 2) {
            State const other = neighbour(axis, side);
            Flux const flux = fluxOf(other, axis);
            float const speed = suri::fmax(own.speed, flux.speed);
            for (int field = 0; field < fields; ++field)
                next.values[field] -= 0.5F * dt *
                                      (static_cast<float>(side) * (own.state.values[field] + flux.state.values[field]) -
                                       speed * (other.values[field] - centre.values[field]));
        }
    }
    return next;
}

using In = float const* __restrict__;
using Out = float* __restrict__;

__global__ void hydro(In rho, In mx, In my, In mz, In energy, Out rho2, Out mx2, Out my2, Out mz2, Out energy2,
                      float dt, int nz, int ny, int nx) {
    int const x = draftX() + 1;
    int const y = draftY() + 1;
    int const z = draftZ() + 1;
    if (x >= nx - 1 || y >= ny - 1 || z >= nz - 1)
        return;
    int const i = (z * ny + y) * nx + x;
    State const next = advanced(
        [=](int axis, int side) {
            int const j = i + side * (axis == 0 ? nx * ny : axis == 1 ? nx : 1);
            return State{{rho[j], mx[j], my[j], mz[j], energy[j]}};
        },
        dt);
    rho2[i] = next.values[0];
    mx2[i] = next.values[1];
    my2[i] = next.values[2];
    mz2[i] = next.values[3];
    energy2[i] = next.values[4];
}

struct Hydro {
    static Hydro make(Arrays& arrays, Index items) {
        Vec<3> const n = raggedExtent<3>(items);
        Hydro job{0.01F, {}, {}};
        for (int field = 0; field < fields; ++field) {
            job.from[field] = arrays.input<float>(n);
            job.to[field] = arrays.output<float>(n);
        }
        return job;
    }

    Vec<3> extent() const { return to[0].extent() - 2; }

    SURI_FN void operator()(Vec<3> interior) const {
        Vec<3> const cell = interior + 1;
        State const next = advanced(
            [this, cell](int axis, int side) {
                Vec<3> at = cell;
                at[axis] += side;
                return State{{from[0][at], from[1][at], from[2][at], from[3][at], from[4][at]}};
            },
            dt);
        for (int field = 0; field < fields; ++field)
            to[field][cell] = next.values[field];
    }

    void launchDraft() const {
        launchOver(extent(), hydro, from[0].data(), from[1].data(), from[2].data(), from[3].data(), from[4].data(),
                   to[0].data(), to[1].data(), to[2].data(), to[3].data(), to[4].data(), dt, to[0].extent(0),
                   to[0].extent(1), to[0].extent(2));
    }

    float dt;
    View<float const, 3> from[fields];
    View<float, 3> to[fields];
};

namespace {

Rows const added{[] { addJob<Hydro>("Hydro step", 30'000'000); }};

} // namespace
} // namespace bench::plain
