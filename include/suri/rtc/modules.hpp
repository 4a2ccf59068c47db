// Which compiler each API uses, and how it loads the code. They are templates, so that they need no API's header.
#pragma once

#include <suri/rtc/compiler/hiprtc.hpp>
#include <suri/rtc/compiler/nvrtc.hpp>
#include <suri/rtc/compiler/system_compiler.hpp>

#include <cfenv>

namespace suri::detail {

/// By the architecture, since HIP also runs on NVIDIA's GPUs.
inline KernelCode buildForGpu(std::string const& architecture, KernelRequest const& request) {
    return withDialectRules(request, architecture.starts_with("sm_") ? Nvrtc::get().build(architecture, request)
                                                                     : Hiprtc::get().build(architecture, request));
}

template <OneOf<Cuda, Hip> TApi>
class Module<TApi> {
public:
    static KernelCode build(DeviceProperties const& device, KernelRequest const& request) {
        return buildForGpu(device.architecture, request);
    }

    typename TApi::Status load(KernelCode const& code, std::string_view, DeviceProperties const&,
                               typename TApi::Function& function, KernelAttributes& attributes) {
        return TApi::loadModule(code.image.c_str(), code.symbol.c_str(), module_, function, attributes);
    }

    typename TApi::Status unload() {
        return module_ != nullptr ? TApi::unloadModule(module_) : typename TApi::Status{};
    }

private:
    void* module_ = nullptr;
};

template <OneOf<Cpu> TApi>
class Module<TApi> {
public:
    static KernelCode build(DeviceProperties const&, KernelRequest const& request) {
        return withDialectRules(request, buildForCpu(request));
    }

    typename TApi::Status load(KernelCode const& code, std::string_view name, DeviceProperties const& device,
                               typename TApi::Function& function, KernelAttributes& attributes) {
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
        TApi::connect(reinterpret_cast<void (*)(void (*)(), void (*)())>(dlsym(library_, "suriConnect")));
        auto const address = reinterpret_cast<void const* (*)()>(dlsym(library_, "suriAddress"));
        return TApi::load(address(), name, device, function, attributes);
    }

    typename TApi::Status unload() {
        tsanRelease(&unloadToken);
        if (library_ != nullptr)
            dlclose(library_);
        return {};
    }

private:
    /// A library may get the addresses of an earlier one, and ThreadSanitizer does not see the loader's lock.
    static inline char unloadToken = 0;

    void* library_ = nullptr;
};

} // namespace suri::detail
