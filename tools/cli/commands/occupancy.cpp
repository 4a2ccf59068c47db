#include "commands/commands.hpp"

#include "commands/question.hpp"
#include "failure.hpp"
#include "output/json.hpp"
#include "output/terminal.hpp"

#include <suri/plan/best_block_size.hpp>
#include <suri/plan/headroom.hpp>

namespace suri::cli {
namespace {

struct NamedResource {
    Resource resource;
    char const* key;
};

constexpr NamedResource resources[] = {{Resource::threads, "threads"},
                                       {Resource::registers, "registers"},
                                       {Resource::scalarRegisters, "scalarRegisters"},
                                       {Resource::sharedMemory, "sharedMemory"},
                                       {Resource::blocks, "blocks"}};

/// The calculator's answers for one block size.
struct Answer {
    Answer(Question const& question, Index blockThreads)
        : threads{blockThreads}, sharedBytes{question.sharedBytes(threads)},
          fit{occupancy(question.hardware, question.kernel, threads, sharedBytes)},
          room{headroom(question.hardware, question.kernel, threads, sharedBytes)} {}

    Index threads;
    Index sharedBytes;
    Occupancy fit;
    Headroom room;
};

std::vector<Answer> curveOf(Question const& question) {
    std::vector<Answer> curve;
    int const step = question.hardware.warpWidth;
    for (Index threads = step; threads <= question.hardware.maxThreadsPerBlock; threads += step)
        curve.emplace_back(question, threads);
    return curve;
}

BestBlockSize bestOf(Question const& question) {
    auto const sharedBytes = [&question](int threads) { return question.sharedBytes(threads); };
    return bestBlockSize(question.hardware, question.kernel, sharedBytes);
}

std::string limitersText(Occupancy const& fit) {
    std::string text;
    for (NamedResource const& named : resources)
        if (fit.binds(named.resource))
            text += fmt::format("{}{}", text.empty() ? "" : " and ", toString(named.resource));
    return text;
}

Json headroomJson(Headroom const& room) {
    Json json = Json::object();
    json.add("moreBlocks", room.moreBlocks);
    json.add("fewerRegisters", room.fewerRegisters);
    json.add("fewerScalarRegisters", room.fewerScalarRegisters);
    json.add("fewerSharedBytes", room.fewerSharedBytes);
    json.add("spareRegisters", room.spareRegisters);
    json.add("spareSharedBytes", room.spareSharedBytes);
    return json;
}

Json answerJson(Answer const& answer) {
    Occupancy const& fit = answer.fit;
    Json json = Json::object();
    json.add("threads", answer.threads);
    json.add("sharedBytes", answer.sharedBytes);
    json.add("blocksPerMultiprocessor", fit.blocksPerMultiprocessor);
    json.add("warpsPerMultiprocessor", fit.warpsPerMultiprocessor);
    json.add("occupancy", fit.fraction);
    json.add("allocatedRegisters", fit.allocatedRegisters);
    json.add("allocatedSharedBytes", fit.allocatedSharedBytes);
    json.add("sharedCarveoutBytes", fit.sharedCarveoutBytes);
    json.add("headroom", headroomJson(answer.room));
    Json limits = Json::object();
    Json binding = Json::array();
    for (auto const& [resource, key] : resources) {
        limits.add(key, fit.limit(resource) == Occupancy::unlimited ? Json{} : Json{fit.limit(resource)});
        if (fit.binds(resource))
            binding.push(key);
    }
    return json.add("limits", limits).add("limitedBy", binding);
}

/// `answer` is for the block that was given, or else for the best.
void printOccupancyJson(Question const& question, Answer const& answer) {
    Json json = answerJson(answer);
    json.add("target", question.hardware.architecture);
    Index const multiprocessors = question.hardware.multiprocessors;
    json.add("minGridBlocks",
             multiprocessors > 0 ? Json(multiprocessors * answer.fit.blocksPerMultiprocessor) : Json());
    if (!question.threads) {
        Json curve = Json::array();
        for (Answer const& point : curveOf(question))
            curve.push(answerJson(point));
        json.add("curve", curve);
    }
    printJson(json);
}

void printCurve(Question const& question, Index bestThreads) {
    constexpr double barWidth = 32;
    Cells rows{{"threads", "blocks/SM", "occupancy", "", "limited by"}};
    for (Answer const& point : curveOf(question))
        rows.push_back({std::to_string(point.threads), std::to_string(point.fit.blocksPerMultiprocessor),
                        percentText(point.fit.fraction),
                        std::string(static_cast<std::size_t>(point.fit.fraction * barWidth), '#'),
                        limitersText(point.fit) + (point.threads == bestThreads ? "  <- best" : "")});
    printColumns(rows, ">>><<", "  ");
}

void printLimits(Occupancy const& fit) {
    Cells rows{{"resource", "allows"}};
    for (NamedResource const& named : resources)
        if (int const blocks = fit.limit(named.resource); blocks != Occupancy::unlimited)
            rows.push_back({toString(named.resource), std::to_string(blocks), fit.binds(named.resource) ? "<-" : ""});
    printColumns(rows, "<><", "  ");
}

void printAnswer(Question const& question, Answer const& answer) {
    Occupancy const& fit = answer.fit;
    DeviceProperties const& hardware = question.hardware;
    fmt::print("{} of {} on {}: occupancy {}, limited by {}\n\n", question.threads ? "Blocks" : "Best are blocks",
               countText(answer.threads, "thread"), detail::printable(hardware.name), percentText(fit.fraction),
               limitersText(fit));
    printLimits(fit);

    std::string const registers =
        fit.allocatedRegisters > 0 ? countText(fit.allocatedRegisters, "register") + ", " : "";
    Cells rows{{"a multiprocessor holds",
                fmt::format("{}, {} of {} warps", countText(fit.blocksPerMultiprocessor, "block"),
                            fit.warpsPerMultiprocessor, hardware.maxThreadsPerMultiprocessor / hardware.warpWidth)},
               {"a block is given",
                fmt::format("{}{} of {} shared bytes", registers, fit.allocatedSharedBytes, fit.sharedCarveoutBytes)},
               {"headroom", toString(answer.room)}};
    if (fit.blocksPerMultiprocessor > 0) {
        std::string const spare = registers.empty() ? "" : countText(answer.room.spareRegisters, "register") + " and ";
        rows.push_back({"to spare", spare + countText(answer.room.spareSharedBytes, "shared byte")});
        Index const multiprocessors = hardware.multiprocessors;
        rows.push_back(
            {"smallest full grid", multiprocessors > 0
                                       ? countText(multiprocessors * fit.blocksPerMultiprocessor, "block")
                                       : countText(fit.blocksPerMultiprocessor, "block") + " for each multiprocessor"});
    }
    fmt::print("\n");
    printColumns(rows, "<<", "  ");
}

} // namespace

int runOccupancy(OccupancyOptions const& options, std::vector<FoundApi> const& apis) {
    Question const question = parseQuestion(options, apis);
    DeviceProperties const& hardware = question.hardware;
    if (question.threads > hardware.maxThreadsPerBlock)
        fail("a block has {} threads, where the limit on {} is {}.", *question.threads, hardware.name,
             hardware.maxThreadsPerBlock);
    // If no size fits, the smallest shows why.
    Answer const answer{question, question.threads ? *question.threads
                                                   : std::max<Index>(bestOf(question).threads, hardware.warpWidth)};
    bool const fits = answer.fit.blocksPerMultiprocessor > 0;
    if (options.json) {
        printOccupancyJson(question, answer);
    } else if (question.threads) {
        printAnswer(question, answer);
    } else if (fits) {
        printCurve(question, answer.threads);
        fmt::print("\n");
        printAnswer(question, answer);
    }
    if (!fits)
        fail("not one block of {} threads fits on {}, for lack of {}: {}.", answer.threads, hardware.name,
             limitersText(answer.fit), toString(answer.room));
    return 0;
}

} // namespace suri::cli
