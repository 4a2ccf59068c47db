#pragma once

#include <particles/step.hpp>

namespace example {

/// Owns the arrays of a CellList.
class Simulation {
public:
    Simulation(suri::AnyQueue const& queue, suri::Index count)
        : queue_{queue}, square_{Square::around(count)}, particles_{queue.upload(square_.randomParticles(count))},
          sorted_{suri::alloc<Particle>(queue, count)}, numbers_{suri::alloc<int>(queue, suri::Vec{4, count})},
          starts_{suri::alloc<int>(queue, square_.side * square_.side + 1)} {}

    CellList list() { return {particles_.view(), sorted_.view(), row(0), row(1), starts_.view(), square_}; }

    void stepByCalls() { example::stepByCalls(queue_, list()); }
    void stepInOneLaunch() { queue_.launch(suri::over(particles_.size()), StepInOneLaunch{}, list(), row(2), row(3)); }

    /// Makes a step by calling `step`, and compares it with all pairs on the host.
    template <class Step>
    bool stepsRightly(Step const& step) {
        auto const before = queue_.download(particles_);
        step();
        return movedRightly(square_, before, queue_.download(particles_), queue_.download(row(1)));
    }

private:
    suri::View<int> row(int number) { return suri::slice<0>(numbers_, number); }

    suri::AnyQueue queue_;
    Square square_;
    suri::AnyBuffer<Particle> particles_;
    suri::AnyBuffer<Particle> sorted_;
    suri::AnyBuffer<int, 2> numbers_; ///< The cells, the order, and a spare row for each.
    suri::AnyBuffer<int> starts_;
};

} // namespace example
