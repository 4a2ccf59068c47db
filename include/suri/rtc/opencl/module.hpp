// Puts OpenCL's compiler behind `suri::compile`.
#pragma once

#include <suri/api/opencl/opencl.hpp>
#include <suri/rtc/backend.hpp>
#include <suri/rtc/dialect/unit.hpp>
#include <suri/rtc/opencl/build.hpp>

namespace suri::detail {

template <>
class ModuleOf<OpenCl> final : public Module {
public:
    /// The device must be current.
    static KernelCode compile(Isa, std::string const&, KernelRequest const& request) {
        if (!isDialect(request.program.source))
            refuse(ErrorKind::compile, {"cannot compile ", request.name, " of ", request.program.label,
                                        ": OpenCL runs only the portable dialect, and the source has no SURI_KERNEL."});
        requireDialectKernel(request);
        OpenClBuild const built{*currentOpenClDevice, request};
        auto const parameters = built.parametersOf(request.name);
        if (!parameters)
            refuseInDialect(request, "the program has no kernel of that name.");
        requireDialectArguments(request, *parameters);

        KernelCode code;
        code.image = built.binary();
        code.symbol = request.name;
        code.facts.threadPerItem = true;
        code.argumentTypes = request.arguments;
        for (ArgumentType const& argument : request.arguments)
            code.arguments.push_back(argument.size);
        for (std::size_t i = 0; i < request.arguments.size(); ++i)
            code.layouts.push_back(built.layoutAt(i));
        return code;
    }

    Problem load(KernelCode const& code, std::string_view name, DeviceState& device,
                 KernelFunction& function) override {
        auto const program = OpenClProgram::fromBinary(*currentOpenClDevice, code.image);
        if (Problem problem = openClProblem(program.status))
            return problem;
        OpenClOwner<cl_kernel> kernel = program.kernel(code.symbol);
        if (!kernel)
            return Error{ErrorKind::compile, "the driver does not find it in its own binary."};
        // The `spareParameter`, if the kernel was given one.
        if (cl_int const zero = 0; code.argumentTypes.empty())
            openCl().clSetKernelArg(kernel.get(), 0, sizeof zero, &zero);
        std::vector<OpenClArgument> arguments;
        arguments.reserve(code.argumentTypes.size());
        for (ArgumentType const& argument : code.argumentTypes)
            arguments.push_back({static_cast<std::size_t>(argument.size.bytes), argument.inDialect.address});
        kernel_ = new OpenClKernel{std::move(kernel), std::move(arguments)};
        return device.api.load(kernel_, name, device.properties, function.handle, function.attributes);
    }

    /// Work that has been queued keeps the driver's kernel alive.
    void unload() override { delete std::exchange(kernel_, nullptr); }

private:
    OpenClKernel const* kernel_ = nullptr; ///< Not freed by the destructor, which may run once the driver has gone.
};

} // namespace suri::detail
