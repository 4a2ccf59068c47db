#pragma once

// Random programs of allocations, drops, launches, copies, events and captures on several queues, beside a model that
// does the same at once on the host. They order all work on a buffer by events, and do nothing to keep memory alive.

#include "support/catch.hpp"

#include <suri/runtime/device/device_state.hpp>
#include <suri/suri.hpp>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <thread>
#include <vector>

namespace suri::test::queue_model {

struct Operands {
    View<unsigned const> from;
    View<unsigned> to;
    unsigned salt;
};

/// A salt of 0 starts `to` afresh.
SURI_FN inline void mix(Operands const& operands, Index i) {
    operands.to[i] =
        operands.salt == 0 ? static_cast<unsigned>(i) : operands.to[i] * 31 + operands.from[i] + operands.salt;
}

inline void mixOnHost(Operands const& operands) {
    for (Index i = 0; i < operands.to.size(); ++i)
        mix(operands, i);
}

/// It takes its views as a member, as arguments, or in a struct.
template <class OnMock>
struct Mix {
    SURI_FN void operator()(auto const& acc, Operands operands) const {
        for (auto i : acc.grid.each(operands.to.size()))
            mix(operands, i);
    }

    SURI_FN void operator()(auto const& acc, View<unsigned const> from, View<unsigned> to) const {
        (*this)(acc, Operands{from, to, own.salt});
    }

    SURI_FN void operator()(auto const& acc) const { (*this)(acc, own); }

    void onMock(Operands const& operands) const { OnMock{}(operands); }
    void onMock(View<unsigned const> from, View<unsigned> to) const { onMock({from, to, own.salt}); }
    void onMock() const { onMock(own); }

    Operands own;
};

template <class TApi, class OnMock>
class RandomProgram {
public:
    RandomProgram(Device<TApi> const& device, unsigned seed)
        : device_{device}, scope_{*detail::Access::stateOf(device)}, random_{seed} {
        for (int i = 0; i < 3; ++i)
            queues_.push_back(newQueue());
    }

    RandomProgram(RandomProgram const&) = delete;
    RandomProgram& operator=(RandomProgram const&) = delete;

    ~RandomProgram() {
        graphs_.clear();
        arrays_.clear();
        queues_.clear();
        for (typename TApi::Stream stream : streams_) {
            static_cast<void>(TApi::waitForStream(stream));
            static_cast<void>(TApi::destroyStream(stream));
        }
    }

    void run(int steps) {
        for (int step = 0; step < steps; ++step) {
            CAPTURE(step);
            takeStep(Queue{pick(queues_)});
        }
        for (Array& array : arrays_)
            check(queues_[0], array);
    }

private:
    static constexpr Index size = 64;

    /// It outlives its buffer while a graph refers to it.
    struct Model {
        std::vector<unsigned> values = std::vector<unsigned>(size);
        std::optional<Event<TApi>> lastUse;
    };

    struct Array {
        Buffer<TApi, unsigned> buffer;
        std::shared_ptr<Model> model;
    };

    struct Step {
        std::shared_ptr<Model> from;
        std::shared_ptr<Model> to;
        unsigned salt; ///< Or `copied`.
    };

    static constexpr unsigned copied = ~0U;

    struct Recorded {
        std::vector<Step> steps;
        std::function<void(Queue<TApi> const&)> replay;
    };

    std::size_t below(std::size_t bound) { return random_() % bound; }
    auto& pick(auto& items) { return items[below(items.size())]; }
    void dropOne(auto& items) { items.erase(items.begin() + static_cast<long>(below(items.size()))); }

    void takeStep(Queue<TApi> const& queue) {
        std::size_t const choice = arrays_.size() < 3 ? 0 : below(20);
        if (choice < 3)
            allocate(queue);
        else if (choice < 6)
            dropOne(arrays_);
        else if (choice < 11)
            work(queue);
        else if (choice < 13)
            capture(queue, choice == 12);
        else if (choice < 15 && !graphs_.empty())
            replay(queue, pick(graphs_));
        else if (choice == 15 && !graphs_.empty())
            dropOne(graphs_);
        else if (choice == 16)
            pick(queues_) = newQueue();
        else if (choice == 17)
            check(queue, pick(arrays_));
        else if (choice == 18)
            pick(arrays_).model->lastUse->wait();
        else
            queue.call([] { std::this_thread::sleep_for(std::chrono::microseconds{300}); });
    }

    Queue<TApi> newQueue() {
        if (below(2) == 0)
            return Queue{device_};
        REQUIRE_FALSE(TApi::failed(TApi::createStream(device_.properties(), streams_.emplace_back())));
        return Queue{device_, streams_.back()};
    }

    /// One queue allocates, and another is the first to use the memory.
    void allocate(Queue<TApi> const& queue) {
        Queue<TApi> const& owner = pick(queues_);
        Array array{below(8) == 0 ? allocPinned<unsigned>(owner, size) : alloc<unsigned>(owner, size),
                    std::make_shared<Model>()};
        finish(queue, {launch(queue, array, array, 0)});
        arrays_.push_back(std::move(array));
    }

    Step launch(Queue<TApi> const& queue, Array& from, Array& to, unsigned salt) {
        Operands const operands{from.buffer.view(), to.buffer.view(), salt};
        Mix<OnMock> const kernel{{{}, {}, salt}};
        switch (below(5)) {
        case 0:
            queue.launch(over(size), kernel, std::as_const(from.buffer), to.buffer);
            break;
        case 1:
            queue.launch(over(size), kernel, operands.from, operands.to);
            break;
        case 2:
            queue.launch(over(size), kernel, operands);
            break;
        case 3:
            queue.launch(over(size), Mix<OnMock>{operands});
            break;
        default:
            queue.launch(Task{over(size), kernel, operands});
        }
        return {from.model, to.model, salt};
    }

    Step launchOrCopy(Queue<TApi> const& queue, Array& from, Array& to) {
        if (&from == &to || below(4) != 0)
            return launch(queue, from, to, 1 + static_cast<unsigned>(below(1000)));
        queue.copy(from.buffer, to.buffer);
        return {from.model, to.model, copied};
    }

    static void follow(Queue<TApi> const& queue, Model const& model) { queue.waitFor(*model.lastUse); }

    /// Does the steps that have just been queued in the model too.
    static void finish(Queue<TApi> const& queue, std::vector<Step> const& steps) {
        Event<TApi> const end = queue.record();
        for (auto const& [from, to, salt] : steps) {
            if (salt == copied)
                to->values = from->values;
            else
                mixOnHost({View{from->values}, View{to->values}, salt});
            from->lastUse = to->lastUse = end;
        }
    }

    void work(Queue<TApi> const& queue) {
        Array& from = pick(arrays_);
        Array& to = pick(arrays_);
        follow(queue, *from.model);
        follow(queue, *to.model);
        finish(queue, {launchOrCopy(queue, from, to)});
    }

    /// Buffers come and go meanwhile.
    std::vector<Step> recordSteps(Queue<TApi> const& queue) {
        Array scratch{alloc<unsigned>(queue, size), std::make_shared<Model>()};
        std::vector<Step> steps{launch(queue, scratch, scratch, 0)};
        steps.push_back(launchOrCopy(queue, scratch, pick(arrays_)));
        Array& from = pick(arrays_);
        steps.push_back(launchOrCopy(queue, from, pick(arrays_)));
        dropOne(arrays_);
        return steps;
    }

    void capture(Queue<TApi> const& queue, bool foreign) {
        Recorded graph;
        if constexpr (detail::SharingStreams<TApi>) {
            if (foreign) {
                typename TApi::Graph native{};
                REQUIRE_FALSE(TApi::failed(TApi::beginCapture(queue.native())));
                graph.steps = recordSteps(queue);
                REQUIRE_FALSE(TApi::failed(TApi::endCapture(queue.native(), native)));
                std::shared_ptr<void> const owner{nullptr,
                                                  [native](void*) { static_cast<void>(TApi::destroyGraph(native)); }};
                graph.replay = [native, owner](Queue<TApi> const& on) {
                    REQUIRE_FALSE(TApi::failed(TApi::launchGraph(native, on.native())));
                };
            }
        }
        if (!graph.replay)
            graph.replay = [own = queue.capture([&] { graph.steps = recordSteps(queue); })](Queue<TApi> const& on) {
                on.launch(own);
            };
        graphs_.push_back(graph);
    }

    static void replay(Queue<TApi> const& queue, Recorded const& graph) {
        for (Step const& step : graph.steps)
            for (Model const* const model : {step.from.get(), step.to.get()})
                if (model->lastUse)
                    follow(queue, *model);
        graph.replay(queue);
        finish(queue, graph.steps);
    }

    static void check(Queue<TApi> const& queue, Array const& array) {
        follow(queue, *array.model);
        REQUIRE(queue.download(array.buffer) == array.model->values);
    }

    Device<TApi> const device_;
    detail::DeviceScope const scope_; ///< For the vendor's own calls.
    std::mt19937 random_;
    std::vector<typename TApi::Stream> streams_;
    std::vector<Queue<TApi>> queues_;
    std::vector<Array> arrays_;
    std::vector<Recorded> graphs_;
};

} // namespace suri::test::queue_model
