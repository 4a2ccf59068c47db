// All that it takes to compile one kernel, now or again for launches of another rank.
#pragma once

#include <suri/rtc/backend.hpp>
#include <suri/rtc/dialect/source.hpp>
#include <suri/rtc/layout_check.hpp>

#include <algorithm>
#include <memory>
#include <optional>

namespace suri::detail {

class Recipe {
public:
    Recipe(std::shared_ptr<ProgramText const> text, std::string_view kernel, std::vector<ArgumentType> types)
        : program{std::move(text)}, name{kernel}, arguments{std::move(types)} {
        requireOneLine(name, "a kernel's name");
        if (normalized(name).empty())
            refuse(ErrorKind::invalidArgument, {"suri::compile needs the name of a kernel."});
    }

    std::shared_ptr<ProgramText const> const program;
    std::string const name;
    std::vector<ArgumentType> const arguments;
    std::string const parameters = spellingOf(arguments);

    /// For two of one program. Types of two anonymous namespaces may have one spelling.
    bool givesSameKernelAs(Recipe const& other) const {
        return name == other.name && parameters == other.parameters &&
               std::ranges::equal(arguments, other.arguments, {}, &ArgumentType::size, &ArgumentType::size) &&
               std::ranges::equal(arguments, other.arguments, {}, &ArgumentType::layout, &ArgumentType::layout);
    }

    KernelCode build(Backend const& backend, int rank) const {
        KernelCode code = backend.build({*program, name, arguments, rank});
        checkArguments(code.arguments);
        checkLayouts(code.layouts);
        return code;
    }

    /// For the lowest rank that the kernel compiles for. If there is none, the shortest log has the fewest errors
    /// that come only from the rank.
    KernelCode buildFirst(Backend const& backend) const {
        std::optional<Error> shortest;
        for (int rank = 1; rank <= 3; ++rank) {
            try {
                return build(backend, rank);
            } catch (Error const& error) {
                if (error.kind() != ErrorKind::compile || !mayDependOnRank(error.what()))
                    throw;
                if (!shortest || std::string_view{error.what()}.size() < std::string_view{shortest->what()}.size())
                    shortest = error;
            }
        }
        throw Error{*shortest};
    }

private:
    /// Such an error arises in an instance of a template of suri::detail, which the log then names.
    bool mayDependOnRank(std::string_view log) const { return holds(log, "detail") && !isDialect(program->source); }

    void checkArguments(std::vector<TypeSize> const& taken) const {
        if (taken.size() != arguments.size())
            refuse(ErrorKind::invalidArgument,
                   {name, " of ", program->label, " takes ", static_cast<Index>(taken.size()),
                    " arguments, and suri::compile was given ", static_cast<Index>(arguments.size()), "."});
        for (std::size_t i = 0; i < taken.size(); ++i) {
            TypeSize const here = arguments[i].size;
            if (taken[i] != here)
                refuse(ErrorKind::invalidArgument,
                       {"argument ", static_cast<Index>(i + 1), " of ", name, ", ", arguments[i].spelling, ", has ",
                        here.bytes, " bytes aligned to ", here.alignment, " here, and ", taken[i].bytes, " aligned to ",
                        taken[i].alignment, " in ", program->label, ". Define it alike in both."});
        }
    }

    void checkLayouts(std::vector<std::vector<LayoutPart>> const& taken) const {
        for (std::size_t i = 0; i < taken.size(); ++i)
            if (std::string const mismatch = layoutMismatch(arguments[i].layout, taken[i]); !mismatch.empty())
                refuse(ErrorKind::invalidArgument,
                       {"argument ", static_cast<Index>(i + 1), " of ", name, ", ", arguments[i].spelling, ", has ",
                        mismatch, " in ", program->label, ". Define it alike in both."});
    }
};

} // namespace suri::detail
