// A graph on the CPU is a list of steps, replayed one after another.
#pragma once

#include <suri/api/cpu/cpu_launch.hpp>
#include <suri/api/exchange.hpp>

#include <utility>

namespace suri::detail {

class CpuStream;

class CpuGraph {
public:
    CpuGraph() = default;
    CpuGraph(CpuGraph const&) = delete;
    CpuGraph& operator=(CpuGraph const&) = delete;

    ~CpuGraph() {
        while (first_ != nullptr)
            delete swapIn(first_, first_->next);
    }

    /// `step(stream)` gives a Problem. It runs with the stream locked.
    template <class Step>
    void add(Step step) {
        *end_ = new Holder<Step>{std::move(step)};
        end_ = &(*end_)->next;
    }

    /// Stops at the first fault.
    Problem replay(CpuStream& stream) {
        Lock const lock{mutex_};
        for (AnyStep* step = first_; step != nullptr; step = step->next)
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

        AnyStep* next = nullptr;
    };

    template <class Step>
    struct Holder final : AnyStep {
        explicit Holder(Step given) : step{std::move(given)} {}
        Problem run(CpuStream& stream) override { return step(stream); }

        Step step;
    };

    AnyStep* first_ = nullptr;
    AnyStep** end_ = &first_;
    Mutex mutex_;
};

/// A launch's parameters, copied so that they outlive the call.
class KeptParameters {
public:
    // It delegates, so that the destructor runs if a copy throws.
    KeptParameters(CpuKernel const& kernel, void** parameters) : KeptParameters{kernel} {
        for (; count_ < kernel.parameterCount; ++count_)
            copies_[count_] = types_[count_].clone(parameters[count_]);
    }

    KeptParameters(KeptParameters&& other) noexcept
        : types_{other.types_}, copies_{swapIn(other.copies_, nullptr)}, count_{swapIn(other.count_, 0)} {}

    KeptParameters& operator=(KeptParameters&&) = delete;

    ~KeptParameters() {
        for (int i = 0; i < count_; ++i)
            types_[i].destroy(copies_[i]);
        delete[] copies_;
    }

    void** get() { return copies_; }

private:
    explicit KeptParameters(CpuKernel const& kernel)
        : types_{kernel.parameterTypes}, copies_{new void*[static_cast<std::size_t>(kernel.parameterCount)]} {}

    ParameterType const* types_;
    void** copies_;
    int count_ = 0;
};

} // namespace suri::detail
