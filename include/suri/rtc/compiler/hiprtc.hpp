// AMD's run-time compiler.
#pragma once

#include <suri/rtc/compiler/described_code.hpp>
#include <suri/rtc/compiler/vendor_compiler.hpp>
#include <suri/support/mutex.hpp>

namespace suri::detail {

class Hiprtc {
public:
    /// Throws `ErrorKind::compile` if hipRTC is not installed.
    static Hiprtc const& get() {
        static auto const* const hiprtc = new Hiprtc;
        return *hiprtc;
    }

    /// `architecture` is "gfx90a".
    KernelCode build(std::string const& architecture, KernelRequest const& request) const {
        if (!knows(architecture))
            refuse(ErrorKind::compile,
                   {"the hipRTC of \"", compiler_.library.path().string(), "\" does not know the target ", architecture,
                    ". Set SURI_HIPRTC to the file of one that does."});
        // hipRTC 5.2 reads the target from this flag only.
        CompileJob job{request, architecture, {"--gpu-architecture=" + architecture, "-std=c++20", "-O3"}};
        // It is a Clang, and has no way to only preprocess.
        job.cacheable = job.cacheable && !environmentShadowsHeader();
        for (std::string const& flag : request.program.options.flags)
            if (holds(flag, "-architecture") || holds(flag, "-arch=") || holds(flag, "-mcpu"))
                job.fail("the flag " + flag + " names a target, which is the program's to give.");
        return describedCode(job.cached(identity_, [this, &job] {
            std::lock_guard const lock{mutex_};
            return compiler_.compile(job, "Code", nullptr);
        }));
    }

    /// hipRTC crashes on any other.
    bool knows(std::string const& architecture) const {
        return std::ranges::find(targets_, architecture) != targets_.end();
    }

private:
    /// Before version 5.3 it is part of the runtime's library.
    static Library open() {
        std::vector<std::string> const names{"libhiprtc.so", "libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5",
                                             "libamdhip64.so.5"};
        return {"hipRTC", libraryCandidates("SURI_HIPRTC", names, toolkitRoots({"ROCM_PATH", "HIP_PATH"}, "/opt/rocm")),
                "Install it, or set SURI_HIPRTC to its file."};
    }

    /// The code object manager is the compiler behind hipRTC, and is installed beside it.
    Library openManager() const {
        std::vector<std::string> candidates;
        for (std::string const& folder : {compiler_.library.path().parent_path().string() + "/", std::string{}})
            for (char const* name : {"libamd_comgr.so", "libamd_comgr.so.3", "libamd_comgr.so.2"})
                candidates.push_back(folder + name);
        return {"AMD's code object manager", candidates, "hipRTC needs it."};
    }

    Hiprtc() {
        Library const manager = openManager();
        int (*count)(std::size_t*) = nullptr;
        int (*nameOf)(std::size_t, char const**) = nullptr;
        manager.find("amd_comgr_get_isa_count", count);
        manager.find("amd_comgr_get_isa_name", nameOf);
        std::size_t size = 0;
        count(&size);
        for (std::size_t i = 0; i < size; ++i)
            if (char const* name = nullptr; nameOf(i, &name) == 0) // "amdgcn-amd-amdhsa--gfx90a"
                targets_.emplace_back(std::string_view{name}.substr(std::string_view{name}.find("--") + 2));
        identity_ = compiler_.identity + " " + fileIdentity(manager.path());
    }

    VendorCompiler const compiler_{open(), "hiprtc"};
    std::vector<std::string> targets_;
    std::string identity_;
    mutable LongMutex mutex_; ///< Not every version takes two threads at once.
};

} // namespace suri::detail
