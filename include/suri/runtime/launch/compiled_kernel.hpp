// The kernels that were compiled with the program. Each registers before `main` starts, or as its library opens.
#pragma once

#include <suri/kernel/kernel_traits.hpp>
#include <suri/kernel/signature.hpp>
#include <suri/runtime/device/device.hpp>
#include <suri/runtime/launch/first_call.hpp>

namespace suri::detail {

class LoadedKernel;

/// One kernel for one API. It is initialised as a constant and never destroyed, so that global objects can launch too.
struct CompiledKernel {
    char const* api;
    void const* (*address)();
    std::string_view (*name)();
    std::string_view (*parameterList)();
    KernelTraits traits;
    KernelUsage const* usage;
    FirstCall* firstCall;
    LoadedKernel* loaded = nullptr; ///< The first of a list, with one for each device that it has met. It is atomic.
};

/// Keeps a kernel in the registry for its own lifetime.
class Registration {
public:
    explicit Registration(CompiledKernel& compiled);
    Registration(Registration const&) = delete;
    Registration& operator=(Registration const&) = delete;
    ~Registration();

    CompiledKernel& kernel;
    std::string_view const module; ///< The file name of the executable or shared library that has the kernel.
};

/// Loads the one of `kernels` that is for the device's API, unless it has been before. Throws if there is none.
LoadedKernel& loadKernel(DeviceState& device, std::initializer_list<CompiledKernel*> kernels);

/// For a launch from a file whose compiler did not build `kernel` for the device.
[[noreturn]] void refuseWithoutCode(std::string_view kernel, DeviceState const& device);

template <class... Params>
struct ParameterList;

template <class TApi, class Kernel, int rank, class... Params>
struct Compiled {
    using Entry = EntryPoint<TApi, Kernel, ConfigOf<TApi, Kernel, rank, Params...>, Params...>;

    static constexpr bool hiddenFromHost = requires { requires Entry::hiddenFromHost; };

    static constexpr KernelTraits traits() {
        KernelTraits result = detail::kernelTraitsOf<Kernel, rank, Params...>();
        result.partlySeen = hiddenFromHost;
        return result;
    }

    static inline CompiledKernel kernel{TApi::name,
                                        Entry::address,
                                        nameOf<Kernel>,
                                        typeName<ParameterList<Params...>>,
                                        traits(),
                                        &usageOf<typename Entry::Thread>,
                                        firstCallOf<Kernel, Params...>};
    static inline Registration const registration{kernel};

    /// Only `over` needs the kernel's usage, which takes nvcc some time.
    template <bool withUsage>
    SURI_DETAIL_INLINE static CompiledKernel* get() {
        if constexpr (withUsage && hiddenFromHost)
            static_cast<void>(&Entry::showToHost);
        static_cast<void>(&registration);
        return &kernel;
    }
};

} // namespace suri::detail
