#include <common/field_reader.hpp>
#include <common/input_file.hpp>
#include <common/matrix_market.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <initializer_list>
#include <istream>
#include <locale>
#include <map>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

namespace example {
namespace {

// A graph may have vertices without edges, so some rows may go unmentioned. This many cost 4 MiB.
constexpr std::int64_t maxUnmentionedRows = std::int64_t{1} << 20;

struct Kind {
    bool pattern;
    bool symmetric;
};

struct Size {
    int rows;
    int entries;
    std::int64_t line;
};

std::string lowercase(std::string word) {
    for (char& c : word)
        c = std::tolower(c, std::locale::classic());
    return word;
}

/// The banner's word at `field` in lower case, which must be one of `supported`.
std::string keyword(FieldReader const& reader, std::size_t field, std::initializer_list<std::string_view> supported) {
    std::string word = lowercase(reader.fields()[field]);
    if (std::find(supported.begin(), supported.end(), word) != supported.end())
        return word;

    std::string choices;
    for (std::string_view const choice : supported)
        choices += (choices.empty() ? "" : " or ") + quote(choice);
    reader.fail(quote(reader.fields()[field]) + " files are not supported, only " + choices);
}

Kind readBanner(FieldReader& reader) {
    std::string const banner = "a banner such as '%%MatrixMarket matrix coordinate real general'";
    if (!reader.nextLine(/*skipComments=*/false))
        reader.failAt(1, "the file is empty; expected " + banner);

    // Some tools put spaces in the mark, and files that were written by printf("%%MatrixMarket") have lost a sign.
    std::string mark;
    std::size_t first = 0;
    while (first < reader.fields().size() && !mark.ends_with("market"))
        mark += lowercase(reader.fields()[first++]);
    if (mark != "%%matrixmarket" && mark != "%matrixmarket")
        reader.fail("expected " + banner + ", but found " + quote(reader.fields().front()));

    reader.requireFields(first + 4, banner);
    keyword(reader, first, {"matrix"});
    keyword(reader, first + 1, {"coordinate"});
    return {.pattern = keyword(reader, first + 2, {"real", "double", "integer", "pattern"}) == "pattern",
            .symmetric = keyword(reader, first + 3, {"general", "symmetric"}) == "symmetric"};
}

Size readSize(FieldReader& reader) {
    if (!reader.nextLine())
        reader.fail("the file ends before its size line");
    // Some tools add counts of their own. The entries that follow are checked against the first three.
    reader.requireFields(std::max<std::size_t>(reader.fields().size(), 3), "the size line 'ROWS COLUMNS ENTRIES'");
    for (std::size_t field = 3; field < reader.fields().size(); ++field)
        reader.requireNumber(field);
    int const rows = reader.integer(0, "the number of rows", 1, maxSparseSize);
    int const columns = reader.integer(1, "the number of columns", 1, maxSparseSize);
    int const entries = reader.integer(2, "the number of entries", 0, maxSparseSize);

    if (rows != columns)
        reader.fail("the matrix is " + std::to_string(rows) + " x " + std::to_string(columns) + ", not square");
    if (rows > (2 * std::int64_t{entries}) + maxUnmentionedRows)
        reader.fail(std::to_string(rows) + " rows are far more than " + std::to_string(entries) +
                    " entries can fill; check the size line");
    return {.rows = rows, .entries = entries, .line = reader.line()};
}

Entry readEntry(FieldReader const& reader, Kind kind, Values values, int rows) {
    if (kind.pattern)
        reader.requireFields(2, "the pattern entry 'ROW COLUMN'");
    else
        reader.requireFields(3, "the entry 'ROW COLUMN VALUE'");
    bool const ignored = !kind.pattern && values == Values::ignored;
    if (ignored)
        reader.requireNumber(2);
    return {.row = reader.integer(0, "the row", 1, rows) - 1,
            .column = reader.integer(1, "the column", 1, rows) - 1,
            .value = kind.pattern || ignored ? 1.0 : reader.number(2)};
}

/// Completes a symmetric matrix. The format stores the lower triangle, but real files use the upper one too.
class Mirror {
public:
    void note(Entry const& entry, std::int64_t line) {
        if (entry.row < entry.column)
            upperLines.try_emplace({entry.row, entry.column}, line);
    }

    void complete(std::vector<Entry>& entries, FieldReader const& reader) const {
        std::size_t const stored = entries.size();
        for (std::size_t k = 0; k < stored; ++k) {
            auto const [row, column, value] = entries[k];
            if (row == column)
                continue;
            // A pair stored on both sides could mean one value or the sum of two.
            if (auto const twin = upperLines.find({column, row}); twin != upperLines.end())
                reader.failAt(twin->second, "this entry is also stored across the diagonal, but a 'symmetric' file "
                                            "holds each pair once; if the file is the whole matrix, call it 'general'");
            entries.push_back({column, row, value});
        }
    }

private:
    std::map<std::pair<int, int>, std::int64_t> upperLines;
};

struct Body {
    std::vector<Entry> entries;
    std::string warning;
};

Body readEntries(FieldReader& reader, Kind kind, Values values, Size size) {
    std::string const announced =
        "the " + std::to_string(size.entries) + " entries that line " + std::to_string(size.line) + " announces";
    std::vector<Entry> entries;
    std::string warning;
    Mirror mirror;
    while (reader.nextLine()) {
        if (std::ssize(entries) == size.entries)
            reader.fail("the file holds more than " + announced);
        entries.push_back(readEntry(reader, kind, values, size.rows));
        if (reader.endsInField())
            warning = "line " + std::to_string(reader.line()) +
                      " has no line end, so the file may be cut short inside its last value, " +
                      quote(reader.fields().back());
        if (kind.symmetric)
            mirror.note(entries.back(), reader.line());
    }
    if (std::ssize(entries) < size.entries)
        reader.fail("the file ends after " + std::to_string(entries.size()) + " of " + announced);
    if (kind.symmetric)
        mirror.complete(entries, reader);
    return {std::move(entries), warning};
}

/// Up to the end, or 256 MiB, so that a huge file which is no matrix is still refused soon.
void skipSome(std::streambuf& input) {
    constexpr int maxChunks = 4096;
    std::vector<char> chunk(65536);
    for (int count = 0; count < maxChunks && input.sgetn(chunk.data(), std::ssize(chunk)) > 0;)
        ++count;
}

} // namespace

MatrixMarket readMatrixMarket(std::istream& input, std::string const& name, Values values) {
    FieldReader reader(input, name);
    Kind const kind = readBanner(reader);
    Size const size = readSize(reader);
    auto [entries, warning] = readEntries(reader, kind, values, size);
    try {
        return {.matrix = assemble(size.rows, std::move(entries)),
                .pattern = kind.pattern,
                .warning = warning.empty() ? "" : name + ": " + warning};
    } catch (std::logic_error const& error) {
        throw std::runtime_error(name + ": " + error.what());
    }
}

MatrixMarket readMatrixMarket(std::string const& path, Values values) {
    auto const file = openInput(path);
    if (std::filesystem::is_directory(path))
        throw std::runtime_error(path + ": this is a folder; name the .mtx file in it");
    std::istream input(file.get());
    try {
        MatrixMarket result = readMatrixMarket(input, path, values);
        if (!result.warning.empty())
            std::fprintf(stderr, "warning: %s\n", result.warning.c_str());
        return result;
    } catch (std::runtime_error const&) {
        // Damage to a gzip file shows first as nonsense in its text. The checksum at its end names the cause.
        if (std::filesystem::is_regular_file(path))
            skipSome(*file);
        throw;
    }
}

} // namespace example
