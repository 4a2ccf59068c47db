// The text that a compiler gets: Suri's headers, the defines, the user's source, and the entry point of one kernel.
#pragma once

#include <suri/rtc/request.hpp>

#include <set>

namespace suri::detail {

/// What a compiler's log calls the two lines that come from `suri::compile`.
inline constexpr std::string_view kernelNameFile = "<kernel name>";
inline constexpr std::string_view argumentTypesFile = "<argument types>";

inline bool firstErrorIsIn(std::string_view file, std::string_view log) {
    auto const place = log.find(file);
    auto const error = log.find("error");
    return place < error && error < log.find('\n', place);
}

/// What is wrong with the call of `suri::compile`, if a log starts with that.
inline std::string_view mistakeInCall(std::string_view log) {
    if (firstErrorIsIn(kernelNameFile, log))
        return " the program has no such kernel.";
    if (firstErrorIsIn(argumentTypesFile, log))
        return " the program must define each argument's type, under the name that it has on the host.";
    return {};
}

/// Makes what follows line 1 of `file`. The blank line ends a last line that has a backslash.
inline std::string startOfFile(std::string_view file) {
    std::string name{file};
    name = replaced(name, "\\", "\\\\");
    name = replaced(name, "\"", "\\\"");
    return "\n\n#line 1 \"" + name + "\"\n";
}

/// Those of Suri's own macros, such as SURI_CHECKED, or the others.
inline std::string defineLines(ProgramOptions const& options, bool ofSuri) {
    std::string lines = startOfFile("<defines>");
    for (Define const& define : options.defines)
        if (define.name.starts_with("SURI_") == ofSuri)
            lines += join({"#define ", define.name, " ", define.value, "\n"});
    return lines;
}

/// So that a define such as `rank` does not spoil what Suri puts after the source.
inline std::string undefineLines(ProgramOptions const& options) {
    std::string lines;
    for (Define const& define : options.defines)
        lines += join({"#undef ", define.name.substr(0, define.name.find('(')), "\n"});
    return lines;
}

/// All come before the defines, since a macro such as N would spoil them. Those that are slow to read are left out
/// unless the program may need them.
inline std::string includeLines(ProgramText const& program) {
    auto const uses = [&program](std::string_view word) {
        return holds(program.source, word) || holds(program.label, word);
    };
    std::string lines = "#define SURI_DETAIL_ENTERED\n";
#if defined(SURI_CHECKED)
    lines += "#ifndef SURI_CHECKED\n#define SURI_CHECKED\n#endif\n";
#endif
    lines += "#include <suri/rtc/device/entry.hpp>\n#include <suri/core/strided_view.hpp>\n#include "
             "<suri/kernel/math.hpp>\n";
    if (uses("cooperative"))
        lines += "#include <suri/cooperative.hpp>\n";
    if (uses("algorithm.hpp"))
        lines += "#include <suri/algorithm/group.hpp>\n";
    if (uses("complex.hpp"))
        lines += "#include <suri/complex.hpp>\n";
    if (uses("half.hpp"))
        lines += "#include <suri/half.hpp>\n";
    if (uses("matrix.hpp"))
        lines += "#include <suri/matrix.hpp>\n";
    if (uses("random.hpp") || uses("Philox"))
        lines += "#include <suri/random.hpp>\n";
    return lines;
}

/// `kernel` is a type, "Scale<4>", or an object, "Scale{2.0f}".
inline std::string entryLines(std::string const& kernel, KernelRequest const& request) {
    bool const isObject = normalized(kernel).ends_with('}');
    std::string const arguments = request.arguments.empty() ? "" : ", " + spellingOf(request.arguments);
    return join({startOfFile(kernelNameFile), "using SuriKernel = ", isObject ? "decltype(" + kernel + ")" : kernel,
                 ";", startOfFile(argumentTypesFile), "using SuriEntry = ::suri::detail::RunTimeEntry<SuriKernel, ",
                 request.rank, arguments, ">;", startOfFile("<entry point>"), "constexpr SuriKernel suriObject = ",
                 isObject ? kernel : "::suri::detail::defaultKernel<SuriKernel>()", ";\n",
                 undefineLines(request.program.options), "SURI_DETAIL_EXPORT_KERNEL\n"});
}

/// Only a kernel that takes a struct pays for reading this header.
inline std::string layoutInclude(KernelRequest const& request) {
    auto const hasLayout = [](ArgumentType const& argument) { return !argument.layout.empty(); };
    return std::ranges::any_of(request.arguments, hasLayout) ? "#include <suri/rtc/device/layout.hpp>\n" : "";
}

/// Exports the program's layout of `type`, which is that of the argument at `position`, with the host's names in it.
inline std::string layoutLines(KernelRequest const& request, std::size_t position, std::string const& type) {
    std::vector<LayoutPart> const& layout = request.arguments[position].layout;
    if (layout.empty())
        return {};
    std::set<std::string> names;
    for (LayoutPart const& part : layout)
        names.insert(part.name);
    names.erase("");
    names.erase("defined"); // It cannot be undefined.

    auto const number = static_cast<Index>(position);
    std::string lines = join({startOfFile("<argument layouts>"), "using SuriArgument", number, " = ", type, ";\n",
                              "#ifdef __clang__\n#pragma clang diagnostic ignored \"-Winvalid-offsetof\"\n#endif\n"});
    std::string finders;
    for (std::string const& name : names) {
        std::string const finder = join({"SuriName", number, "_", name});
        lines += join({"#undef ", name, "\nSURI_DETAIL_MEMBER_NAME(", finder, ", ", name, ")\n"});
        finders += ", " + finder;
    }
    return join({lines, "extern \"C\" { SURI_DETAIL_EXPORT auto suriLayout", number,
                 " = ::suri::detail::layoutOf<SuriArgument", number, finders, ">(); }\n"});
}

/// Takes the error of a missing last `;` or `}`, which would otherwise fall on the kernel's name.
inline std::string endOfSource() {
    return startOfFile("<end of the source>") + "namespace suri_end {}";
}

inline std::string translationUnit(KernelRequest const& request) {
    ProgramText const& program = request.program;
    std::string text = defineLines(program.options, true) + includeLines(program) + layoutInclude(request) +
                       defineLines(program.options, false) + startOfFile(program.options.name) + program.source +
                       endOfSource() + entryLines(request.name, request);
    for (std::size_t i = 0; i < request.arguments.size(); ++i)
        text += layoutLines(request, i, join({"SuriEntry::SuriArgument<", static_cast<Index>(i), ">"}));
    return text;
}

} // namespace suri::detail
