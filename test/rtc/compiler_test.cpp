// What each compiler makes of good and of bad programs. None of this needs a GPU.

#include "rtc/sources.hpp"

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <limits>

namespace suri::test::compiler_test {

/// The program's `Pair` has two longs.
struct Pair {
    int first;
    int second;
};

constexpr char const* pairSource = R"(
namespace suri::test::compiler_test { struct Pair { long first; long second; }; }
struct TakesPair { SURI_FN void operator()(auto const&, suri::test::compiler_test::Pair) const {} };)";

/// Sets a variable for its own lifetime.
struct Setting {
    Setting(char const* variable, char const* value) : name{variable} { setenv(name, value, 1); }
    Setting(Setting const&) = delete;
    Setting& operator=(Setting const&) = delete;
    ~Setting() { unsetenv(name); }

    char const* name;
};

detail::KernelCode const& codeOf(auto const& kernel) {
    return detail::Access::stateOf(kernel).kernel->first();
}

void checkNamedKernel(char const* name, int machine) {
    INFO(name);
    auto const kernel =
        compile<float, View<Index>>(Program{target(name), sources::scale, sources::scaleOptions()}, "Scale<4>{5}");
    Elf64_Ehdr header{};
    REQUIRE(kernel.code().size() > sizeof header);
    std::memcpy(&header, kernel.code().data(), sizeof header);
    CHECK(header.e_machine == machine);
    CHECK(codeOf(kernel).symbol.starts_with("_Z11scaleByFour"));
    CHECK(codeOf(kernel).object == std::string("\5\0\0\0\0\0\0\0", 8));
    CHECK((machine == EM_CUDA || detail::holds(kernel.code(), name)));
}

void checkCooperativeKernel(char const* name) {
    INFO(name);
    auto const kernel = compile<View<int const>, double*>(Program{target(name), sources::total}, "Total");
    detail::EntryFacts const& facts = codeOf(kernel).facts;
    CHECK(codeOf(kernel).symbol.starts_with("_ZN4suri9gpuKernelI5Total"));
    CHECK(facts.cooperative);
    CHECK(facts.rank == 2);
    CHECK(facts.fixedBlock == Vec{1, 4, 16});
    CHECK(facts.shared.leadingBytes == 44'000);
    CHECK(facts.shared.count == 2);
    CHECK(facts.shared.elements[1] == detail::TypeSize{8, 8});
}

void checkOnlyRank(char const* name) {
    CHECK(codeOf(compile<Step, View<long, 2>>(Program{target(name), sources::places}, "Places")).facts.rank == 2);
}

void checkEverything(char const* name) {
    Program const program{target(name), sources::everything, {.defines = {{"SURI_CHECKED"}}}};
    auto const kernel = compile<View<float, 2>, double*, unsigned*, std::size_t*>(program, "Everything");
    CHECK(codeOf(kernel).arguments.size() == 4);
}

void checkMistakes(auto const& place) {
    CHECK(sources::blamesLineThree(errorOf([&] {
        compile<>(Program{place, sources::mistaken, {.name = "my kernels.cpp", .defines = {{"N", "1"}}}}, "Mistaken");
    })));
    CHECK(mentions(errorOf([&] { compile<Pair>(Program{place, pairSource}, "TakesPear"); }), "has no such kernel"));
}

void checkArguments(auto const& place) {
    Program const program{place, pairSource};
    CHECK(mentions(errorOf([&] { compile<Pair, int>(program, "TakesPair"); }), "with a parameter for each"));
    CHECK(mentions(errorOf([&] { compile<Setting*>(program, "TakesPair"); }), "must define each argument's type"));
    Error const size = errorOf([&] { compile<Pair>(program, "TakesPair"); });
    CHECK(size.kind() == ErrorKind::invalidArgument);
    CHECK(mentions(size, "has 8 bytes aligned to 4 here, and 16 aligned to 8"));
}

TEST_CASE("NVRTC compiles for a named target", "[nvrtc]") {
    checkEverything("sm_75");
    checkNamedKernel("sm_90", EM_CUDA);
    checkCooperativeKernel("sm_90");
    checkOnlyRank("sm_90");
}

TEST_CASE("NVRTC's errors name the user's line, the kernel and the arguments", "[nvrtc]") {
    checkMistakes(target("sm_90"));
    checkArguments(target("sm_90"));
    Program const program{target("sm_90"), sources::scale, sources::scaleOptions()};
    CHECK(mentions(errorOf([&] { compile<float, View<Index>>(program, "Scale<4>"); }), "the kernel has data members"));
    Error const unfinished = errorOf([] { compile<>(Program{target("sm_90"), "struct A {}"}, "A"); });
    CHECK(mentions(unfinished, "<end of the source>"));
    CHECK_FALSE(mentions(unfinished, "has no such kernel"));
    Program const flagged{target("sm_90"), pairSource, {.flags = {"--no-such-flag"}}};
    CHECK(mentions(errorOf([&] { compile<Pair>(flagged, "TakesPair"); }), "--no-such-flag"));
}

TEST_CASE("a GPU that is newer than NVRTC gets PTX, and one that is too old is refused", "[nvrtc]") {
    Target other = target("sm_90");
    other.name = "sm_990";
    char const* const source = "static_assert(__CUDA_ARCH__ >= 900); struct A { void operator()(auto&) const {} };";
    auto const build = [&] { return compile<>(Program{other, source}, "A"); };
    auto const kernel = build();
    CHECK(detail::holds(kernel.code(), ".entry " + codeOf(kernel).symbol));
    other.name = "sm_20";
    CHECK(mentions(errorOf(build), "cannot compile for sm_20"));
}

TEST_CASE("a change to a define, a flag or a file that the source includes gives new code", "[nvrtc]") {
    auto const objectOf = [](std::string const& start, ProgramOptions const& options) {
        Program const program{target("sm_90"), start + "struct A { char c; void operator()(auto&) const {} };",
                              options};
        return codeOf(compile<>(program, "A{LETTER}")).object;
    };
    detail::TemporaryFolder const folder;
    for (std::string const letter : {"a", "b"}) {
        CHECK(objectOf("", {.defines = {{"LETTER", "'" + letter + "'"}, {"rank", "1"}}}) == letter);
        CHECK(objectOf("", {.flags = {"-DLETTER='" + letter + "'"}}) == letter);
        CHECK(objectOf("#include \"" + folder.write("c.hpp", "#define LETTER '" + letter + "'\n") + "\"\n", {}) ==
              letter);
    }
}

TEST_CASE("a cooperative kernel may stand in a file that the source includes", "[nvrtc]") {
    detail::TemporaryFolder const folder;
    std::string const file = folder.write("k.hpp", R"(#include <suri/cooperative.hpp>
struct A {
    static constexpr bool cooperative = true;
    SURI_FN void operator()(auto const& acc) const { acc.grid.sync(); }
};)");
    CHECK(codeOf(compile<>(Program{target("sm_90"), "#include \"" + file + "\""}, "A")).facts.cooperative);
}

TEST_CASE("code is cached only if all that it depends on is in the program") {
    auto const cached = [](char const* source, ProgramOptions const& options = {}) {
        return detail::mayBeCached(detail::makeProgramText(source, options));
    };
    for (char const* source : {"#include <cstdint>\nfloat x = 1.0 / 2;", "#include <suri/suri.hpp>",
                               "#include \"suri/random.hpp\"", "#include <stdio.h>", "// #include \"mine.hpp\""})
        CHECK(cached(source));
    for (char const* source : {"# include \"mine\"", "#include <mine.hpp>", "#include </a/mine>", "#include MINE",
                               "#include <params>", "#include <suri/mine.hpp>", "#include_next <params>",
                               "%:include <params>", "#inc\\\nlude <params>", "#if __has_include(<params>)\n#endif"})
        CHECK_FALSE(cached(source));
    CHECK(cached("", {.flags = {"-march=znver3"}}));
    CHECK_FALSE(cached("", {.flags = {"-march=native"}}));
    for (char const* flag : {"-Imine", "-Wp,-Imine", "--sysroot=mine", "mine.o"})
        CHECK_FALSE(cached("", {.flags = {flag}}));
    CHECK_FALSE(cached("", {.defines = {{"FOUND", "__has_include(<params>)"}}}));
}

/// `header` stands in a folder that `variable` names, and the source includes `included`.
void checkChangedHeader(auto const& place, char const* variable, char const* header, std::string const& included) {
    CAPTURE(variable, header);
    detail::TemporaryFolder const folder;
    Setting const setting{variable, folder.path().c_str()};
    std::string const source =
        "#include <" + included + ">\nstruct A { char c; SURI_FN void operator()(auto&) const {} };";
    for (std::string const letter : {"a", "b"}) {
        folder.write(header, "#define LETTER '" + letter + "'\n" +
                                 (header == included ? "" : "#include_next <" + std::string{header} + ">\n"));
        CHECK(codeOf(compile<>(Program{place, source}, "A{LETTER}")).object == letter);
    }
}

TEST_CASE("a change to a header that the environment leads to gives new code", "[system]") {
    checkChangedHeader(testDevice(), "CPATH", "params", "params");
    checkChangedHeader(testDevice(), "CPLUS_INCLUDE_PATH", "valarray", "valarray");
    checkChangedHeader(testDevice(), "CPATH", "features.h", "cmath");
}

TEST_CASE("hipRTC sees a change to a header that the environment leads to", "[hiprtc]") {
    checkChangedHeader(target("gfx90a"), "CPATH", "params", "params");
    checkChangedHeader(target("gfx90a"), "CPATH", "valarray", "valarray");
}

TEST_CASE("a CPATH that changes no header keeps the cache", "[system]") {
    detail::TemporaryFolder const folder;
    Setting const setting{"CPATH", folder.path().c_str()};
    detail::ProgramText const text = detail::makeProgramText("#include <cmath>", {});
    std::string const name = "A";
    std::vector<detail::ArgumentType> const arguments;
    detail::KernelRequest const request{text, name, arguments, 1};
    detail::CompileJob const job{request, "the CPU", detail::systemCompilerFlags()};
    std::string const first = detail::digestOfIncludes(detail::systemCompiler(), job);
    CHECK(job.cacheable);
    CHECK(detail::digestOfIncludes(detail::systemCompiler(), job) == first);
}

TEST_CASE("hipRTC compiles for gfx90a and gfx1030", "[hiprtc]") {
    checkNamedKernel("gfx1030", EM_AMDGPU);
    checkCooperativeKernel("gfx90a");
    checkOnlyRank("gfx90a");
    checkEverything("gfx90a");
    checkMistakes(target("gfx90a"));
}

TEST_CASE("hipRTC 6 compiles for gfx942 and gfx1100", "[hiprtc6]") {
    checkNamedKernel("gfx1100", EM_AMDGPU);
    checkCooperativeKernel("gfx942");
    checkEverything("gfx942");
}

TEST_CASE("a target that hipRTC does not know never reaches it", "[hiprtc][hiprtc6]") {
    Target unknown = target("gfx90a");
    unknown.name = "gfx9999";
    Error const error = errorOf([&] { compile<Pair>(Program{unknown, pairSource}, "TakesPair"); });
    CHECK(error.kind() == ErrorKind::compile);
    CHECK(mentions(error, "does not know the target gfx9999"));
    Program const flagged{target("gfx90a"), pairSource, {.flags = {"--offload-arch=gfx9999"}}};
    CHECK(mentions(errorOf([&] { compile<Pair>(flagged, "TakesPair"); }), "names a target"));
}

TEST_CASE("the system compiler's errors name the user's line and the kernel", "[system]") {
    checkMistakes(testDevice());
}

TEST_CASE("a kernel's fast maths leaves the host's arithmetic as it was", "[system]") {
    Program const program{Device<Cpu>{}, "SURI_KERNEL void idle(void) {}", {.flags = {"-ffast-math"}}};
    auto const kernel = compile<>(program, "idle");
    double const volatile least = std::numeric_limits<double>::min();
    CHECK(std::bit_cast<std::uint64_t>(least / 2) == std::uint64_t{1} << 51);
}

TEST_CASE("a system compiler that is missing or writes nothing is named", "[system]") {
    auto const attempt = [] { compile<Pair>(Program{testDevice(), pairSource}, "TakesPair"); };
    for (auto const& [compiler, words] : {std::pair{"g++; true", "SURI_CXX is \"g++; true\", and there is no such"},
                                          {"false", "ended with status 1"},
                                          {"true", "wrote no code"}}) {
        Setting const setting{"SURI_CXX", compiler};
        Error const error = errorOf(attempt);
        CHECK(error.kind() == ErrorKind::compile);
        CHECK(mentions(error, words));
    }
}

} // namespace suri::test::compiler_test
