#pragma once

#include <suri/profile/report.hpp>
#include <suri/runtime/launch/compiled_kernel.hpp>
#include <suri/runtime/launch/loaded_kernel.hpp>

namespace suri::detail {

/// It takes the loader's lock, which must not happen under the registry's.
[[gnu::cold]] inline std::string_view moduleNameOf(CompiledKernel const& kernel) {
    std::string_view const path = moduleOf(&kernel);
    return path.substr(path.rfind('/') + 1);
}

[[gnu::cold]] inline KernelLabel labelOf(CompiledKernel const& kernel, std::string_view module) {
    std::string_view const list = kernel.parameterList();
    auto const first = list.find('<') + 1;
    return {module, kernel.name(), list.substr(first, list.find_last_not_of(' ', list.size() - 2) + 1 - first),
            &kernel};
}

[[gnu::cold]] SURI_DETAIL_RUNTIME void FirstCall::set(char const* file, int line) {
    std::string_view const path = file;
    char* const text = strdup(join({path.substr(path.rfind('/') + 1), ":", line}).c_str());
    if (char const* none = nullptr; !std::atomic_ref{place}.compare_exchange_strong(none, text))
        std::free(text);
}

inline LoadedKernel* findLoaded(CompiledKernel& kernel, DeviceState const& device) {
    LoadedKernel* loaded = std::atomic_ref{kernel.loaded};
    while (loaded != nullptr && &loaded->device != &device)
        loaded = loaded->next;
    return loaded;
}

/// Two threads may both load a kernel; either record will do. They are never freed.
[[gnu::cold]] inline LoadedKernel& load(CompiledKernel& kernel, DeviceState& device, KernelLabel const& label) {
    DeviceScope const scope{device};
    KernelFunction function;
    if (Problem const problem =
            device.api.load(kernel.address(), label.name, device.properties, function.handle, function.attributes))
        failToLaunch(label, device, *problem);
    KernelTraits traits = kernel.traits;
    traits.usage = *kernel.usage;
    auto* const loaded = new LoadedKernel{device, label, traits, function};
    std::atomic_ref const first{kernel.loaded};
    loaded->next = first;
    while (!first.compare_exchange_weak(loaded->next, loaded)) {
    }
    return *loaded;
}

SURI_DETAIL_RUNTIME void refuseWithoutCode(std::string_view kernel, DeviceState const& device) {
    refuse(ErrorKind::invalidArgument,
           {"cannot launch ", kernel, " on ", device.properties.name, ": the file that launches it has no code for ",
            device.api.name, ". ", device.api.howToCompile});
}

[[gnu::cold]] inline LoadedKernel& loadForApi(DeviceState& device, std::initializer_list<CompiledKernel*> kernels) {
    for (CompiledKernel* const kernel : kernels)
        if (device.api.isOf(kernel->api))
            return load(*kernel, device, labelOf(*kernel, moduleNameOf(*kernel)));
    refuseWithoutCode((*kernels.begin())->name(), device);
}

SURI_DETAIL_RUNTIME LoadedKernel& loadKernel(DeviceState& device, std::initializer_list<CompiledKernel*> kernels) {
    for (CompiledKernel* const kernel : kernels)
        if (LoadedKernel* const loaded = findLoaded(*kernel, device)) [[likely]]
            return *loaded;
    return loadForApi(device, kernels);
}

[[gnu::cold]] inline void describeCompiled(void* registration, DeviceState& device, std::list<KernelRow>& rows) {
    auto const& [kernel, module] = *static_cast<Registration*>(registration);
    if (!device.api.isOf(kernel.api))
        return;
    KernelLabel const label = labelOf(kernel, module);
    LoadedKernel* loaded = findLoaded(kernel, device);
    try {
        if (loaded == nullptr && !device.unloaded())
            loaded = &load(kernel, device, label);
    } catch (Error const&) {
        loaded = nullptr; // It was not built for this architecture.
    }
    rows.push_back(rowOf(label, device, loaded));
}

SURI_DETAIL_RUNTIME Registration::Registration(CompiledKernel& compiled)
    : kernel{compiled}, module{moduleNameOf(compiled)} {
    KernelRegistry::get().add({describeCompiled, this});
}

SURI_DETAIL_RUNTIME Registration::~Registration() {
    unregisterKernel({describeCompiled, this});
}

SURI_DETAIL_RUNTIME std::list<KernelRow> kernelRows(DeviceState& device) {
    DeviceScope const scope{device};
    return KernelRegistry::get().rowsFor(device);
}

} // namespace suri::detail
