// Usage: suri_cli_fuzz ROUNDS FILE...
// Gives each of the command's parsers, and the examples' Matrix Market reader, seeded mutations of the files and of
// some typed values. A parser may refuse one, in its own way, and what it accepts must make sense. Any other end is a
// failure.

#include "commands/gate.hpp"
#include "failure.hpp"
#include "files.hpp"
#include "input/binary.hpp"
#include "input/containers.hpp"
#include "input/report_file.hpp"
#include "input/scan.hpp"
#include "input/sizes.hpp"
#include "output/json.hpp"

#include <common/matrix_market.hpp>
#include <common/report_rules.hpp>
#include <common/typed_numbers.hpp>

#include <cmath>
#include <cstdio>
#include <random>
#include <sstream>

namespace suri::cli {
namespace {

class Mutator {
public:
    std::string mutated(std::string text) {
        for (std::size_t edits = 1 + below(3); edits > 0; --edits)
            edit(text);
        return text;
    }

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }

    void edit(std::string& text) {
        constexpr std::string_view words[] = {"0",          "-1",
                                              "2147483647", "99999999999999999999",
                                              "1e999",      "null",
                                              "[]",         "{}",
                                              "\"",         "\\",
                                              "<",          ">",
                                              "(",          ")",
                                              ",",          "x",
                                              "%",          ".",
                                              " ",          "\n",
                                              "\x1b",       "\xff\xff\xff\xff\xff\xff\xff\xff"};
        std::string_view const word = words[below(std::size(words))];
        std::size_t const at = below(text.size() + 1);
        std::size_t const digit = std::min(text.find_first_of("0123456789", at), text.size());
        switch (below(8)) {
        case 0:
            text.resize(at);
            break;
        case 1:
            text.erase(at, below(16));
            break;
        case 2:
            text.insert(at, text.substr(below(text.size() + 1), below(64)));
            break;
        case 3:
            text.insert(at, word);
            break;
        case 4:
            text.replace(at, word.size(), word);
            break;
        case 5:
            text.replace(digit, text.find_first_not_of("0123456789", digit) - digit, word);
            break;
        default:
            text.replace(at, 1, 1, static_cast<char>(random_()));
        }
    }

    std::mt19937 random_{1};
};

void require(bool holds, char const* what) {
    if (!holds)
        throw std::logic_error{what};
}

void useKernel(ReportedKernel const& kernel) {
    offencesOf(kernel, {.minOccupancy = 1.0, .threads = {}, .noSpills = true});
    offencesOf(kernel, {.minOccupancy = 1.0, .threads = 256, .noSpills = false});
    require(toString(std::vector{kernel.row}).find('\x1b') == std::string::npos, "an escape reached the table");
}

bool useListing(Listing const& listing) {
    for (CompiledKernel const& kernel : listing.kernels)
        useKernel(describeKernel(kernel, "module", shorten(kernel.symbol)));
    return !listing.kernels.empty();
}

bool trySize(std::string_view text) {
    Index const bytes = parseSize("--shared", text);
    require(bytes >= 0 && bytes <= largestFigure, "a size is out of range");
    return true;
}

bool tryBlock(std::string_view text) {
    Index const threads = parseBlock("--block", text);
    require(threads >= 1 && threads <= largestFigure, "a block is out of range");
    return true;
}

bool tryShape(std::string_view text) {
    std::optional<tools::TypedShape> const shape = tools::readShape(text);
    require(!shape || (shape->axes.size() <= 3 && std::ranges::min(shape->axes) >= 0), "a shape is out of range");
    return shape.has_value();
}

bool tryFraction(std::string_view text) {
    double const fraction = parseFraction("--min-occupancy", text);
    require(fraction >= 0 && fraction <= 1, "a fraction is out of range");
    return true;
}

bool trySignature(std::string_view text) {
    return !shorten(text).parameters.empty();
}

bool tryReport(std::string_view text) {
    Report const report = readReport(text);
    for (ReportedKernel const& kernel : report.kernels)
        useKernel(kernel);
    std::string const table = tableJson(report).text();
    require(tableJson(readReport(table)).text() == table, "a report's table changes as it is read again");
    return true;
}

bool tryCubin(std::string_view bytes) {
    return useListing(readCubin(bytes, ""));
}

bool tryAmdListing(std::string_view text) {
    return useListing(parseAmdListing(text));
}

bool tryContainer(std::string_view bytes) {
    std::vector<Image> const images = findImages(bytes);
    for (Image const& image : images)
        require(image.bytes.begin() >= bytes.begin() && image.bytes.end() <= bytes.end(), "an image leaves its file");
    return !images.empty();
}

void checkMatrix(example::SparseMatrix const& matrix) {
    require(matrix.rowOffsets.front() == 0 && std::ranges::is_sorted(matrix.rowOffsets) &&
                matrix.rowOffsets.back() == std::ssize(matrix.columns) && matrix.columns.size() == matrix.values.size(),
            "the rows of a matrix do not add up");
    for (int row = 0; row < matrix.rows(); ++row)
        for (int at = matrix.rowOffsets[row], previous = -1; at < matrix.rowOffsets[row + 1]; ++at) {
            require(matrix.columns[at] > previous && matrix.columns[at] < matrix.rows(), "a column is out of place");
            require(std::isfinite(matrix.values[at]), "a value is not finite");
            previous = matrix.columns[at];
        }
}

/// `read` must give a matrix that is whole, or a refusal that names the file and is safe to print.
bool tryMatrix(std::string const& name, auto const& read) try {
    checkMatrix(read().matrix);
    return true;
} catch (std::runtime_error const& error) {
    std::string_view const message = error.what();
    require(message.starts_with(name), "a refusal does not name the file");
    require(message.find_first_of("\x1b\r\n") == std::string_view::npos, "a refusal has a control character");
    return false;
}

template <example::Values values>
bool tryMatrixText(std::string_view text) {
    std::istringstream input{std::string{text}};
    return tryMatrix("fuzzed.mtx", [&input] { return example::readMatrixMarket(input, "fuzzed.mtx", values); });
}

bool tryMatrixFile(std::string_view bytes) {
    ScratchFolder const folder;
    std::string const path = folder.write("fuzzed.mtx.gz", bytes);
    return tryMatrix(path, [&path] { return example::readMatrixMarket(path); });
}

/// Says whether it found anything in the input.
using Parser = bool (*)(std::string_view);

bool accepts(Parser parser, std::string_view input) try {
    // With no byte to spare after it, a sanitizer sees any read past its end.
    std::vector<char> const exact(input.begin(), input.end());
    return parser({exact.data(), exact.size()});
} catch (Error const&) {
    return false;
} catch (UsageError const&) {
    return false;
}

void fuzz(Parser parser, std::string const& label, std::string_view seed, int rounds) {
    std::printf("%s: ", label.c_str());
    require(accepts(parser, seed), "the seed itself is refused");
    Mutator mutator;
    int accepted = 0;
    for (int round = 0; round < rounds; ++round)
        accepted += accepts(parser, mutator.mutated(std::string{seed})) ? 1 : 0;
    std::printf("%d of %d accepted\n", accepted, rounds);
    require(accepted > 0 && accepted < rounds, "the mutations miss either the accepting or the refusing paths");
}

Parser parserOf(std::string_view path) {
    if (path.ends_with(".json"))
        return tryReport;
    if (path.ends_with(".cubin"))
        return tryCubin;
    if (path.ends_with(".mtx"))
        return path.ends_with("graph.mtx") ? tryMatrixText<example::Values::ignored>
                                           : tryMatrixText<example::Values::finite>;
    if (path.ends_with(".mtx.gz"))
        return tryMatrixFile;
    return path.ends_with("readelf.txt") ? tryAmdListing : tryContainer;
}

void fuzzAll(int rounds, std::vector<std::string> const& paths) {
    fuzz(trySize, "sizes", "1,024.5 KiB", rounds);
    fuzz(tryBlock, "shapes", "(16 x 8, 2)", rounds);
    fuzz(tryShape, "powers", "2^31-1 x 2.5e3 x 1,000", rounds);
    fuzz(tryFraction, "fractions", "62.5%", rounds);
    fuzz(trySignature, "signatures", "void suri::gpuKernel<K<(1>2)> >(K<(1>2)>, suri::detail::Config<1>, int)", rounds);
    for (std::string const& path : paths)
        fuzz(parserOf(path), path, InputFile{path, tools::maxReportBytes}.bytes(), rounds);
}

} // namespace
} // namespace suri::cli

int main(int argc, char** argv) try {
    suri::cli::require(argc > 1, "the number of rounds is missing");
    suri::cli::fuzzAll(suri::cli::parseNumber("ROUNDS", argv[1], 1), {argv + 2, argv + argc});
} catch (std::exception const& error) {
    std::printf("FAILED: %s\n", error.what());
    return 1;
}
