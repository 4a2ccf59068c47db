// Particles in cell lists, stepped in two ways. The step is in step.hpp.

#include <particles/simulation.hpp>

#include <cstdio>
#include <exception>

namespace {

template <class Step>
bool run(suri::AnyQueue const& queue, char const* way, example::Simulation& simulation, Step const& step) {
    bool const right = simulation.stepsRightly(step);
    int const steps = queue.device().properties().simulated ? 2 : 20;
    auto const start = queue.record();
    for (int i = 0; i < steps; ++i)
        step();
    std::printf("%s: %.1f us a step\n", way, queue.record().secondsSince(start) * 1e6 / steps);
    return right && simulation.stepsRightly(step);
}

} // namespace

int main() try {
    suri::Queue queue;
    auto const& device = queue.device().properties();
    suri::Index const count = device.simulated || device.multiprocessors <= 4 ? 5000 : 50'000;
    std::printf("%ld particles on %s\n", count, device.name.c_str());

    example::Simulation simulation{queue, count};
    bool right = run(queue, "by calls", simulation, [&] { simulation.stepByCalls(); });
    if (device.cooperativeLaunch)
        right &= run(queue, "in one launch", simulation, [&] { simulation.stepInOneLaunch(); });
    std::puts(right ? "the forces agree with those of all pairs" : "error: the forces differ from those of all pairs");
    return right ? 0 : 1;
} catch (std::exception const& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
