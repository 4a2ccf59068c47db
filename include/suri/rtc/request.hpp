// What a compiler is asked for, and what it gives back.
#pragma once

#include <suri/rtc/argument_type.hpp>
#include <suri/rtc/device/facts.hpp>
#include <suri/rtc/program_text.hpp>

namespace suri::detail {

/// One kernel of a program, for launches of one rank.
struct KernelRequest {
    ProgramText const& program;
    std::string const& name;
    std::vector<ArgumentType> const& arguments;
    int rank;
};

struct KernelCode {
    std::string image;  ///< What the API loads.
    std::string symbol; ///< Of the entry point in it.
    EntryFacts facts;
    std::vector<TypeSize> arguments;              ///< As the code takes them. They are checked against the request's.
    std::vector<std::vector<LayoutPart>> layouts; ///< Likewise. It may be shorter, and any may be empty.
    std::string object;                           ///< The bytes of the function object, a launch's first parameter.
    std::vector<ArgumentType> argumentTypes;      ///< The request's, for an API that is handed them one by one.
};

} // namespace suri::detail
