#include "commands/commands.hpp"

#include "failure.hpp"
#include "files.hpp"
#include "input/load.hpp"
#include "output/json.hpp"
#include "output/terminal.hpp"

namespace suri::cli {
namespace {

/// With no `<` in it, no name can end the script element or open a comment. In JSON one stands only in a string.
std::string pageWith(std::string_view page, std::string_view document) {
    constexpr std::string_view opening = R"(<script id="suri-data" type="application/json">)";
    constexpr std::string_view placeholder = "null";
    std::size_t const element = page.find(detail::join({opening, placeholder, "</script>"}));
    if (element == std::string_view::npos)
        fail("the page that this suri was built with has no place for data.");

    constexpr std::string_view escape = "\\u003c";
    std::string result{page.substr(0, element + opening.size())};
    result.reserve(page.size() + document.size() + std::ranges::count(document, '<') * (escape.size() - 1));
    for (char const letter : document)
        result += letter == '<' ? escape : std::string_view{&letter, 1};
    result += page.substr(element + opening.size() + placeholder.size());
    return result;
}

} // namespace

int runView(ViewOptions const& options, std::string_view page) {
    std::string const& output = options.output.value();
    if (options.file && isSameFile(*options.file, output))
        fail<UsageError>("the page would replace its own input, \"{}\". Give -o another name.", *options.file);
    // FILE is optional, so one word that is left out makes the input the output.
    if (looksLikeInput(output))
        fail<UsageError>("the page would replace \"{}\", which is JSON or a binary. Give -o another name.", output);
    ArchitectureFilter all;
    Report report = options.file ? loadReport(*options.file, all) : Report{};
    if (page.empty())
        fail("this suri was built without the page. Install Node.js, npm, clang and lld (docs/command.md names the "
             "packages), and build it again with SURI_BUILD_PAGE=ON.");
    if (options.file && report.document.empty())
        report.document = tableJson(report).text();

    std::string const text = options.file ? pageWith(page, report.document) : std::string{page};
    for (std::string const& warning : report.warnings)
        tell(warning);
    if (isSameFile(output, "/dev/stdout")) {
        fmt::print("{}", text);
        return 0;
    }
    replaceFile(output, text);
    if (options.json)
        printJson(Json::object({{"page", output}, {"bytes", text.size()}, {"kernels", report.kernels.size()}}));
    else
        fmt::print("wrote {} ({}, {})\n", detail::printable(output), sizeText(std::ssize(text)),
                   countText(std::ssize(report.kernels), "kernel"));
    return 0;
}

} // namespace suri::cli
