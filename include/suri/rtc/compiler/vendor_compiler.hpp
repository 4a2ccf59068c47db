// What NVRTC and hipRTC share, since the one mirrors the other's calls.
#pragma once

#include <suri/rtc/compiler/described_code.hpp>
#include <suri/rtc/compiler/job.hpp>
#include <suri/support/library.hpp>

namespace suri::detail {

/// Neither has a standard library. These are the parts of it that a kernel can use.
inline std::vector<Header> standardStandIns() {
    // By macros, since the vendors' own int64_t is a long long, which is not the host's.
    std::string integers = "#pragma once\nnamespace suri_stdint {\n";
    for (auto const& [bits, type] :
         {std::pair{8, "char"}, std::pair{16, "short"}, std::pair{32, "int"}, std::pair{64, "long"}})
        for (auto const& [prefix, sign] : {std::pair{"int", "signed "}, std::pair{"uint", "unsigned "}}) {
            std::string const name = join({prefix, bits, "_t"});
            integers += join({"#define ", name, " suri_", name, "\nusing ", name, " = ", sign, type, ";\n"});
        }
    return {{"stdint.h", integers + "}\nusing namespace suri_stdint;\n"},
            {"cstdint", "#include <stdint.h>\nnamespace std { using namespace suri_stdint; }\n"},
            {"stddef.h", "\n"},
            {"cstddef", "#pragma once\nnamespace std { using ::size_t; using ptrdiff_t = long; }\n"},
            {"stdio.h", "\n"},
            {"cstdio", "#pragma once\nnamespace std { using ::printf; }\n"}};
}

class VendorCompiler {
public:
    /// The names of the functions start with `prefix`.
    VendorCompiler(Library const& opened, std::string const& prefix) : library{opened}, prefix_{prefix} {
        library.find(prefix + "CreateProgram", create_);
        library.find(prefix + "DestroyProgram", destroy_);
        library.find(prefix + "AddNameExpression", addName_);
        library.find(prefix + "CompileProgram", compile_);
        library.find(prefix + "GetErrorString", describe_);
    }

    Library const library;
    std::vector<Header> const standIns = standardStandIns();
    std::string const identity = fileIdentity(library.path()) + " " + digestOf(standIns);

    /// Gives the output that the vendor calls `product`. `kernel`, unless null, is an expression to instantiate.
    std::string compile(CompileJob const& job, char const* product, char const* kernel) const {
        std::vector<char const*> names;
        std::vector<char const*> texts;
        for (auto const* headers : {&HeaderSet::get().headers, &standIns})
            for (Header const& header : *headers) {
                names.push_back(header.name.c_str());
                texts.push_back(header.text.c_str());
            }
        std::vector<char const*> flags(job.flags.size());
        std::ranges::transform(job.flags, flags.begin(), &std::string::c_str);

        OwnedProgram program{destroy_};
        int status = create_(&program.handle, job.text.c_str(), "suri_program", static_cast<int>(names.size()),
                             texts.data(), names.data());
        if (status == 0 && kernel != nullptr)
            status = addName_(program.handle, kernel);
        if (status == 0)
            status = compile_(program.handle, static_cast<int>(flags.size()), flags.data());
        if (status != 0) {
            std::string const log = program.handle != nullptr ? output(program, "ProgramLog") : "";
            job.fail(log.size() > 1 ? log : describe_(status));
        }
        std::string code = output(program, product);
        if (code.empty())
            refuseCode();
        return code;
    }

private:
    struct OwnedProgram {
        explicit OwnedProgram(int (*destroyProgram)(void**)) : destroy{destroyProgram} {}
        OwnedProgram(OwnedProgram const&) = delete;
        OwnedProgram& operator=(OwnedProgram const&) = delete;

        ~OwnedProgram() {
            if (handle != nullptr)
                destroy(&handle);
        }

        int (*destroy)(void**);
        void* handle = nullptr;
    };

    std::string output(OwnedProgram const& program, char const* product) const {
        int (*getSize)(void*, std::size_t*) = nullptr;
        int (*get)(void*, char*) = nullptr;
        library.find(join({prefix_, "Get", product, "Size"}), getSize);
        library.find(join({prefix_, "Get", product}), get);
        std::size_t size = 0;
        std::string bytes(getSize(program.handle, &size) == 0 ? size : 0, '\0');
        return !bytes.empty() && get(program.handle, bytes.data()) == 0 ? bytes : "";
    }

    std::string const prefix_;
    int (*create_)(void**, char const*, char const*, int, char const* const*, char const* const*) = nullptr;
    int (*destroy_)(void**) = nullptr;
    int (*addName_)(void*, char const*) = nullptr;
    int (*compile_)(void*, int, char const* const*) = nullptr;
    char const* (*describe_)(int) = nullptr;
};

} // namespace suri::detail
