// NVIDIA's run-time compiler.
#pragma once

#include <suri/rtc/compiler/described_code.hpp>
#include <suri/rtc/compiler/vendor_compiler.hpp>

namespace suri::detail {

class Nvrtc {
public:
    /// Throws `ErrorKind::compile` if NVRTC is not installed.
    static Nvrtc const& get() {
        static auto const* const nvrtc = new Nvrtc;
        return *nvrtc;
    }

    /// `architecture` is "sm_90". One that this NVRTC lacks gets the PTX of an earlier one, for the driver to finish.
    KernelCode build(std::string const& architecture, KernelRequest const& request) const {
        std::string const nearest = nearestTo(architecture);
        CompileJob job{request, architecture, {"-arch=" + nearest, "-std=c++20", "-default-device"}};
        if (readsUsersFiles(request.program))
            addToolkitHeaders(job.flags);
        else if (hasMinimalMode_ && request.program.options.flags.empty())
            job.flags.emplace_back("-minimal"); // It leaves out textures, which saves a tenth of the time.
        KernelCode code = describedCode(output(job, "CUBIN"));
        if (nearest != architecture)
            code.image = output(job, "PTX");
        return code;
    }

private:
    static std::vector<std::string> roots() { return toolkitRoots({"CUDA_PATH", "CUDA_HOME"}, "/usr/local/cuda"); }

    static Library open() {
        return {"NVRTC", libraryCandidates("SURI_NVRTC", {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"}, roots()),
                "Install it, or set SURI_NVRTC to its file."};
    }

    Nvrtc() {
        int (*count)(int*) = nullptr;
        int (*list)(int*) = nullptr;
        compiler_.library.find("nvrtcGetNumSupportedArchs", count);
        compiler_.library.find("nvrtcGetSupportedArchs", list);
        int size = 0;
        count(&size);
        supported_.resize(static_cast<std::size_t>(size));
        list(supported_.data());

        int (*version)(int*, int*) = nullptr;
        compiler_.library.find("nvrtcVersion", version);
        std::pair number{0, 0};
        version(&number.first, &number.second);
        hasMinimalMode_ = number >= std::pair{12, 4};
        openBuiltins(number.first, number.second);
    }

    /// NVRTC asks the loader for this library by name alone, which fails off the loader's path unless it is open.
    void openBuiltins(int major, int minor) const {
        std::string const name = join({"libnvrtc-builtins.so.", major, ".", minor});
        dlopen((folder() / name).c_str(), RTLD_LAZY | RTLD_LOCAL);
    }

    std::filesystem::path folder() const {
        std::error_code ignored;
        return std::filesystem::canonical(compiler_.library.path(), ignored).parent_path();
    }

    std::string nearestTo(std::string const& architecture) const {
        Index const wanted = parseCount(std::string_view{architecture}.substr(3));
        auto const later = std::ranges::upper_bound(supported_, wanted);
        if (later == supported_.begin())
            refuse(ErrorKind::compile, {"\"", compiler_.library.path().string(), "\" cannot compile for ", architecture,
                                        ". Set SURI_NVRTC to the file of an earlier NVRTC."});
        return join({"sm_", *(later - 1)});
    }

    /// For a source that includes some of the toolkit's headers. Where they are missing, the log says so.
    void addToolkitHeaders(std::vector<std::string>& flags) const {
        std::error_code ignored;
        std::vector<std::string> places = roots();
        places.insert(places.begin(), folder().parent_path());
        places.emplace_back("/usr");
        for (std::string const& place : places)
            if (std::filesystem::exists(place + "/include/cuda_runtime.h", ignored)) {
                flags.push_back("-I" + place + "/include");
                flags.push_back("-I" + place + "/include/cccl");
                return;
            }
    }

    std::string output(CompileJob const& job, char const* product) const {
        return job.cached(join({compiler_.identity, " ", product}),
                          [this, &job, product] { return compiler_.compile(job, product, "SuriEntry::address()"); });
    }

    VendorCompiler const compiler_{open(), "nvrtc"};
    std::vector<int> supported_; ///< Rising: 75, 80.
    bool hasMinimalMode_ = false;
};

} // namespace suri::detail
