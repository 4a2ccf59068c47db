// Every kernel that the process can launch, whether it has yet or not.
#pragma once

#include <suri/runtime/process.hpp>

#include <cerrno>
#include <dlfcn.h>

namespace suri::detail {

struct KernelLabel {
    std::string_view module; ///< The executable, the shared library or the run-time program.
    std::string_view name;
    std::string_view parameters;
};

/// A row of the kernel table. A figure that the back end cannot know is negative.
struct KernelFacts {
    KernelLabel label;
    Index registers = -1;
    Index staticSharedBytes = -1;
    Index localBytes = -1;
    Index constantBytes = -1;
    Index maxThreadsPerBlock = -1;
    Index blocksPerMultiprocessor[3] = {-1, -1, -1}; ///< At `tableBlockSizes`.
};

/// The file name of the executable or shared library that calls this.
[[gnu::visibility("hidden")]] inline std::string_view thisModule() {
    static char const* const path = [] {
        Dl_info info{};
        bool const found = dladdr(reinterpret_cast<void const*>(&thisModule), &info) != 0;
        return found && info.dli_fname != nullptr ? info.dli_fname : program_invocation_short_name;
    }();
    std::string_view const whole = path;
    return whole.substr(whole.rfind('/') + 1);
}

/// Keeps one kernel in the catalogue for its own lifetime. `describe` is called up to the end of that.
class Listing {
public:
    /// Gives false if the kernel is not for `device`, which is a DeviceState of the listing's API. Throws nothing.
    using Describe = bool (*)(void* kernel, void* device, KernelFacts& facts);

    Listing(char const* api, Describe describe, void* kernel) : api_{api}, describe_{describe}, kernel_{kernel} {
        Lock const lock{process.mutex};
        next_ = process.listings;
        if (next_ != nullptr)
            next_->link_ = &next_;
        process.listings = this;
    }

    Listing(Listing const&) = delete;
    Listing& operator=(Listing const&) = delete;

    ~Listing() {
        Lock const lock{process.mutex};
        if (process.beforeUnlisting != nullptr)
            process.beforeUnlisting(*this);
        *link_ = next_;
        if (next_ != nullptr)
            next_->link_ = link_;
    }

    void visit(std::string_view api, void* device, Callback<void, KernelFacts const&> visitor) const {
        if (KernelFacts facts; api == api_ && describe_(kernel_, device, facts))
            visitor(facts);
    }

    /// The caller holds `process.mutex`.
    static void visitAll(std::string_view api, void* device, Callback<void, KernelFacts const&> visitor) {
        for (Listing const* listing = process.listings; listing != nullptr; listing = listing->next_)
            listing->visit(api, device, visitor);
    }

private:
    char const* api_;
    Describe describe_;
    void* kernel_;
    Listing* next_ = nullptr;
    Listing** link_ = &process.listings; ///< What points to this one.
};

} // namespace suri::detail
