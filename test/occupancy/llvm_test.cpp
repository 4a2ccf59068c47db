// The calculator against the occupancy that LLVM reports for kernels of known cost.
#include "support/catch.hpp"

#include <suri/plan/occupancy.hpp>
#include <suri/plan/target.hpp>

#include <unistd.h>

#include <cstdio>
#include <memory>
#include <random>
#include <vector>

namespace suri::test {
namespace {

using detail::join;

constexpr int simds = 4;

std::string outputOf(std::string const& command) {
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> const pipe{popen(join({command, " 2>&1"}).c_str(), "r"), pclose};
    std::string result;
    char chunk[4096];
    while (pipe && std::fgets(chunk, sizeof chunk, pipe.get()) != nullptr)
        result += chunk;
    return result;
}

struct Kernel {
    int threads;
    int vectorRegisters = 1;
    int scalarRegisters = 1; ///< LLVM adds a few of its own.
    Index sharedBytes = 0;
};

/// A kernel takes all registers up to the highest that it overwrites. Those past 256 are accumulation registers,
/// on gfx9.
std::string moduleOf(Target const& target, std::vector<Kernel> const& kernels) {
    std::string result;
    int number = 0;
    for (Kernel const& kernel : kernels) {
        int const accumulators = target.warpWidth == 64 ? suri::max(kernel.vectorRegisters - 256, 0) : 0;
        result += join({"define amdgpu_kernel void @k", number++, R"(() "amdgpu-flat-work-group-size"=")",
                        kernel.threads, ",", kernel.threads, R"(" "amdgpu-lds-size"=")", kernel.sharedBytes, "\" {\n",
                        R"(call void asm sideeffect "", "~{v)", kernel.vectorRegisters - accumulators - 1, "},~{s",
                        kernel.scalarRegisters - 1, accumulators > 0 ? join({"},~{a", accumulators - 1}) : "",
                        "}\"()\nret void\n}\n"});
    }
    // Generic targets need this version.
    return result + R"(!llvm.module.flags = !{!0} !0 = !{i32 1, !"amdhsa_code_object_version", i32 600})";
}

std::string assemblyOf(std::string const& llc, Target const& target, std::vector<Kernel> const& kernels) {
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> const source{std::tmpfile(), std::fclose};
    REQUIRE(source != nullptr);
    REQUIRE(std::fputs(moduleOf(target, kernels).c_str(), source.get()) >= 0);
    REQUIRE(std::fflush(source.get()) == 0);
    return outputOf(
        join({llc, " -O0 -o - -mtriple=amdgcn-amd-amdhsa -mcpu=", target.name, " /dev/fd/", fileno(source.get())}));
}

/// Moves `text` on to the next `label`, and gives the number behind it.
int nextFigure(std::string_view& text, std::string_view label) {
    auto const found = text.find(label);
    if (found == std::string_view::npos)
        FAIL("llc did not say '" << label << "' in: " << text.substr(0, 500));
    text.remove_prefix(found + label.size());
    return static_cast<int>(detail::parseCount(text.substr(0, text.find_first_of(" \n"))));
}

/// Both sides of every granule of registers, and of every step in the count of blocks that LDS allows.
std::vector<Kernel> edgesFor(Target const& target) {
    int const wave = target.warpWidth;
    std::vector<Kernel> result;
    for (int registers = 4; registers <= target.maxRegistersPerThread; registers += 4) {
        result.push_back({.threads = wave, .vectorRegisters = registers - 3});
        result.push_back({.threads = wave, .vectorRegisters = registers});
    }
    for (int registers = 72; registers <= 102; ++registers)
        result.push_back({.threads = wave, .scalarRegisters = registers});
    for (int threads = wave; threads <= 1024; threads += wave)
        result.push_back({.threads = threads});
    for (int blocks = 3; blocks <= 16; ++blocks)
        for (int const past : {0, 1})
            result.push_back(
                {.threads = simds * wave, .sharedBytes = target.sharedBytesPerMultiprocessor / blocks + past});
    return result;
}

Kernel someKernel(std::mt19937& random, Target const& target) {
    // Squaring favours small amounts, so that no one resource always binds.
    auto const some = [&random](Index most) {
        Index const root = 1 + static_cast<Index>(random() % most);
        return static_cast<int>(ceilDiv(root * root, most));
    };
    return {some(1024), some(target.maxRegistersPerThread), some(102), some(target.sharedBytesPerBlock)};
}

/// LLVM counts the waves of the fullest SIMD. Where registers bind, it counts places that may not make a whole block.
void checkAgainst(int llvmWaves, Occupancy const& found, Index wavesPerBlock) {
    if (found.binds(Resource::threads) || found.binds(Resource::sharedMemory) || found.binds(Resource::blocks))
        REQUIRE(ceilDiv(found.warpsPerMultiprocessor, simds) == llvmWaves);
    else
        REQUIRE(found.blocksPerMultiprocessor == llvmWaves * simds / wavesPerBlock);
}

void checkTarget(std::string const& llc, Target const& target) {
    std::mt19937 random{1};
    std::vector<Kernel> kernels = edgesFor(target);
    for (int i = 0; i < 100; ++i)
        kernels.push_back(someKernel(random, target));
    std::string const assembly = assemblyOf(llc, target, kernels);
    std::string_view rest = assembly;
    for (Kernel const& kernel : kernels) {
        KernelAttributes attributes;
        attributes.staticSharedBytes = nextFigure(rest, "; LDSByteSize: ");
        attributes.scalarRegisters = nextFigure(rest, "; NumSGPRsForWavesPerEU: ");
        attributes.registers = nextFigure(rest, "; NumVGPRsForWavesPerEU: ");
        CAPTURE(target.name, kernel.threads, attributes.registers, attributes.scalarRegisters, kernel.sharedBytes);
        REQUIRE(attributes.staticSharedBytes == kernel.sharedBytes);
        Occupancy const found = occupancy(target, attributes, kernel.threads);
        checkAgainst(nextFigure(rest, "; Occupancy: "), found, ceilDiv(kernel.threads, target.warpWidth));
        REQUIRE(detail::blocksSureToFit(target, attributes, kernel.threads, 0) <= found.blocksPerMultiprocessor);
    }
}

bool knows(std::string const& llc, Target const& target) {
    return outputOf(llc + " -mtriple=amdgcn -mcpu=help </dev/null").find(join({"  ", target.name, " "})) !=
           std::string::npos;
}

} // namespace

bool deviceIsPresent() {
    return outputOf("llc-19 --version").find("amdgcn") != std::string::npos;
}

TEST_CASE("occupancy equals LLVM 19's on every AMD target that it knows, and LLVM 22's on the others") {
    int checked = 0;
    for (Target const& target : targets()) {
        for (char const* const llc : {"llc-19", "llc-22"}) {
            if (target.traits.isa == detail::Isa::amd && knows(llc, target)) {
                checkTarget(llc, target);
                ++checked;
                break;
            }
        }
    }
    CHECK(checked >= 26); // Those of LLVM 19.
}

} // namespace suri::test
