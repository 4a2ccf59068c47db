#include "commands/commands.hpp"

#include "input/scan.hpp"
#include "output/json.hpp"
#include "output/terminal.hpp"

#include <suri/plan/target.hpp>

namespace suri::cli {
namespace {

void printTargetsJson() {
    Json entries = Json::array();
    for (Target const& target : targets()) {
        Json products = Json::array();
        for (std::string_view rest = target.products; !rest.empty();)
            products.push(trimmed(takeUntil(rest, ',')));
        Json entry = Json::object({{"name", target.name}, {"products", products}});
        entries.push(entry.merge(detail::limitsJson(target)).merge(axisLimitsJson(target)));
    }
    printJson(Json::object({{"targets", entries}}));
}

void printTargets() {
    Cells rows{{"", "warp", "threads", "blocks", "shared", "shared"},
               {"target", "width", "an SM", "an SM", "an SM", "a block", "products"}};
    for (Target const& target : targets())
        rows.push_back(
            {target.name, std::to_string(target.warpWidth), std::to_string(target.maxThreadsPerMultiprocessor),
             std::to_string(target.maxBlocksPerMultiprocessor), sizeText(target.sharedBytesPerMultiprocessor),
             sizeText(target.sharedBytesPerBlock), target.products});
    printColumns(rows, "<>>>>><");
}

} // namespace

int runTargets(bool json) {
    if (json)
        printTargetsJson();
    else
        printTargets();
    return 0;
}

} // namespace suri::cli
