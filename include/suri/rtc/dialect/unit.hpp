// On CUDA, HIP and the CPU a kernel of the portable dialect is compiled as one more function object.
#pragma once

#include <suri/rtc/compiler/described_code.hpp>
#include <suri/rtc/compiler/unit.hpp>
#include <suri/rtc/dialect/argument.hpp>
#include <suri/rtc/dialect/shared.hpp>
#include <suri/rtc/dialect/source.hpp>

namespace suri::detail {

inline void refuseInDialect(KernelRequest const& request, std::string const& reason) {
    if (!reason.empty())
        refuse(ErrorKind::invalidArgument,
               {"cannot compile ", request.name, " of ", request.program.label, ": ", reason});
}

inline void requireDialectKernel(KernelRequest const& request) {
    refuseInDialect(request, whyNoDialectKernel(request.program.source, request.name));
}

inline void requireDialectArguments(KernelRequest const& request, std::vector<DialectType> const& parameters) {
    std::vector<DialectType> arguments;
    arguments.reserve(request.arguments.size());
    for (ArgumentType const& argument : request.arguments)
        arguments.push_back(argument.inDialect.type);
    refuseInDialect(request, mismatchOf(parameters, arguments));
}

/// The dialect's `translationUnit`. All that follows the defines is prefixed, since they may take any other name.
inline std::string dialectUnit(KernelRequest const& request) {
    requireDialectKernel(request);
    ProgramText const& program = request.program;
    std::vector<ArgumentType> arguments = request.arguments;
    for (ArgumentType& argument : arguments)
        argument.spelling = spellingInDialect(argument.inDialect);
    std::string text = join({defineLines(program.options, true), "#include <suri/rtc/device/dialect.hpp>\n",
                             layoutInclude(request), "namespace suri::portable {", defineLines(program.options, false),
                             startOfFile(program.options.name), withSharedAsCpp(program.source), endOfSource(), "}",
                             startOfFile(kernelNameFile), "SURI_DETAIL_DIALECT_KERNEL(", request.name, ")",
                             entryLines("SuriChosen", {program, request.name, arguments, 3}),
                             "extern \"C\" { SURI_DETAIL_EXPORT auto suriParameters = SuriKernel::suriTypes(); }\n"});
    for (std::size_t i = 0; i < arguments.size(); ++i)
        text += layoutLines(request, i, join({"SuriKernel::SuriParameter<", static_cast<Index>(i), ">"}));
    return text;
}

/// `code`, of any program. If it is of a `dialectUnit`, arguments that its kernel does not take are refused.
inline KernelCode withDialectRules(KernelRequest const& request, KernelCode code) {
    if (!isDialect(request.program.source))
        return code;
    std::string const bytes = ElfFile{code.image}.valueOf("suriParameters");
    std::vector<DialectType> parameters(bytes.size() / sizeof(DialectType));
    if (parameters.empty())
        refuseCode();
    std::memcpy(parameters.data(), bytes.data(), parameters.size() * sizeof(DialectType));
    parameters.pop_back();
    requireDialectArguments(request, parameters);
    code.facts.rank = 0; // It was compiled for three axes, which a launch of fewer has too.
    code.facts.threadPerItem = true;
    code.facts.usage = {}; // That of the dialect's own functions.
    return code;
}

} // namespace suri::detail
