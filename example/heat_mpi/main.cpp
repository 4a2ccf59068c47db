// Heat spreads over a plate whose rows are split among MPI ranks. The step is in slab.hpp.

#include <heat_mpi/slab.hpp>

#include <sys/resource.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <memory>
#include <stdexcept>

namespace example {
namespace {

using suri::Index;

constexpr char const* help = R"(usage: mpirun -n RANKS heat_mpi [WIDTH HEIGHT STEPS] [--staged]

Lets heat spread over a plate with a cold border, by default 1024 1024 100. Each rank holds a share of the
rows, and checks them against the exact answer. The checksum is the same for any number of ranks.

Halos travel between device pointers if the MPI says that it takes them, and otherwise, or with --staged,
through pinned host memory.

A machine's ranks take its devices in turn. SURI_DEVICE picks the API (cuda, hip or cpu), or one device for
all ranks (cuda:N, hip:N or cpu:TARGET).
)";

/// One rank's line of the report.
struct Outcome {
    char device[64] = "idle";
    bool staged = false;
    Index rows = 0;
    Index bufferBytes = 0;
    Index residentBytes = 0;
    double seconds = 0;
    Findings findings;
};

/// One of the devices of the best API, unless SURI_DEVICE names the very one.
suri::Device<suri::Any> deviceOfRank(int localRank) {
    char const* const request = std::getenv("SURI_DEVICE");
    if (request != nullptr && std::strchr(request, ':') != nullptr)
        return {};
    return suri::dispatch([localRank]<class TApi>(suri::Device<TApi> const&) -> suri::Device<suri::Any> {
        auto const all = suri::devices<TApi>();
        return all[localRank % all.size()];
    });
}

/// An MPI that is given a device's pointers works on the thread's current device, which Suri leaves alone.
void makeCurrent([[maybe_unused]] int gpu) {
#if defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_NVIDIA__)
    if (hipSetDevice(gpu) != hipSuccess)
        throw std::runtime_error("hipSetDevice failed");
#elif defined(__CUDACC__)
    if (cudaSetDevice(gpu) != cudaSuccess)
        throw std::runtime_error("cudaSetDevice failed");
#endif
}

class Rank {
public:
    Rank(World const& world, Options const& options)
        : problem_{options.problem}, share_{problem_, world.rank(), world.size()} {
        if (share_.rows == 0)
            return;
        open(deviceOfRank(world.localRank()), world.rank(), options.staged);
        Waves const waves{problem_};
        inBands([&](Index first, suri::View<float, 2> band) {
            waves.start(share_.first + first, band);
            slab_->write(first, band);
        });
    }

    void advance() {
        if (!slab_)
            return;
        double const start = MPI_Wtime();
        slab_->advance(problem_.steps);
        outcome_.seconds = MPI_Wtime() - start;
    }

    void check() {
        if (!slab_)
            return;
        Waves const waves{problem_};
        inBands([&](Index first, suri::View<float, 2> band) {
            slab_->read(first, band);
            waves.check(share_.first + first, band, outcome_.findings);
        });
        if (outcome_.findings.worstError > waves.tolerance())
            throw std::runtime_error("a cell is off the exact answer by " +
                                     std::to_string(outcome_.findings.worstError));
    }

    Outcome outcome() {
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        outcome_.residentBytes = usage.ru_maxrss * 1024;
        return outcome_;
    }

private:
    void open(suri::Device<suri::Any> const& device, int rank, bool staged) {
        bool const onCpu = suri::isOn<suri::Cpu>(device);
        if (!onCpu)
            makeCurrent(device.index());
        outcome_.staged = staged || !(onCpu || mpiTakesPointersOf(device.apiName()));
        slab_ = std::make_unique<Slab>(device, problem_, share_, rank, outcome_.staged);
        std::snprintf(outcome_.device, sizeof outcome_.device, "%s:%d, %s", device.apiName(), device.index(),
                      device.properties().name.c_str());
        outcome_.rows = share_.rows;
        outcome_.bufferBytes = slab_->bytes();
    }

    /// Goes through the share with room for a few rows, so that the host never holds a copy of it.
    void inBands(auto const& action) const {
        constexpr Index cellsPerBand = 1 << 18;
        Index const most = suri::min(suri::ceilDiv(cellsPerBand, problem_.width), share_.rows);
        std::vector<float> cells(most * problem_.width);
        for (Index first = 0; first < share_.rows; first += most)
            action(first, suri::View{cells.data(), suri::Vec{suri::min(most, share_.rows - first), problem_.width}});
    }

    Problem problem_;
    Share share_;
    std::unique_ptr<Slab> slab_; ///< Null in a rank without rows.
    Outcome outcome_;
};

void report(Problem const& problem, std::vector<Outcome> const& outcomes) {
    constexpr double mebibyte = 1 << 20;
    std::printf("%ld x %ld cells, %ld steps\n", problem.width, problem.height, problem.steps);
    std::printf("rank       rows  seconds  buffers MiB  resident MiB  halos   device\n");
    Findings all;
    int rank = 0;
    for (Outcome const& outcome : outcomes) {
        std::printf("%4d %10ld %8.3f %12.1f %13.1f  %s  %s\n", rank++, outcome.rows, outcome.seconds,
                    static_cast<double>(outcome.bufferBytes) / mebibyte,
                    static_cast<double>(outcome.residentBytes) / mebibyte, outcome.staged ? "staged" : "direct",
                    outcome.device);
        all.worstError = suri::max(all.worstError, outcome.findings.worstError);
        all.checksum += outcome.findings.checksum;
    }
    std::printf("correct to within %.1e; checksum %016" PRIx64 "\n", all.worstError, all.checksum);
}

Options agreeOnOptions(World const& world, std::vector<std::string> const& arguments) {
    Options options;
    world.together([&] { options = parse(arguments); });
    Options const first = world.broadcast(options);
    world.together([&] {
        if (options.problem != first.problem || options.help != first.help)
            throw std::runtime_error("its arguments differ from those of rank 0");
    });
    return options;
}

void run(World const& world, Options const& options) {
    std::unique_ptr<Rank> rank;
    world.together([&] { rank = std::make_unique<Rank>(world, options); });
    try {
        rank->advance();
    } catch (std::exception const& error) {
        world.abort(error.what()); // While the buffers that MPI may be writing to are still there.
    }
    world.together([&] { rank->check(); });
    std::vector<Outcome> const outcomes = world.gather(rank->outcome());
    if (world.rank() == 0)
        report(options.problem, outcomes);
}

} // namespace
} // namespace example

int main(int argc, char** argv) {
    example::World const world{argc, argv};
    try {
        example::Options const options = example::agreeOnOptions(world, {argv + 1, argv + argc});
        if (!options.help)
            example::run(world, options);
        else if (world.rank() == 0)
            std::printf("%s", example::help);
    } catch (example::Stopped const&) {
        return 1;
    } catch (std::exception const& error) {
        world.abort(error.what());
    }
}
