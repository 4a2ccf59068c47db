// Which compiler each API uses, and how it loads the code. They are templates, so that they need no API's header.
#pragma once

#include <suri/api/api_table_of.hpp>
#include <suri/rtc/backend.hpp>
#include <suri/rtc/compiler/hiprtc.hpp>
#include <suri/rtc/compiler/nvrtc.hpp>
#include <suri/rtc/compiler/system_compiler.hpp>

#include <cfenv>

namespace suri::detail {

/// By the instruction set, not the API, since HIP also runs on NVIDIA's GPUs.
inline KernelCode compileForGpu(Isa isa, std::string const& architecture, KernelRequest const& request) {
    return withDialectRules(request, isa == Isa::nvidia ? Nvrtc::get().build(architecture, request)
                                                        : Hiprtc::get().build(architecture, request));
}

template <OneOf<Cuda, Hip> TApi>
class ModuleOf<TApi> final : public Module {
public:
    static constexpr auto compile = compileForGpu;

    Problem load(KernelCode const& code, std::string_view, DeviceState&, KernelFunction& function) override {
        Unwrapped<typename TApi::Function, FunctionHandle> native{function.handle};
        return ApiTableOf<TApi>::check(
            TApi::loadModule(code.image.c_str(), code.symbol.c_str(), module_, native, function.attributes));
    }

    void unload() override {
        if (module_ != nullptr)
            ApiTableOf<TApi>::check(TApi::unloadModule(module_));
    }

private:
    void* module_ = nullptr;
};

template <OneOf<Cpu> TApi>
class ModuleOf<TApi> final : public Module {
public:
    static KernelCode compile(Isa, std::string const&, KernelRequest const& request) {
        return withDialectRules(request, buildForCpu(request));
    }

    Problem load(KernelCode const& code, std::string_view name, DeviceState& device,
                 KernelFunction& function) override {
        TemporaryFolder const folder;
        std::string const path = folder.write("kernel.so", code.image);
        // A library that was linked with -ffast-math makes the thread that opens it flush denormals to zero.
        std::fenv_t arithmetic{};
        std::fegetenv(&arithmetic);
        library_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
        std::fesetenv(&arithmetic);
        if (library_ == nullptr)
            return Error{ErrorKind::compile,
                         join({"its code cannot be loaded: ", loaderError(),
                               ". It must define all that it calls, and TMPDIR must allow programs to run."})};
        tsanAcquire(&unloadToken);
        TApi::connect(reinterpret_cast<void (*)(void (*)())>(dlsym(library_, "suriConnect")));
        auto const address = reinterpret_cast<void const* (*)()>(dlsym(library_, "suriAddress"));
        return device.api.load(address(), name, device.properties, function.handle, function.attributes);
    }

    void unload() override {
        tsanRelease(&unloadToken);
        if (library_ != nullptr)
            dlclose(library_);
    }

private:
    /// A library may get the addresses of an earlier one, and ThreadSanitizer does not see the loader's lock.
    static inline char unloadToken = 0;

    void* library_ = nullptr;
};

} // namespace suri::detail
