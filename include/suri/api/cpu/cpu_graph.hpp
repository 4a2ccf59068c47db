// A graph on the CPU is a list of steps, replayed one after another.
#pragma once

#include <suri/api/cpu/cpu_launch.hpp>

#include <memory>
#include <vector>

namespace suri::detail {

class CpuStream;

class CpuGraph {
public:
    /// `step(stream)` gives a Problem. It runs with the stream locked.
    template <class Step>
    void add(Step step) {
        steps_.push_back(std::make_unique<Holder<Step>>(std::move(step)));
    }

    /// Stops at the first fault.
    Problem replay(CpuStream& stream) {
        Lock const lock{mutex_};
        for (auto const& step : steps_)
            if (Problem problem = step->run(stream))
                return problem;
        return {};
    }

private:
    struct AnyStep {
        AnyStep() = default;
        AnyStep(AnyStep const&) = delete;
        AnyStep& operator=(AnyStep const&) = delete;
        virtual ~AnyStep() = default;
        virtual Problem run(CpuStream&) = 0;
    };

    template <class Step>
    struct Holder final : AnyStep {
        explicit Holder(Step given) : step{std::move(given)} {}
        Problem run(CpuStream& stream) override { return step(stream); }

        Step step;
    };

    std::vector<std::unique_ptr<AnyStep>> steps_;
    Mutex mutex_;
};

/// A launch's parameters, copied so that they outlive the call.
class KeptParameters {
public:
    KeptParameters(CpuKernel const& kernel, void** parameters) : types_{kernel.parameterTypes} {
        copies_.reserve(static_cast<std::size_t>(kernel.parameterCount));
        for (int i = 0; i < kernel.parameterCount; ++i)
            copies_.push_back(types_[i].clone(parameters[i]));
    }

    KeptParameters(KeptParameters&&) = default;
    KeptParameters& operator=(KeptParameters&&) = delete;

    ~KeptParameters() {
        for (std::size_t i = 0; i < copies_.size(); ++i)
            types_[i].destroy(copies_[i]);
    }

    void** get() { return copies_.data(); }

private:
    ParameterType const* types_;
    std::vector<void*> copies_;
};

} // namespace suri::detail
