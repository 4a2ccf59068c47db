#include "input/report_file.hpp"

#include "input/field.hpp"
#include "input/scan.hpp"
#include "output/terminal.hpp"

namespace suri::cli {
namespace {

constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

/// What can be told from the first bytes and the size, before anything is parsed.
void checkKindOfFile(std::string_view text) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        fail("it is UTF-16 text. Save it as UTF-8.");
    consume(text, byteOrderMark);
    if (trimmed(text).empty())
        fail("it is empty.");
    if (!beginsLikeReport(text))
        fail("it is neither a report nor an executable, library or object with CUDA or HIP code.");
    if (text.size() > maxReportBytes)
        fail("it is larger than {}, the limit for a report.", sizeText(maxReportBytes));
}

void checkNesting(std::string_view text) {
    Index depth = 0;
    bool inString = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        char const letter = text[at];
        if (letter == '"')
            inString = !inString;
        else if (letter == '\0')
            fail("it is damaged: byte {} is zero.", at + 1);
        else if (inString)
            at += letter == '\\' ? 1 : 0;
        else if (letter == '}' || letter == ']')
            --depth;
        else if ((letter == '{' || letter == '[') && ++depth > maxReportDepth)
            fail("it is nested more than {} deep, the limit for a report.", maxReportDepth);
    }
}

nlohmann::json parseDocument(std::string_view text) try {
    return nlohmann::json::parse(text.data(), text.data() + text.size());
} catch (nlohmann::json::parse_error const& error) {
    if (error.byte > text.size())
        fail("it is truncated: its JSON breaks off after {} bytes.", text.size());
    std::string_view const before = text.substr(0, error.byte - 1);
    fail("it is not valid JSON in UTF-8: see line {}, column {}.", std::count(before.begin(), before.end(), '\n') + 1,
         before.size() - before.rfind('\n'));
} catch (nlohmann::json::out_of_range const&) {
    fail("it holds a number that is too large.");
}

void checkFormat(nlohmann::json const& document) {
    if (!document.contains("format") || document.at("format") != reportFormat)
        fail("it is JSON, but not a Suri report: its \"format\" is not \"{}\".", reportFormat);
    Field const root{document};
    Index const version = root["version"].count();
    root["version"].expect(version >= 1, "at least 1");
    if (version > reportVersion)
        fail("it is a report of version {}, and this suri reads up to version {}. Use a newer suri.", version,
             reportVersion);
}

void checkDevice(Field const& device) {
    for (char const* key : {"api", "name", "architecture"})
        device[key].text();
    for (char const* key : {"simulated", "integrated", "cooperativeLaunch"})
        device[key].flag();
    for (char const* key : {"index", "memoryBytes", "multiprocessors", "clockKilohertz", "warpWidth",
                            "maxThreadsPerBlock", "sharedBytesPerBlock", "sharedBytesPerMultiprocessor",
                            "maxThreadsPerMultiprocessor", "maxBlocksPerMultiprocessor"})
        device[key].countOrNull(Field::largestExact);
}

ReportedKernel readKernel(Field const& field, std::size_t devices) {
    auto const figure = [&field](char const* key) { return field[key].countOrNull(largestFigure); };
    ReportedKernel kernel{{.module = field["module"].text(),
                           .name = field["name"].text(),
                           .parameters = field["parameters"].text(),
                           .architecture = field["architecture"].text(),
                           .registers = figure("registers"),
                           .scalarRegisters = figure("scalarRegisters"),
                           .staticSharedBytes = figure("staticSharedBytes"),
                           .localBytes = figure("localBytes"),
                           .constantBytes = figure("constantBytes"),
                           .maxThreadsPerBlock = figure("maxThreadsPerBlock"),
                           .blocksPerMultiprocessor = {}}};
    for (std::size_t index = 0; index < std::size(KernelRow::blockSizes); ++index) {
        std::string const key = std::to_string(KernelRow::blockSizes[index]);
        kernel.row.blocksPerMultiprocessor[index] =
            field["blocksPerMultiprocessor"][key.c_str()].countOrNull(largestFigure);
    }
    if (!field["device"].isNull())
        field["device"].indexOf("devices", devices);
    kernel.launches = field["launches"].count();
    kernel.seconds = field["seconds"].numberUpTo(Field::largestExact);
    return kernel;
}

void checkAxes(Field const& axes) {
    axes.expect(axes.size() >= 1 && axes.size() <= 3, "an array of one to three numbers");
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        axes.at(axis).count();
}

void readLaunch(Field const& event, std::vector<ReportedKernel>& kernels) {
    event["name"].text();
    event["pid"].count();
    event["tid"].count();
    event["ts"].number();
    event["dur"].numberUpTo(Field::largestExact);
    Field const launch = event["args"];
    checkAxes(launch["blocks"]);
    checkAxes(launch["threads"]);
    launch["dynamicSharedBytes"].count();
    launch["blocksPerMultiprocessor"].countOrNull(largestFigure);
    launch["cooperative"].flag();

    std::optional<double>& lowest = kernels[launch["kernel"].indexOf("kernels", kernels.size())].lowestOccupancy;
    if (!launch["occupancy"].isNull())
        lowest = std::min(lowest.value_or(1), launch["occupancy"].numberUpTo(1));
}

void readEvents(Field const& events, std::vector<ReportedKernel>& kernels) {
    for (std::size_t index = 0; index < events.size(); ++index) {
        Field const event = events.at(index);
        event["ph"].text();
        if (event.has("cat") && event["cat"].text() == "kernel")
            readLaunch(event, kernels);
    }
}

} // namespace

bool beginsLikeReport(std::string_view text) {
    consume(text, byteOrderMark);
    return trimmed(text).starts_with('{');
}

Report readReport(std::string_view text) {
    checkKindOfFile(text);
    checkNesting(text);
    nlohmann::json const document = parseDocument(text);
    checkFormat(document);

    Field const root{document};
    Report report;
    report.program = root["program"].text();
    root["launches"].count();
    if (root.has("graphs")) {
        report.graphLaunches = root["graphs"]["launches"].count();
        report.graphSeconds = root["graphs"]["seconds"].numberUpTo(Field::largestExact);
    }
    Field const devices = root["devices"];
    for (std::size_t index = 0; index < devices.size(); ++index)
        checkDevice(devices.at(index));
    Field const kernels = root["kernels"];
    for (std::size_t index = 0; index < kernels.size(); ++index)
        report.kernels.push_back(readKernel(kernels.at(index), devices.size()));
    readEvents(root["traceEvents"], report.kernels);
    report.document = document.dump(-1, ' ', true);
    return report;
}

} // namespace suri::cli
