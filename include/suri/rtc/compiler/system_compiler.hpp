// The CPU's run-time compiler: the system's own, which makes a shared library of each kernel.
#pragma once

#include <suri/api/cpu/sanitizers.hpp>
#include <suri/rtc/compiler/described_code.hpp>
#include <suri/rtc/compiler/job.hpp>
#include <suri/support/process.hpp>

namespace suri::detail {

/// Stands in for Boost's header, so that a kernel needs no Boost to compile or to link. The program that loads the
/// library hands it the function.
inline constexpr char const* fiberStandIn = R"(#pragma once
namespace boost::context::detail {
using fcontext_t = void*;
struct transfer_t { fcontext_t fctx; void* data; };
static transfer_t (*jump_fcontext)(fcontext_t, void*);
extern "C" __attribute__((visibility("default"))) void suriConnect(void (*jump)()) {
    jump_fcontext = reinterpret_cast<decltype(jump_fcontext)>(jump);
}
}
)";

/// All else is local, or the loader would tie libraries together and never unload one.
inline constexpr char const* exportedSymbols = "{ global: suriFacts; suriArguments; suriLayout*; suriParameters; "
                                               "suriKernel; suriAddress; suriConnect; local: *; };\n";

/// The path of a program, as a shell would find it, or nothing.
inline std::string findProgram(std::string const& name) {
    if (holds(name, "/"))
        return access(name.c_str(), X_OK) == 0 ? name : "";
    std::string const folders = environmentPath("PATH") + ":/usr/bin:";
    for (std::size_t start = 0; start < folders.size(); start = folders.find(':', start) + 1) {
        std::string const folder = folders.substr(start, folders.find(':', start) - start);
        if (std::string path = join({folder, "/", name}); !folder.empty() && access(path.c_str(), X_OK) == 0)
            return path;
    }
    return {};
}

inline std::string systemCompiler() {
    if (std::string const chosen = environmentPath("SURI_CXX"); !chosen.empty()) {
        std::string path = findProgram(chosen);
        if (path.empty())
            refuse(ErrorKind::compile, {"SURI_CXX is \"", chosen, "\", and there is no such program."});
        return path;
    }
    for (char const* name : {"c++", "g++", "clang++"})
        if (std::string path = findProgram(name); !path.empty())
            return path;
    refuse(ErrorKind::compile, {"a kernel for the CPU needs a C++20 compiler at run time, and PATH has none of c++, "
                                "g++ and clang++. Install one, or set SURI_CXX to it."});
}

/// The library shares the scheduler's objects with this program, so it needs the same standard library.
inline std::vector<std::string> systemCompilerFlags() {
    std::vector<std::string> flags{"-std=c++20", "-O3", "-fPIC", "-shared", "-fvisibility=hidden", "-pipe", "-w"};
#if defined(_LIBCPP_VERSION)
    flags.emplace_back("-stdlib=libc++");
#elif defined(_GLIBCXX_USE_CXX11_ABI)
    flags.push_back(join({"-D_GLIBCXX_USE_CXX11_ABI=", _GLIBCXX_USE_CXX11_ABI}));
#endif
    // Without the default libraries it takes this program's sanitizer, whichever compiler's that is.
    if (underSanitizer())
        flags.insert(flags.end(), {underAsan() ? "-fsanitize=address" : "-fsanitize=thread", "-O1", "-g1",
                                   "-nodefaultlibs", "-lm", "-lc", "-lgcc"});
    return flags;
}

/// Runs the compiler on the job, in `folder`, and gives its standard output. `mode` says what it is to make.
inline std::string runSystemCompiler(std::string const& compiler, CompileJob const& job, TemporaryFolder const& folder,
                                     std::vector<std::string> const& mode) {
    for (Header const& header : HeaderSet::get().headers)
        folder.write("include/" + header.name, header.text);
    folder.write("include/boost/context/detail/fcontext.hpp", fiberStandIn);
    std::string const headers = folder.path() / "include/";

    std::vector<std::string> command{compiler, folder.write("kernel.cpp", job.text), "-I" + headers};
    command.insert(command.end(), mode.begin(), mode.end());
    command.insert(command.end(), job.flags.begin(), job.flags.end());
    ProcessResult result = runProcess(command);
    if (result.status != 0) {
        result.errors = replaced(result.errors, headers, "");
        job.fail(result.errors.empty() ? join({compiler, " ended with status ", result.status, "."}) : result.errors);
    }
    return std::move(result.output);
}

inline std::string buildLibrary(std::string const& compiler, CompileJob const& job) {
    TemporaryFolder const folder;
    std::string const library = folder.path() / "kernel.so";
    runSystemCompiler(compiler, job, folder,
                      {"-o", library, "-Xlinker", "--version-script=" + folder.write("exports", exportedSymbols)});
    if (access(library.c_str(), R_OK) != 0)
        refuseCode();
    return readFile(library);
}

/// A folder of CPATH may replace any header, even one that the standard library includes. Only the preprocessor knows.
inline std::string digestOfIncludes(std::string const& compiler, CompileJob const& job) {
    if (!job.cacheable || environmentIncludeFolders().empty())
        return {};
    TemporaryFolder const folder;
    return digestOf(replaced(runSystemCompiler(compiler, job, folder, {"-E"}), folder.path().string(), ""));
}

/// One library serves the CPU and all simulated targets.
inline KernelCode buildForCpu(KernelRequest const& request) {
    std::string const compiler = systemCompiler();
    CompileJob const job{request, "the CPU", systemCompilerFlags()};
    std::string const identity = join({fileIdentity(compiler), " ", digestOf(join({fiberStandIn, exportedSymbols})),
                                       " ", digestOfIncludes(compiler, job)});
    return describedCode(job.cached(identity, [&compiler, &job] { return buildLibrary(compiler, job); }));
}

} // namespace suri::detail
