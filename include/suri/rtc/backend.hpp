// What run-time compilation needs of an API: a compiler, and a way to load its code.
#pragma once

#include <suri/rtc/request.hpp>
#include <suri/runtime/launch/loaded_kernel.hpp>

#include <memory>

namespace suri::detail {

/// One piece of code on a device. Each function is called once, with the device current; `unload` also after a `load`
/// that failed.
class Module {
public:
    virtual ~Module() = default;

    /// The code and the name outlive the module.
    virtual Problem load(KernelCode const& code, std::string_view name, DeviceState& device,
                         KernelFunction& function) = 0;
    virtual void unload() = 0;
};

struct Backend {
    /// The device, if there is one, must be current. Throws `ErrorKind::compile`.
    KernelCode build(KernelRequest const& request) const { return compile(isa, architecture, request); }

    KernelCode (*compile)(Isa isa, std::string const& architecture, KernelRequest const& request);
    std::unique_ptr<Module> (*makeModule)();
    DeviceState* device; ///< Null for a named target, whose code is never loaded.
    Isa isa;
    std::string architecture;
};

/// A Module, with a static `compile` for its Backend.
template <class TApi>
class ModuleOf;

template <class TApi>
Backend backendOn(DeviceState& device) {
    auto const makeModule = []() -> std::unique_ptr<Module> { return std::make_unique<ModuleOf<TApi>>(); };
    return {ModuleOf<TApi>::compile, makeModule, &device, device.properties.traits.isa, device.properties.architecture};
}

} // namespace suri::detail
