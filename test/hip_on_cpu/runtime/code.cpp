// The kernels that each HIP file registers, from the files that compile.py left beside its object.

#include "runtime/code.hpp"

#include "fail.hpp"
#include "runtime/runtime.hpp"

#include <dlfcn.h>

#include <fstream>
#include <map>
#include <mutex>
#include <sstream>

namespace hip_on_cpu {
namespace {

using Kernels = std::map<std::string, Kernel>;

struct FatBinary {
    std::uint32_t magic;
    std::uint32_t version;
    char const* objectPath;
};

struct Module {
    std::string objectPath;
    Kernels kernels[deviceCount];
};

struct Registry {
    std::mutex mutex;
    std::map<void const*, std::pair<Module*, std::string>> functions;
};

auto& registry = *new Registry;

Kernels load(std::string const& stem) {
    void* const library = dlopen((stem + ".so").c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr)
        fail(std::string{"cannot load device code; an undefined symbol is an intrinsic that is missing here: "} +
             dlerror());
    Kernels kernels;
    std::ifstream list{stem + ".kernels"};
    for (std::string line; std::getline(list, line);) {
        std::istringstream words{line};
        Kernel kernel;
        int spills = 0;
        words >> kernel.name >> kernel.registers >> spills >> spills >> kernel.ldsBytes >> kernel.privateBytes >>
            kernel.maxThreads >> kernel.usesHostcall;
        for (Kernel::Argument argument{}; words >> argument.offset >> argument.bytes;)
            kernel.arguments.push_back(argument);
        kernel.code = static_cast<KernelCode const*>(dlsym(library, kernel.name.c_str()));
        kernels[kernel.name] = kernel;
    }
    return kernels;
}

} // namespace

Kernel const& kernelOf(void const* function, int device) {
    std::lock_guard const lock{registry.mutex};
    require(registry.functions.contains(function), hipErrorInvalidDeviceFunction);
    auto const& [module, name] = registry.functions[function];
    Kernels& kernels = module->kernels[device];
    if (kernels.empty())
        kernels = load(module->objectPath + "." + gpus[device].architecture);
    if (!kernels.contains(name))
        fail("the device's pass did not compile " + name);
    return kernels[name];
}

// NOLINTBEGIN(readability-identifier-naming): Clang calls these.
#pragma GCC visibility push(default)
extern "C" {

void* __hipRegisterFatBinary(void const* binary) {
    return new Module{static_cast<FatBinary const*>(binary)->objectPath, {}};
}

/// The remaining arguments are unused in HIP too.
void __hipRegisterFunction(void* module, void const* function, char const* name, ...) {
    std::lock_guard const lock{registry.mutex};
    registry.functions.try_emplace(function, static_cast<Module*>(module), name);
}

/// No call here takes a variable's symbol.
void __hipRegisterVar(...) {}

/// A module stays, since its kernels may still be running.
void __hipUnregisterFatBinary(void* module) {
    std::lock_guard const lock{registry.mutex};
    std::erase_if(registry.functions, [module](auto const& entry) { return entry.second.first == module; });
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

} // namespace hip_on_cpu
