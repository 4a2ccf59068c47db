// Builds a whole program with an OpenCL driver, as bytes for the cache: a line for each kernel, with its name and a
// number for each parameter; an empty line; and the driver's binary.
#pragma once

#include <suri/rtc/compiler/job.hpp>
#include <suri/rtc/opencl/dialect.hpp>
#include <suri/rtc/opencl/signature.hpp>

namespace suri::detail {

class OpenClBuild {
public:
    /// The device must have its context.
    OpenClBuild(OpenClDevice const& device, KernelRequest const& request)
        : device_{device}, job_{request, device.text(CL_DEVICE_NAME), ownFlags(device)} {
        ProgramText const& program = request.program;
        job_.text = join({dialectInOpenCl, portableMathFor(program), defineLines(program.options, true),
                          defineLines(program.options, false), startOfFile(program.options.name),
                          withSpareParameters(program.source), "\n"});
        // OpenCL has no headers, so any name is a file of the user's.
        job_.cacheable = job_.cacheable && !namesOtherFiles(program.source, [](std::string_view) { return false; });
        compiler_ = join({"OpenCL ", device.platformText(CL_PLATFORM_VERSION), "\n", device.text(CL_DEVICE_VERSION),
                          "\n", device.text(CL_DRIVER_VERSION)});
        bytes_ = job_.cached(compiler_, [this] { return build(device_, job_); });
    }

    /// The program's layout of the struct that the request's kernel takes at `position`, as far as it can be asked.
    std::vector<LayoutPart> layoutAt(std::size_t position) const {
        KernelRequest const& request = job_.request;
        std::vector<LayoutPart> const& host = request.arguments[position].layout;
        if (host.size() < 2)
            return {};
        std::string const question =
            join({compiler_, "\n", request.name, " ", static_cast<Index>(position), " ", bytesOf(host)});
        std::string const bytes = job_.cached(question, [this, position] {
            std::string const flags = flagsOf(job_);
            return bytesOf(OpenClSignatures::layoutOf(OpenClProgram::fromSource(device_, job_.text, flags), job_, flags,
                                                      static_cast<cl_uint>(position)));
        });
        std::vector<LayoutPart> parts(bytes.size() / sizeof(LayoutPart));
        bytes.copy(reinterpret_cast<char*>(parts.data()), parts.size() * sizeof(LayoutPart));
        return parts;
    }

    std::string binary() const { return bytes_.substr(bytes_.find("\n\n") + 2); }

    /// Nothing if the program has no such kernel.
    std::optional<std::vector<DialectType>> parametersOf(std::string const& kernel) const {
        std::string_view const lines = std::string_view{bytes_}.substr(0, bytes_.find("\n\n") + 1);
        std::string const start = "\n" + kernel + " ";
        std::size_t const found = lines.find(start);
        if (found == std::string_view::npos)
            return std::nullopt;
        std::vector<DialectType> parameters;
        for (auto at = found + start.size(); lines[at] != '\n'; at = lines.find(' ', at) + 1)
            parameters.push_back(decode(parseCount(lines.substr(at, lines.find(' ', at) - at))));
        return parameters;
    }

private:
    /// Unasked, OpenCL lets a float's division be 2.5 ulp off and its root 3, where the other APIs round correctly.
    /// A device that cannot do so refuses the flag.
    static std::vector<std::string> ownFlags(OpenClDevice const& device) {
        std::vector<std::string> flags{"-cl-kernel-arg-info"};
        if ((device.value<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0)
            flags.emplace_back("-cl-fp32-correctly-rounded-divide-sqrt");
        return flags;
    }

    static Index encode(DialectType const& type) {
        return Index{type.bytes} << 4 | static_cast<int>(type.kind) << 2 | (type.isPointer ? 2 : 0) |
               (type.pointsToConst ? 1 : 0);
    }

    static DialectType decode(Index number) {
        return {static_cast<DialectType::Kind>(number >> 2 & 3), static_cast<int>(number >> 4), (number & 2) != 0,
                (number & 1) != 0};
    }

    static std::string bytesOf(std::vector<LayoutPart> const& parts) {
        static_assert(std::has_unique_object_representations_v<LayoutPart>);
        return {reinterpret_cast<char const*>(parts.data()), parts.size() * sizeof(LayoutPart)};
    }

    static std::string flagsOf(CompileJob const& job) {
        std::string flags;
        for (std::string const& flag : job.flags)
            flags += flag + ' ';
        return flags;
    }

    static std::string build(OpenClDevice const& device, CompileJob const& job) {
        std::string const flags = flagsOf(job);
        auto const program = OpenClProgram::fromSource(device, job.text, flags);
        if (program.status == CL_INVALID_BUILD_OPTIONS)
            job.fail(join({"the driver does not take the flags ", flags, "\n", program.log()}));
        if (Problem const problem = openClProblem(program.status))
            job.fail(program.log().empty() ? problem->what() : withUsersLines(program.log(), job.text));
        std::string bytes;
        for (auto const& [name, parameters] : OpenClSignatures{program, job.text, flags}.kernels) {
            bytes += "\n" + name + " ";
            for (DialectType const& type : parameters)
                bytes += join({encode(type), " "});
        }
        std::string const binary = program.binary();
        if (binary.empty())
            job.fail("the driver gives no binary of it.");
        return bytes + "\n\n" + binary;
    }

    OpenClDevice const& device_;
    CompileJob job_;
    std::string compiler_;
    std::string bytes_;
};

} // namespace suri::detail
