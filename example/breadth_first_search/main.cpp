// Searches a graph breadth first, all levels in one cooperative launch. The kernel is in kernel.hpp.

#include <breadth_first_search/graph.hpp>
#include <breadth_first_search/search.hpp>
#include <common/arguments.hpp>
#include <common/matrix_market.hpp>

#include <suri/suri.hpp>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr int source = 0;

constexpr char const* help = R"(usage: breadth_first_search [FILE.mtx[.gz]]

Finds the distance of every vertex from the first, all levels in one cooperative launch. Each entry of
the Matrix Market coordinate file is an edge from its row to its column, whatever its value. With no
file, the graph is a square grid.

SURI_DEVICE picks the device: cuda[:N], hip[:N], cpu, or cpu:TARGET such as cpu:gfx942.
)";

std::vector<int> findDistances(suri::AnyQueue const& queue, example::SparseMatrix const& graph) {
    example::Search search{queue, graph};
    auto const task = search.task(source);
    std::printf("plan: %s\n", suri::toString(suri::plan(queue.device(), task)).c_str());

    auto const start = queue.record();
    queue.launch(task);
    std::printf("time: %.3f ms\n", queue.record().secondsSince(start) * 1e3);
    return queue.download(search.distances);
}

void report(example::SparseMatrix const& graph, std::vector<int> distances) {
    if (distances != example::searchSerially(graph, source))
        throw std::runtime_error("a serial search on the host does not confirm the device's distances");
    std::erase(distances, example::unreached);
    std::printf("reached: %zu\n", distances.size());
    std::printf("greatest distance: %d\n", *std::max_element(distances.begin(), distances.end()));
}

} // namespace

int main(int argc, char** argv) try {
    auto const arguments = example::parseArguments(argc, argv);
    if (arguments.help) {
        std::printf("%s", help);
        return 0;
    }

    suri::Queue queue;
    int const side = queue.device().properties().simulated ? 200 : 1000;
    bool const demo = !arguments.file;
    std::string const name = demo ? "grid " + std::to_string(side) + " x " + std::to_string(side) : *arguments.file;
    auto const graph =
        demo ? example::gridGraph(side) : example::readMatrixMarket(name, example::Values::ignored).matrix;
    std::printf("device: %s\n", queue.device().properties().name.c_str());
    std::printf("graph: %s, %d vertices, %zu edges\n", name.c_str(), graph.rows(), graph.columns.size());
    report(graph, findDistances(queue, graph));
} catch (std::exception const& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
