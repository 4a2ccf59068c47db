#include "commands/commands.hpp"

#include "failure.hpp"
#include "output/json.hpp"
#include "output/terminal.hpp"

#include <cstdio>

namespace suri::cli {
namespace {

/// Why the test failed, if it did.
std::optional<std::string> testDevice(FoundApi const& api, int index, bool print) {
    std::fflush(stdout);
    try {
        api.test(index, print);
        return std::nullopt;
    } catch (std::exception const& error) {
        return error.what();
    }
}

bool printDevicesJson(std::vector<FoundApi> const& apis, bool test) {
    bool passed = true;
    Json names = Json::array();
    Json devices = Json::array();
    for (FoundApi const& api : apis) {
        names.push(api.name);
        for (int index = 0; index < std::ssize(api.devices); ++index) {
            Json device = detail::deviceJson(api.name, index, api.devices[index]);
            device.merge(axisLimitsJson(api.devices[index]));
            if (test) {
                std::optional<std::string> const problem = testDevice(api, index, false);
                device.add("test", Json::object({{"passed", !problem}, {"problem", problem}}));
                passed &= !problem;
            }
            devices.push(device);
        }
    }
    printJson(Json::object({{"apis", names}, {"devices", devices}}));
    return passed;
}

std::string axesText(Vec<3> const& axes) {
    return fmt::format("x {}, y {}, z {}", axes[2], axes[1], axes[0]);
}

void printDevice(FoundApi const& api, int index) {
    DeviceProperties const& device = api.devices[index];
    fmt::print("{}:{}  {}\n", api.name, index, detail::printable(device.name));
    Cells rows;
    auto const add = [&rows](char const* label, Index figure, std::string const& text) {
        rows.push_back({label, figure > 0 ? text : "unknown"});
    };
    rows.push_back({"architecture", device.architecture});
    add("memory", device.memoryBytes, sizeText(device.memoryBytes) + (device.integrated ? ", the host's" : ""));
    add("multiprocessors", device.multiprocessors, std::to_string(device.multiprocessors));
    add("clock", device.clockKilohertz, fmt::format("{} MHz", device.clockKilohertz / 1000));
    add("warp width", device.warpWidth, std::to_string(device.warpWidth));
    add("threads a block", device.maxThreadsPerBlock,
        fmt::format("{} ({})", device.maxThreadsPerBlock, axesText(device.maxThreadsPerAxis)));
    rows.push_back({"blocks a grid", axesText(device.maxBlocksPerAxis)});
    add("shared memory a block", device.sharedBytesPerBlock, sizeText(device.sharedBytesPerBlock));
    add("a multiprocessor holds", device.maxThreadsPerMultiprocessor,
        fmt::format("{}, {}, {} of shared memory", countText(device.maxThreadsPerMultiprocessor, "thread"),
                    countText(device.maxBlocksPerMultiprocessor, "block"),
                    sizeText(device.sharedBytesPerMultiprocessor)));
    rows.push_back({"cooperative launch", device.cooperativeLaunch ? "yes" : "no"});
    printColumns(rows, "<<", "  ");
}

bool printDevices(std::vector<FoundApi> const& apis, bool test) {
    bool passed = true;
    char const* gap = "";
    for (FoundApi const& api : apis) {
        if (api.devices.empty())
            fmt::print("{}{}: no device.{}\n", std::exchange(gap, "\n"), api.name, detail::printable(api.whyNone));
        for (int index = 0; index < std::ssize(api.devices); ++index) {
            fmt::print("{}", std::exchange(gap, "\n"));
            printDevice(api, index);
            if (!test)
                continue;
            std::optional<std::string> const problem = testDevice(api, index, true);
            fmt::print("  test {}\n", problem ? "failed: " + detail::printable(*problem) : "passed");
            passed &= !problem;
        }
    }
    return passed;
}

} // namespace

int runDevices(DevicesOptions const& options, std::vector<FoundApi> const& apis) {
    bool const passed = options.json ? printDevicesJson(apis, options.test) : printDevices(apis, options.test);
    if (!passed)
        fail("a device failed its test.");
    return 0;
}

} // namespace suri::cli
