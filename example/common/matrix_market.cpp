#include <common/field_reader.hpp>
#include <common/matrix_market.hpp>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <locale>
#include <map>
#include <stdexcept>
#include <string_view>
#include <system_error>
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

    // Files that were written by printf("%%MatrixMarket") have lost one of the signs.
    std::string const mark = lowercase(reader.fields().front());
    if (mark != "%%matrixmarket" && mark != "%matrixmarket")
        reader.fail("expected " + banner + ", but found " + quote(reader.fields().front()));

    reader.requireFields(5, banner);
    keyword(reader, 1, {"matrix"});
    keyword(reader, 2, {"coordinate"});
    return {.pattern = keyword(reader, 3, {"real", "double", "integer", "pattern"}) == "pattern",
            .symmetric = keyword(reader, 4, {"general", "symmetric"}) == "symmetric"};
}

Size readSize(FieldReader& reader) {
    if (!reader.nextLine())
        reader.fail("the file ends before its size line");
    reader.requireFields(3, "the size line 'ROWS COLUMNS ENTRIES'");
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

Entry readEntry(FieldReader const& reader, Kind kind, int rows) {
    if (kind.pattern)
        reader.requireFields(2, "the pattern entry 'ROW COLUMN'");
    else
        reader.requireFields(3, "the entry 'ROW COLUMN VALUE'");
    return {.row = reader.integer(0, "the row", 1, rows) - 1,
            .column = reader.integer(1, "the column", 1, rows) - 1,
            .value = kind.pattern ? 1.0 : reader.number(2)};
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

std::vector<Entry> readEntries(FieldReader& reader, Kind kind, Size size) {
    std::string const announced =
        "the " + std::to_string(size.entries) + " entries that line " + std::to_string(size.line) + " announces";
    std::vector<Entry> entries;
    Mirror mirror;
    while (reader.nextLine()) {
        if (std::ssize(entries) == size.entries)
            reader.fail("the file holds more than " + announced);
        entries.push_back(readEntry(reader, kind, size.rows));
        if (kind.symmetric)
            mirror.note(entries.back(), reader.line());
    }
    if (std::ssize(entries) < size.entries)
        reader.fail("the file ends after " + std::to_string(entries.size()) + " of " + announced);
    if (kind.symmetric)
        mirror.complete(entries, reader);
    return entries;
}

} // namespace

MatrixMarket readMatrixMarket(std::istream& input, std::string const& name) {
    FieldReader reader(input, name);
    Kind const kind = readBanner(reader);
    Size const size = readSize(reader);
    std::vector<Entry> entries = readEntries(reader, kind, size);
    try {
        return {.matrix = assemble(size.rows, std::move(entries)), .pattern = kind.pattern};
    } catch (std::logic_error const& error) {
        throw std::runtime_error(name + ": " + error.what());
    }
}

MatrixMarket readMatrixMarket(std::string const& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw std::system_error(errno, std::generic_category(), "cannot open '" + path + "'");
    if (std::filesystem::is_directory(path))
        throw std::runtime_error(path + ": this is a folder; name the .mtx file in it");
    return readMatrixMarket(file, path);
}

} // namespace example
