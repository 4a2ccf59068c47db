// A step of particles that push each other apart: bin them into cells, sort them by cell, and move each by the forces
// of its neighbours, which the sort has put in three short ranges. Once by calls on a queue, and once as one kernel.
#pragma once

#include <particles/physics.hpp>

#include <suri/algorithm.hpp>

namespace example {

/// What a step works on. All but `starts` have an element for each particle.
struct CellList {
    suri::View<Particle> particles;
    suri::View<Particle> sorted;
    suri::View<int> cells;
    suri::View<int> order;  ///< Where each particle was before the step.
    suri::View<int> starts; ///< Of each cell's particles in `sorted`, and then their number.
    Square square;
};

struct Bin {
    SURI_FN void operator()(suri::Index i) const {
        list.cells[i] = list.square.cellOf(list.particles[i]);
        list.order[i] = static_cast<int>(i);
    }

    CellList list;
};

/// Copies a particle to its place. The first of a cell also says where that starts, and the empty cells before it.
struct Gather {
    SURI_FN void operator()(suri::Index i) const {
        suri::Index const first = i > 0 ? list.cells[i - 1] + 1 : 0;
        suri::Index const last = i < list.cells.size() ? list.cells[i] : list.starts.size() - 1;
        if (i < list.cells.size())
            list.sorted[i] = list.particles[list.order[i]];
        for (suri::Index cell = first; cell <= last; ++cell)
            list.starts[cell] = static_cast<int>(i);
    }

    CellList list;
};

struct Move {
    SURI_FN void operator()(suri::Index i) const {
        Particle const own = list.sorted[i];
        int const side = list.square.side;
        int const row = list.square.cellAlong(own.y);
        int const column = list.square.cellAlong(own.x);
        Force force;
        for (int other = suri::max(row - 1, 0); other <= suri::min(row + 1, side - 1); ++other) {
            int const end = list.starts[other * side + suri::min(column + 2, side)];
            for (int j = list.starts[other * side + suri::max(column - 1, 0)]; j < end; ++j)
                force.add(own, list.sorted[j]);
        }
        list.particles[i] = list.square.moved(own, force);
    }

    CellList list;
};

inline void stepByCalls(suri::AnyQueue const& queue, CellList const& list) {
    suri::Index const count = list.particles.size();
    queue.forEach(count, Bin{list});
    suri::sortByKey(queue, list.cells, list.order);
    queue.forEach(count + 1, Gather{list});
    queue.forEach(count, Move{list});
}

struct StepInOneLaunch {
    static constexpr bool cooperative = true;
    static constexpr suri::Vec block{512};

    SURI_FN void operator()(auto const& acc, CellList const& list, suri::View<int> spareCells,
                            suri::View<int> spareOrder) const {
        suri::Index const count = list.particles.size();
        acc.grid.forEach(count, Bin{list});
        suri::sortByKey(acc.grid, list.cells, list.order, spareCells, spareOrder);
        acc.grid.forEach(count + 1, Gather{list});
        acc.grid.sync();
        acc.grid.forEach(count, Move{list});
    }
};

} // namespace example
