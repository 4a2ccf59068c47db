#pragma once

#include <suri/plan/target.hpp>
#include <suri/rtc/kernel_state.hpp>
#include <suri/rtc/modules.hpp>
#include <suri/runtime/device/dispatch.hpp>
#include <suri/support/mutex.hpp>

namespace suri {
namespace detail {

inline Backend backendAmong(ApiList<>, DeviceState& device) {
    refuse(ErrorKind::invalidArgument,
           {"cannot make a program for ", device.properties.name, ": this file must include <suri/",
            device.api.has.runsOnHost ? "suri" : device.api.name, ".hpp>."});
}

template <class First, class... Rest>
Backend backendAmong(ApiList<First, Rest...>, DeviceState& device) {
    return detail::isOf<First>(device) ? detail::backendOn<First>(device)
                                       : detail::backendAmong(ApiList<Rest...>{}, device);
}

/// The APIs for which a file can make a `Program<TApi>`. See api/file_apis.hpp.
template <class TApi, class Later>
using ProgramApis = Conditional<isSame<TApi, Any>, IncludedApis<Later, Cuda, Hip, Cpu, OpenCl>, ApiList<TApi>>;

class ProgramState {
public:
    ProgramState(Backend backend, std::string_view source, ProgramOptions options)
        : backend_{std::move(backend)},
          text_{std::make_shared<ProgramText>(makeProgramText(source, std::move(options)))} {}

    /// Threads may compile at the same time. Of two that ask for one kernel, both get the first to be ready.
    Ref<KernelState> kernel(std::string_view name, std::vector<ArgumentType> arguments) {
        RefCounted::retirePostponed();
        Recipe recipe{text_, name, std::move(arguments)};
        {
            std::lock_guard const lock{mutex_};
            if (auto known = find(recipe))
                return known;
        }
        Ref const made{new KernelState{backend_, std::move(recipe)}};
        std::lock_guard const lock{mutex_};
        auto known = find(made->recipe);
        return known ? known : kernels_.emplace_back(made);
    }

private:
    Ref<KernelState> find(Recipe const& recipe) const {
        for (auto const& known : kernels_)
            if (known->recipe.givesSameKernelAs(recipe))
                return known;
        return {};
    }

    Backend const backend_;
    std::shared_ptr<ProgramText const> const text_;
    Mutex mutex_;
    std::vector<Ref<KernelState>> kernels_;
};

/// The counts of `withShared`.
struct SharedCounts {
    Index counts[maxSharedArrays] = {};
    bool given = false;
};

inline void requireCounts(Recipe const& recipe, KernelCode const& code, int given) {
    if (int const arrays = code.facts.shared.count; arrays != given)
        refuse(ErrorKind::invalidArgument, {"withShared takes one count for each array of the kernel's dynamicShared: ",
                                            recipe.name, " has ", arrays, ", not ", given, "."});
}

struct KernelHandle {
    Ref<KernelState> kernel;
    SharedCounts shared;
};

} // namespace detail

/// Source text for one device, or with `Program<Target>` for a named target. `suri::compile` compiles its kernels.
/// It is thread-safe, and copies are handles to the same program.
template <class TApi>
class Program {
public:
    /// Throws `ErrorKind::invalidArgument` for a define that is not one line of a macro.
    template <class Later = void, class Apis = detail::ProgramApis<TApi, Later>>
    Program(Device<TApi> const& device, std::string_view source, ProgramOptions options = {})
        requires(!detail::isSame<TApi, Target>)
        : state_{std::make_shared<State>(detail::backendAmong(Apis{}, *detail::Access::stateOf(device)), source,
                                         std::move(options))} {}

    /// Needs no GPU. Its kernels are compiled and checked, and cannot be launched.
    Program(Target const& target, std::string_view source, ProgramOptions options = {})
        requires detail::isSame<TApi, Target>
        : state_{std::make_shared<State>(
              detail::Backend{detail::compileForGpu, nullptr, nullptr, target.traits.isa, target.name}, source,
              std::move(options))} {}

    // There is no move, so that no handle is ever empty.
    Program(Program const&) = default;
    Program& operator=(Program const&) = default;
    ~Program() = default;

private:
    friend detail::Access;
    using State = detail::ProgramState;

    std::shared_ptr<State> state_;
};

template <class TApi>
Program(Device<TApi>, std::string_view, ProgramOptions = {}) -> Program<TApi>;
Program(Target, std::string_view, ProgramOptions = {}) -> Program<Target>;

/// What `suri::compile` gives. It takes a function object's place in `queue.launch`, `plan` and `Task`. Copies are
/// handles to the same code, which lives until they, the program, and all work and graphs that use it have gone.
template <class TApi, class... Args>
class ProgramKernel {
public:
    /// The same kernel, with the element count of each array of its `dynamicShared`, which the host cannot call.
    /// Throws `ErrorKind::invalidArgument` unless there is one count for each.
    template <detail::Integer... Counts>
        requires(sizeof...(Counts) <= detail::maxSharedArrays)
    [[nodiscard]] ProgramKernel withShared(Counts... counts) const {
        detail::requireCounts(state_.kernel->recipe, state_.kernel->first(), sizeof...(Counts));
        ProgramKernel result = *this;
        result.state_.shared = detail::SharedCounts{{static_cast<Index>(counts)...}, true};
        return result;
    }

    /// The compiled code, as a file holds it: a cubin or PTX, an AMD code object, a shared library or OpenCL's binary.
    std::string_view code() const { return state_.kernel->first().image; }

    // There is no move, so that no handle is ever empty.
    ProgramKernel(ProgramKernel const&) = default;
    ProgramKernel& operator=(ProgramKernel const&) = default;
    ~ProgramKernel() = default;

private:
    friend detail::Access;
    ProgramKernel(detail::Access, detail::KernelHandle state) : state_{std::move(state)} {}

    detail::KernelHandle state_;
};

/// Compiles a kernel of `program` for arguments of these types, or finds it in the cache. `kernel` is its type,
/// "Scale<4>", or an object of that type, "Scale{2.0f}". Throws `ErrorKind::compile` with the compiler's log, and
/// `ErrorKind::invalidArgument` if a type has another size or other members in the program.
template <class... Args, class TApi>
ProgramKernel<TApi, std::remove_cvref_t<Args>...> compile(Program<TApi> const& program, std::string_view kernel) {
    static_assert((detail::TriviallyCopyable<std::remove_cvref_t<Args>> && ...),
                  "suri::compile takes the types of the kernel's parameters, which are trivially copyable: "
                  "write suri::View<T> for a buffer");
    auto state =
        detail::Access::stateOf(program)->kernel(kernel, {detail::argumentTypeOf<std::remove_cvref_t<Args>>()...});
    return detail::Access::make<ProgramKernel<TApi, std::remove_cvref_t<Args>...>>(
        detail::KernelHandle{std::move(state), {}});
}

} // namespace suri
