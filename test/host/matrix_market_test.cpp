#include <common/input_file.hpp>
#include <common/matrix_market.hpp>
#include <support/catch.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <functional>
#include <locale>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace matrix_market_test {
namespace {

using Dense = std::vector<std::vector<double>>;

std::string file(std::string const& kind, std::string const& body) {
    return "%%MatrixMarket matrix coordinate " + kind + "\n" + body;
}

std::string general(std::string const& body) {
    return file("real general", body);
}

example::MatrixMarket read(std::string const& text) {
    std::istringstream input(text);
    return example::readMatrixMarket(input, "a.mtx");
}

Dense dense(std::string const& text) {
    example::SparseMatrix const matrix = read(text).matrix;
    Dense result;
    for (int row = 0; row < matrix.rows(); ++row) {
        result.emplace_back();
        for (int column = 0; column < matrix.rows(); ++column)
            result.back().push_back(matrix.at(row, column));
    }
    return result;
}

std::string refusal(std::function<void()> const& attempt) {
    try {
        attempt();
    } catch (std::runtime_error const& error) {
        return error.what();
    }
    return "(accepted)";
}

void checkRefused(std::string const& text, int line, std::string const& cause) {
    std::string const message = refusal([&] { read(text); });
    CAPTURE(message, line, cause);
    CHECK(message.starts_with("a.mtx: line " + std::to_string(line) + ": "));
    CHECK(message.find(cause) != std::string::npos);
}

bool isWellFormed(example::SparseMatrix const& matrix) {
    auto const& [offsets, columns, values] = matrix;
    if (offsets.front() != 0 || offsets.back() != std::ssize(columns) || values.size() != columns.size() ||
        !std::is_sorted(offsets.begin(), offsets.end()))
        return false;
    for (std::size_t row = 1; row < offsets.size(); ++row) {
        auto const end = columns.begin() + offsets[row];
        if (std::adjacent_find(columns.begin() + offsets[row - 1], end, std::greater_equal{}) != end)
            return false;
    }
    return std::all_of(columns.begin(), columns.end(), [&](int c) { return c >= 0 && c < matrix.rows(); }) &&
           std::all_of(values.begin(), values.end(), [](double value) { return std::isfinite(value); });
}

std::string mutate(std::string text, std::mt19937& random) {
    std::string const alphabet = "0123456789 \t\r\n%+-.eD,\xFF";
    for (auto edits = 1 + (random() % 3); edits > 0; --edits) {
        auto const at = random() % text.size();
        auto const removed = random() % 3;
        auto const inserted = random() % 8;
        text.replace(at, removed, inserted, alphabet[random() % alphabet.size()]);
    }
    return text;
}

struct DecimalComma : std::numpunct<char> {
protected:
    char do_decimal_point() const override { return ','; }
};

} // namespace

TEST_CASE("a general Matrix Market file gives sorted rows, whatever the order of its entries") {
    auto const [matrix, pattern, warning] = read(general("3 3 4\n3 3 4.5\n1 3 2\n3 1 -3\n1 1 1\n"));
    CHECK(matrix.rowOffsets == std::vector{0, 2, 2, 4});
    CHECK(matrix.columns == std::vector{0, 2, 0, 2});
    CHECK(matrix.values == std::vector{1.0, 2.0, -3.0, 4.5});
    CHECK_FALSE(pattern);
}

TEST_CASE("a symmetric Matrix Market file is mirrored from either triangle, and its diagonal counts once") {
    Dense const expected{{4, -1, 2}, {-1, 0, 0}, {2, 0, 0}};
    CHECK(dense(file("integer symmetric", "3 3 3\n1 1 4\n2 1 -1\n3 1 2\n")) == expected);
    CHECK(dense(file("real symmetric", "3 3 3\n1 1 4\n1 2 -1\n1 3 2\n")) == expected);
    CHECK(dense(file("real symmetric", "3 3 3\n1 1 4\n1 2 -1\n3 1 2\n")) == expected);
}

TEST_CASE("a symmetric Matrix Market file that stores a pair twice is refused, not doubled") {
    checkRefused(file("real symmetric", "2 2 3\n1 1 4\n1 2 -1\n2 1 -1\n"), 4, "'general'");
}

TEST_CASE("a Matrix Market pattern is marked as one, and its entries are ones") {
    std::string const text = file("pattern symmetric", "3 3 1\n2 1\n");
    CHECK(read(text).pattern);
    CHECK(dense(text) == Dense{{0, 1, 0}, {1, 0, 0}, {0, 0, 0}});
}

TEST_CASE("duplicate Matrix Market entries are summed, unless the sum overflows") {
    CHECK(dense(general("2 2 4\n1 2 1\n2 2 5\n1 2 0.25\n1 2 2\n")) == Dense{{0, 3.25}, {0, 5}});
    CHECK(refusal([] { read(general("1 1 2\n1 1 1e308\n1 1 1e308\n")); }) ==
          "a.mtx: the entries at row 1, column 1 have no finite sum");
}

TEST_CASE("the way a Matrix Market file was saved does not change the matrix") {
    std::vector<std::string> const texts{
        "%%MatrixMarket matrix coordinate real general\r\n2 2 2\r\n1 1 1.5\r\n2 1 -2\r\n",
        "%%MatrixMarket matrix coordinate real general\r2 2 2\r1 1 1.5\r2 1 -2\r",
        "%%MATRIXMARKET Matrix COORDINATE Real GENERAL\n2 2 2\n1 1 1.5\n2 1 -2\n",
        "\n%MatrixMarket\tmatrix  coordinate double general \n2 2 2\n1 1 1.5\n2 1 -2\n",
        "%% MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1.5\n2 1 -2\n",
        "%\tMatrix Market matrix coordinate real general\n2 2 2\n1 1 1.5\n2 1 -2\n",
        general("2 2 2 7 0\n1 1 1.5\n2 1 -2\n"),
        general("2 2 2 1\n1 1 1.5\n2 1 -2\n"),
        "\xEF\xBB\xBF" + general("2 2 2\n1 1 1.5\n2 1 -2\n"),
        general("% caf\xE9\n\n%\n2 2 2\n\n1 1 1.5 % first\n  % 2 2 9\n2 1 -2\n\n \t\n"),
        general(" 2\t2\t2 \n\t1   1\t1.5\t\n2 1 -2"),
        general("2 2 2\n1.0e+00 +1 1.5\n002 1.0 -2\n"),
    };
    for (std::string const& text : texts) {
        CAPTURE(text);
        CHECK(dense(text) == Dense{{1.5, 0}, {-2, 0}});
    }
}

TEST_CASE("Matrix Market values may be spelled as in C or Fortran") {
    CHECK(read(general("3 3 8\n1 1 +1\n1 2 2.\n1 3 .5\n2 1 -.25\n2 2 1E+03\n2 3 1D+03\n3 1 2.5d-1\n3 2 0.1\n"))
              .matrix.values == std::vector{1.0, 2.0, 0.5, -0.25, 1000.0, 1000.0, 0.25, 0.1});
}

TEST_CASE("the locale does not change a Matrix Market value") {
    std::locale const previous = std::locale::global({std::locale::classic(), new DecimalComma});
    CHECK(dense(general("1 1 1\n1 1 1.5\n")) == Dense{{1.5}});
    std::locale::global(previous);
}

TEST_CASE("a Matrix Market value that is not a finite number is refused with its line") {
    for (std::string const value : {"1,5", "abc", "1.5x", "1e", "+", "+-1", "0x10", "nan", "-Inf", "1e999"})
        checkRefused(general("% note\r\n\r\n1 1 1\r\n1 1 " + value + "\r\n"), 5, "'" + value + "' is not a");
}

TEST_CASE("where Matrix Market values are ignored, any number makes an edge") {
    auto const edges = [](std::string const& value) {
        std::istringstream input(general("2 2 2\n1 2 " + value + "\n1 2 " + value + "\n"));
        return example::readMatrixMarket(input, "a.mtx", example::Values::ignored).matrix.columns;
    };
    for (char const* value :
         {"-inf", "+Inf", "Infinity", "NaN", "-nan(ind)", "-1.#INF", "1e999", "1e-999", "1e308", "0"})
        CHECK(edges(value) == std::vector{1});
    CHECK(refusal([&] { edges("abc"); }).find("'abc' is not a number") != std::string::npos);
}

TEST_CASE("a Matrix Market file that ends in its last value is read, with a warning") {
    auto const cut = read(general("1 1 1\n1 1 12.5"));
    CHECK(cut.matrix.values == std::vector{12.5});
    CHECK(cut.warning == "a.mtx: line 3 has no line end, so the file may be cut short inside its last value, '12.5'");
    CHECK_FALSE(read(file("pattern general", "20 20 1\n1 1")).warning.empty());
    for (char const* end : {"\n", "\r", " ", " % 12.5", "\n% note"})
        CHECK(read(general("1 1 1\n1 1 12.5") + end).warning.empty());
    checkRefused(general("1 1 1\n1 1 12.5e-"), 3, "may be cut short");
}

TEST_CASE("a Matrix Market file may be compressed with gzip, and one that is cut or damaged is refused") {
    std::vector<unsigned char> const packed{
        31,  139, 8,  0,   0,  0,   0,  0,   2,  3,   83,  85,  245, 77,  44, 41,  202, 172, 240, 77,
        44,  202, 78, 45,  81, 200, 5,  115, 20, 146, 243, 243, 139, 82,  50, 243, 18,  75,  82,  21,
        138, 82,  19, 115, 20, 210, 83, 243, 82, 139, 18,  115, 184, 140, 20, 128, 144, 203, 80,  1,
        8,   245, 76, 129, 60, 67,  5,  93,  35, 46,  0,   252, 203, 90,  13, 67,  0,   0,   0};
    auto const path =
        std::filesystem::temp_directory_path() / ("suri-" + std::to_string(std::random_device{}()) + ".mtx.gz");
    auto const values = [&path](std::string const& bytes) {
        std::ofstream(path, std::ios::binary) << bytes;
        return example::readMatrixMarket(path).matrix.values;
    };
    auto const says = [&values](std::string const& bytes, char const* words) {
        return refusal([&] { values(bytes); }).find(words) != std::string::npos;
    };
    std::string const whole(packed.begin(), packed.end());
    if (example::readsGzip()) {
        CHECK(values(whole) == std::vector{1.5, -2.0});
        for (std::size_t size = 2; size < whole.size(); ++size)
            CHECK(says(whole.substr(0, size), "the gzip file is cut short"));
        for (std::size_t at = 10; at < whole.size(); ++at) {
            std::string damaged = whole;
            damaged[at] = static_cast<char>(~damaged[at]);
            CHECK(says(damaged, "the gzip file is"));
        }
    } else {
        CHECK(says(whole, "build with zlib"));
    }
    std::filesystem::remove(path);
}

TEST_CASE("a Matrix Market index outside the matrix is refused with its line") {
    checkRefused(general("2 2 1\n0 1 1\n"), 3, "the row must be a whole number from 1 to 2, not '0'");
    for (std::string const column : {"3", "-1", "1.5", "4294967297"})
        checkRefused(general("2 2 1\n1 " + column + " 1\n"), 3, "the column must be");
}

TEST_CASE("a truncated Matrix Market file is refused where it ends") {
    checkRefused("", 1, "empty");
    checkRefused("%%MatrixMarket matrix coordinate", 1, "expected a banner");
    checkRefused(general("% note\n"), 2, "before its size line");
    checkRefused(general("2 2"), 2, "ROWS COLUMNS ENTRIES");
    checkRefused(general("2 2 3\n1 1 1\n2 2 1\n"), 4, "ends after 2 of the 3 entries that line 2 announces");
    checkRefused(general("2 2 2\n1 1 1\n2 2"), 4, "ROW COLUMN VALUE");
}

TEST_CASE("extra Matrix Market entries or fields are refused, not dropped") {
    checkRefused(general("2 2 1\n1 1 1\n2 2 1\n"), 4, "more than the 1 entries");
    checkRefused(general("2 2 1\n1 1 1 000\n"), 3, "found '1 1 1 000'");
    checkRefused(file("pattern general", "2 2 1\n1 1 7\n"), 3, "pattern entry");
}

TEST_CASE("a Matrix Market size line that is not square, or far beyond the file, is refused") {
    checkRefused(general("2 3 1\n1 1 1\n"), 2, "2 x 3, not square");
    checkRefused(general("2 2 1 x y\n1 1 1\n"), 2, "'x' is not a number");
    checkRefused(general("0 0 0\n"), 2, "the number of rows");
    checkRefused(general("2 2 -1\n"), 2, "the number of entries");
    checkRefused(general("3000000000 3000000000 1\n1 1 1\n"), 2, "from 1 to 2147483646");
    checkRefused(general("2000000000 2000000000 1\n1 1 1\n"), 2, "far more than");
    checkRefused(general("2000000000 2000000000 2000000000\n1 1 1\n"), 3, "ends after 1 of");
}

TEST_CASE("a kind of file that the Matrix Market reader does not take is named") {
    checkRefused("%%MatrixMarket matrix array real general\n1 1\n1\n", 1, "'array' files");
    checkRefused("%%MatrixMarket vector coordinate real general\n", 1, "'vector' files");
    checkRefused(file("complex general", ""), 1, "'complex' files");
    checkRefused(file("real skew-symmetric", ""), 1, "'skew-symmetric' files");
    checkRefused("1 1 1\n1 1 1\n", 1, "expected a banner");
    checkRefused("\x1F\x8B\x08", 1, "gzip");
    checkRefused("\xFF\xFE%", 1, "UTF-16");
    checkRefused("\x1B[2J", 1, "found '?[2J'");
    checkRefused(std::string(std::size_t{2} << 20, '\0'), 1, "is this a text file?");
}

TEST_CASE("a Matrix Market file is read by its path, and a folder or a missing file is named") {
    auto const folder = std::filesystem::temp_directory_path() / ("suri-mtx-" + std::to_string(std::random_device{}()));
    REQUIRE(std::filesystem::create_directory(folder));
    std::string const path = folder / "a.mtx";

    CHECK(refusal([&] { example::readMatrixMarket(path); }).starts_with("cannot open '" + path + "'"));
    CHECK(refusal([&] { example::readMatrixMarket(folder); }).starts_with(folder.string() + ": this is a folder"));
    std::ofstream(path) << general("1 1 1\n1 1 7\n");
    CHECK(example::readMatrixMarket(path).matrix.values == std::vector{7.0});
    std::filesystem::remove_all(folder);
}

TEST_CASE("a damaged Matrix Market file gives a well-formed matrix or a message that names it") {
    std::string const original =
        file("real symmetric", "% note\n4 4 6\n1 1 4.0\n2 1 -1e0\n2 2 +4\n3 2 -.5\n4 3 1D-2\n4 4 12.75\n");
    for (unsigned seed = 0; seed < 3000; ++seed) {
        std::mt19937 random(seed);
        std::string const text = mutate(original, random);
        CAPTURE(seed, text);
        bool wellFormed = false;
        std::string const message = refusal([&] { wellFormed = isWellFormed(read(text).matrix); });
        REQUIRE((wellFormed || message.starts_with("a.mtx: ")));
    }
}

} // namespace matrix_market_test
