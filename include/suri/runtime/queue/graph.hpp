#pragma once

#include <suri/runtime/queue/queue_calls.hpp>

namespace suri {
namespace detail {

class GraphState;

/// From its start to `end`, what this thread queues on `queue` is recorded. Without `end` that is thrown away.
class Capture {
public:
    explicit Capture(QueueRef queue);
    Capture(Capture const&) = delete;
    Capture& operator=(Capture const&) = delete;
    ~Capture();

    Ref<GraphState> end();

private:
    Ref<QueueState> origin_;
    Ref<GraphState> graph_;
    Ref<QueueState> recorder_;
    bool lent_ = false;
    bool ended_ = false;
};

void launchGraph(QueueRef queue, Unowned<GraphState> graph);

} // namespace detail

/// Work that `queue.capture` recorded, for `queue.launch(graph)`. Copies are handles to the same graph. It keeps its
/// buffers alive, and may be dropped while it runs. Its replays run one after the other, on any queues.
template <class TApi>
class Graph {
public:
    using Api = TApi;

    template <detail::ErasesTo<TApi> Typed>
    Graph(Graph<Typed> const& typed) : state_{detail::Access::stateOf(typed)} {}

    // There is no move, so that no handle is ever empty.
    Graph(Graph const&) = default;
    Graph& operator=(Graph const&) = default;
    ~Graph() = default;

private:
    friend detail::Access;
    Graph(detail::Access, detail::Unowned<detail::GraphState> state) : state_{state} {}

    detail::Ref<detail::GraphState> state_;
};

} // namespace suri
