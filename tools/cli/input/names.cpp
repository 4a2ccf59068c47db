#include "input/names.hpp"

#include "input/scan.hpp"
#include "input/tools.hpp"

#include <cstdlib>
#include <cxxabi.h>

namespace suri::cli {
namespace {

/// What fits on a line of the table.
constexpr std::size_t longestName = 80;

/// The most that the symbols on one command line add up to. Linux allows 128 KiB at least.
constexpr std::size_t commandLineBytes = 100'000;

bool isMangled(std::string_view symbol) {
    return symbol.starts_with("_Z");
}

void demangleHere(std::string& symbol) {
    // In relocatable code nvcc puts a prefix before the symbol of a static kernel.
    if (auto const start = symbol.find("__Z"); symbol.starts_with("__nv_static_") && start != std::string::npos)
        symbol.erase(0, start + 1);
    if (!isMangled(symbol))
        return;
    if (char* const signature = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)) {
        symbol = signature;
        std::free(signature);
    }
}

void demangleByLlvm(std::vector<std::string*> const& symbols) {
    std::vector<std::string> arguments;
    arguments.reserve(symbols.size());
    for (std::string const* symbol : symbols)
        arguments.push_back(*symbol);
    std::string const output = runTool(llvmCxxfilt, std::move(arguments));
    std::string_view lines = output;
    for (std::string* symbol : symbols)
        if (std::string_view const line = takeUntil(lines, '\n'); !line.empty())
            *symbol = line;
}

/// Without what demanglers add and nobody writes.
std::string tidied(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        if (consume(text, "(anonymous namespace)::") || consume(text, "suri::detail::"))
            continue;
        if (!text.starts_with(" >"))
            result += text.front();
        text.remove_prefix(1);
    }
    return result;
}

/// How deep a scan is among brackets. Within parentheses `<` and `>` may be operators, so there they do not count.
class Nesting {
public:
    void pass(char letter) {
        parentheses_ += letter == '(' ? 1 : letter == ')' ? -1 : 0;
        if (parentheses_ == 0)
            angles_ += letter == '<' ? 1 : letter == '>' ? -1 : 0;
    }

    bool isOutside() const { return parentheses_ == 0 && angles_ == 0; }

private:
    Index parentheses_ = 0;
    Index angles_ = 0;
};

/// If `text` ends in the bracket `closing`, removes that pair and returns what it holds.
std::string_view takeLastBrackets(std::string_view& text, char closing) {
    Nesting nesting;
    for (std::size_t at = text.ends_with(closing) ? text.size() : 0; at-- > 1;) {
        nesting.pass(text[at]);
        if (nesting.isOutside()) {
            std::string_view const inside = text.substr(at + 1, text.size() - at - 2);
            text = text.substr(0, at);
            return inside;
        }
    }
    return {};
}

std::string_view takeParameter(std::string_view& list) {
    Nesting nesting;
    std::size_t end = 0;
    for (; end < list.size() && !(list[end] == ',' && nesting.isOutside()); ++end)
        nesting.pass(list[end]);
    std::string_view const first = list.substr(0, end);
    list = trimmed(list.substr(end == list.size() ? end : end + 1));
    return first;
}

/// The last argument of a Config, if that is a number other than 0.
std::optional<Index> fixedThreadsIn(std::string_view config) {
    std::string_view const last = config.substr(config.rfind(' ') + 1);
    std::optional<Index> const threads = parseFigure(last.substr(0, last.size() - 1));
    return threads == 0 ? std::nullopt : threads;
}

} // namespace

std::vector<std::string> demangle(std::vector<std::string> symbols) {
    // The C++ library gives up on a symbol of more than 1024 characters, and on one of a newer compiler.
    std::vector<std::string*> batch;
    std::size_t batchBytes = 0;
    for (std::string& symbol : symbols) {
        demangleHere(symbol);
        if (!isMangled(symbol) || symbol.size() > commandLineBytes || !findTool(llvmCxxfilt))
            continue;
        if (batchBytes + symbol.size() > commandLineBytes) {
            demangleByLlvm(batch);
            batch.clear();
            batchBytes = 0;
        }
        batch.push_back(&symbol);
        batchBytes += symbol.size();
    }
    if (!batch.empty())
        demangleByLlvm(batch);
    return symbols;
}

bool isSecondEntryPoint(std::string_view symbol) {
    return symbol.find("11ApartConfigI") != std::string_view::npos;
}

ShortName shorten(std::string_view signature) {
    std::string_view name = signature;
    consume(name, "void ");
    std::string_view const parameters = takeLastBrackets(name, ')');
    std::string_view function = name;
    std::string_view const arguments = takeLastBrackets(function, '>');

    // Each entry point of Suri takes the function object, a Config, and then the kernel's own parameters.
    std::string_view own = parameters;
    std::string_view const kernel = takeParameter(own);
    if (std::string_view const config = takeParameter(own); config.starts_with("suri::detail::Config<"))
        return {tidied(function == "suri::gpuKernel" ? kernel : function), tidied(own), fixedThreadsIn(config)};
    if (std::string whole = tidied(name); whole.size() <= longestName || arguments.empty())
        return {std::move(whole), tidied(parameters)};
    return {tidied(function) + "<...>", detail::join({tidied(parameters), " [with ", tidied(trimmed(arguments)), "]"})};
}

} // namespace suri::cli
