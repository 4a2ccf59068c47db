// The command line of `suri`. This is the one file that includes CLI11.

#include "commands/commands.hpp"
#include "failure.hpp"
#include "output/terminal.hpp"
#include "page.hpp"

#include <CLI/CLI.hpp>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace suri::cli {
namespace {

/// Values stay text here, since the subcommands read them in more spellings than CLI11 knows.
CLI::Option* addArgument(CLI::App& command, char const* name, char const* kind, Argument& argument, char const* help) {
    auto const keep = [&argument](CLI::results_t const& values) {
        argument = values.back();
        return true;
    };
    return command.add_option(name, keep, help)->type_name(kind);
}

CLI::App& addCommand(CLI::App& app, char const* name, bool& json, char const* help, char const* examples) {
    CLI::App& command = *app.add_subcommand(name, help);
    command.add_flag("--json", json, "Print JSON");
    command.footer(std::string{"Examples:\n"} + examples);
    return command;
}

CLI::App& addDevices(CLI::App& app, DevicesOptions& options) {
    CLI::App& command = addCommand(app, "devices", options.json, "List the devices here, with their properties",
                                   "  suri devices\n"
                                   "  suri devices --test");
    command.add_flag("--test", options.test, "Run a small kernel on each");
    return command;
}

CLI::App& addTargets(CLI::App& app, bool& json) {
    return addCommand(app, "targets", json, "List the GPU architectures that Suri knows",
                      "  suri targets\n"
                      "  suri targets --json");
}

CLI::App& addOccupancy(CLI::App& app, OccupancyOptions& options) {
    CLI::App& command =
        addCommand(app, "occupancy", options.json, "Work out how many blocks fit on a multiprocessor, and why no more",
                   "  suri occupancy --target sm_90 --registers 41 --shared 400 --block 256\n"
                   "  suri occupancy --target MI300X --registers 96 --shared 16K");
    CLI::Option* const target =
        addArgument(command, "-t,--target", "NAME", options.target, "An architecture or product: sm_90, H100, gfx942");
    addArgument(command, "-d,--device", "API:N", options.device, "A GPU here; with neither option, the first")
        ->excludes(target);
    addArgument(command, "-b,--block", "SHAPE", options.block, "256 or 16x16; without it, the curve and the best size");
    addArgument(command, "-r,--registers", "N", options.registers, "Of each thread");
    addArgument(command, "--scalar-registers", "N", options.scalarRegisters, "Of each wave, on AMD");
    addArgument(command, "-s,--shared", "SIZE", options.shared, "Of each block, static and dynamic: 400, 48K, 48KiB");
    addArgument(command, "--shared-per-thread", "SIZE", options.sharedPerThread, "Added to that for each thread");
    addArgument(command, "--carveout", "PERCENT", options.carveout, "NVIDIA's preferred shared-memory carve-out");
    addArgument(command, "--multiprocessors", "N", options.multiprocessors, "For the smallest full grid of a target");
    return command;
}

CLI::App& addKernels(CLI::App& app, KernelsOptions& options) {
    CLI::App& command = addCommand(app, "kernels", options.json, "Show what each kernel of a binary or a report costs",
                                   "  suri kernels build/bin/app\n"
                                   "  suri kernels libsolver.so --target sm_90 --min-occupancy 50% --no-spills\n"
                                   "  suri kernels --json -- -name-with-a-dash.o");
    addArgument(command, "FILE", "", options.file, "A CUDA or HIP executable, library or object, or a SURI_REPORT")
        ->required();
    addArgument(command, "-t,--target", "NAME", options.target, "Only this architecture");
    CLI::Option* const least = addArgument(command, "--min-occupancy", "FRACTION", options.minOccupancy,
                                           "Fail if a kernel stays below this: 0.5 or 50%");
    addArgument(command, "-b,--block", "SHAPE", options.block, "Judge occupancy at this block, not at the best")
        ->needs(least);
    command.add_flag("--no-spills", options.noSpills, "Fail if a kernel uses local memory");
    return command;
}

CLI::App& addView(CLI::App& app, ViewOptions& options) {
    CLI::App& command = addCommand(app, "view", options.json, "Write a page that shows launches in 3-D, and kernels",
                                   "  suri view -o page.html\n"
                                   "  SURI_REPORT=run.json ./app && suri view run.json -o page.html");
    addArgument(command, "FILE", "", options.file, "A SURI_REPORT, or a CUDA or HIP binary");
    addArgument(command, "-o,--output", "PAGE", options.output, "The HTML file to write")->required();
    return command;
}

/// False if the command line asked for the help or the version, which has then been printed.
bool parseCommandLine(CLI::App& app, int argc, char** argv) try {
    app.parse(argc, argv);
    return true;
} catch (CLI::Success const& request) {
    app.exit(request);
    return false;
} catch (CLI::ParseError const& error) {
    std::vector<CLI::App*> const chosen = app.get_subcommands();
    fail<UsageError>("{}. See `suri {}--help`.", error.what(), chosen.empty() ? "" : chosen.front()->get_name() + " ");
}

int run(int argc, char** argv) {
    CLI::App app{"See what a device is, what kernels cost on it, and which thread touches what.", "suri"};
    app.set_version_flag("--version", std::string{"suri " SURI_CLI_VERSION});
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(32);
    app.footer("Example:\n  suri occupancy --target sm_90 --registers 41 --block 256\n\n"
               "The exit status is 0, 1 after a failure or a failed gate, or 2 after a wrong command line.");

    DevicesOptions devices;
    bool targetsAsJson = false;
    OccupancyOptions occupancy;
    KernelsOptions kernels;
    ViewOptions view;
    CLI::App const& devicesCommand = addDevices(app, devices);
    CLI::App const& targetsCommand = addTargets(app, targetsAsJson);
    CLI::App const& occupancyCommand = addOccupancy(app, occupancy);
    CLI::App const& kernelsCommand = addKernels(app, kernels);
    CLI::App const& viewCommand = addView(app, view);
    if (!parseCommandLine(app, argc, argv))
        return 0;

    if (devicesCommand.parsed())
        return runDevices(devices, findApis());
    if (targetsCommand.parsed())
        return runTargets(targetsAsJson);
    if (occupancyCommand.parsed())
        return runOccupancy(occupancy, occupancy.target ? std::vector<FoundApi>{} : findApis());
    if (kernelsCommand.parsed())
        return runKernels(kernels);
    if (viewCommand.parsed())
        return runView(view, embeddedPage());
    std::fputs(app.help().c_str(), stderr);
    return usageStatus;
}

} // namespace
} // namespace suri::cli

int main(int argc, char** argv) try {
    // A report of the command's own would replace the one that it is to read.
    unsetenv("SURI_REPORT");
    int const status = suri::cli::run(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
        suri::cli::fail("cannot write the output: {}.", std::strerror(errno));
    return status;
} catch (suri::cli::UsageError const& error) {
    suri::cli::tell(error.what());
    return suri::cli::usageStatus;
} catch (std::bad_alloc const&) {
    suri::cli::tell("out of memory.");
    return suri::cli::failureStatus;
} catch (std::exception const& error) {
    suri::cli::tell(error.what());
    return suri::cli::failureStatus;
}
