// The parameters of an OpenCL kernel. The driver tells only the names of their types, and only after a build from
// source; what a struct or a typedef stands for is asked of its compiler, through a second kernel.
#pragma once

#include <suri/rtc/compiler/job.hpp>
#include <suri/rtc/device/dialect_type.hpp>
#include <suri/rtc/layout_check.hpp>
#include <suri/rtc/opencl/program.hpp>
#include <suri/rtc/opencl/text.hpp>

#include <algorithm>

namespace suri::detail {

class OpenClSignatures {
public:
    /// `program` was built from `source` with `flags`, -cl-kernel-arg-info among them.
    OpenClSignatures(OpenClProgram const& program, std::string const& source, std::string const& flags) {
        for (std::string const& name : program.kernelNames()) {
            OpenClOwner<cl_kernel> const kernel = program.kernel(name);
            auto& parameters = kernels.emplace_back(Kernel{name}).parameters;
            parameters.resize(countParameters(kernel.get()));
            for (cl_uint position = 0; position < parameters.size(); ++position)
                describe(kernel.get(), position, parameters[position]);
        }
        if (!questions_.empty())
            ask(program.device, source, flags);
    }

    struct Kernel {
        std::string name;
        std::vector<DialectType> parameters{};
    };

    std::vector<Kernel> kernels;

    /// The program's own layout of the members that `host` names, in the struct of a parameter. It is empty if one
    /// of those names stands in the source, but not in that struct.
    static std::vector<LayoutPart> layoutOf(OpenClProgram const& program, CompileJob const& job,
                                            std::string const& flags, cl_uint position) {
        std::vector<LayoutPart> const& host = job.request.arguments[position].layout;
        std::string type = openClText(openCl().clGetKernelArgInfo, program.kernel(job.request.name).get(), position,
                                      cl_uint{CL_KERNEL_ARG_TYPE_NAME});
        type.erase(type.find_last_not_of("* ") + 1);
        std::vector<std::string> const paths = pathsOf(host);
        std::vector<SourceToken> const tokens = SourceScanner::tokensOf(job.request.program.source);
        std::vector<LayoutPart> parts;
        int askedDepth = 0; // The members of a struct that was left out are left out too.
        std::string probe =
            join({job.text, "\n\n__kernel void suriProbe(__global int* suriOut) {\n", type, " suriIn;\n"});
        for (std::size_t i = 0; i < host.size(); ++i) {
            if (host[i].depth > askedDepth + 1)
                continue;
            bool const asked = i == 0 || (!paths[i].empty() && !namesPadding(host[i].name) &&
                                          std::ranges::count(tokens, host[i].name, &SourceToken::text) > 0);
            askedDepth = asked ? host[i].depth : host[i].depth - 1;
            if (!asked)
                continue;
            std::string const member = i == 0 ? "suriIn" : "suriIn." + paths[i];
            probe += join({"*suriOut++ = __builtin_classify_type(", member, "); *suriOut++ = sizeof(", member,
                           "); *suriOut++ = (char*)&", member, " - (char*)&suriIn;\n"});
            parts.push_back(host[i]);
        }
        std::vector<cl_int> answers(3 * parts.size());
        if (!run(OpenClProgram::fromSource(program.device, probe + "}\n", flags), answers))
            return {};
        for (std::size_t i = 0; i < parts.size(); ++i) {
            Kind const kind = kindOfClass(answers[3 * i]);
            LayoutPart& part = parts[i];
            bool const isArray = part.bytes > part.elementBytes;
            part.kind = kind == Kind::integer ? LayoutPart::Kind::integer
                        : kind == Kind::real  ? LayoutPart::Kind::real
                                              : LayoutPart::Kind::opaque;
            part.bytes = answers[3 * i + 1];
            part.elementBytes = holdsNumbers(part) || !isArray ? part.bytes : part.elementBytes;
            part.offset = answers[3 * i + 2];
            part.onlyByName = true;
        }
        return parts;
    }

private:
    using Kind = DialectType::Kind;

    struct Question {
        std::string expression;
        DialectType* answer; ///< Stays valid when `kernels` grows, which moves its vectors.
    };

    struct BuiltIn {
        std::string_view name;
        Kind kind;
        int bytes;
    };

    static constexpr BuiltIn builtIns[] = {
        {"char", Kind::integer, 1},   {"uchar", Kind::integer, 1}, {"short", Kind::integer, 2},
        {"ushort", Kind::integer, 2}, {"int", Kind::integer, 4},   {"uint", Kind::integer, 4},
        {"long", Kind::integer, 8},   {"ulong", Kind::integer, 8}, {"float", Kind::real, 4},
        {"double", Kind::real, 8},    {"void", Kind::none, 0}};

    static cl_uint countParameters(cl_kernel kernel) {
        auto const count = openClValue<cl_uint>(openCl().clGetKernelInfo, kernel, cl_uint{CL_KERNEL_NUM_ARGS});
        bool const spare = count == 1 && openClText(openCl().clGetKernelArgInfo, kernel, 0U,
                                                    cl_uint{CL_KERNEL_ARG_NAME}) == spareParameter;
        return spare ? 0 : count;
    }

    void describe(cl_kernel kernel, cl_uint position, DialectType& type) {
        auto const query = openCl().clGetKernelArgInfo;
        auto const space = openClValue<cl_uint>(query, kernel, position, cl_uint{CL_KERNEL_ARG_ADDRESS_QUALIFIER});
        auto const qualifiers =
            openClValue<cl_bitfield>(query, kernel, position, cl_uint{CL_KERNEL_ARG_TYPE_QUALIFIER});
        std::string const name = openClText(query, kernel, position, cl_uint{CL_KERNEL_ARG_TYPE_NAME});
        type.isPointer = space != CL_KERNEL_ARG_ADDRESS_PRIVATE;
        type.pointsToConst = type.isPointer && (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
        auto const* known =
            std::ranges::find(builtIns, name.substr(0, name.find_last_not_of("* ") + 1), &BuiltIn::name);
        if (known == std::end(builtIns)) {
            questions_.push_back({join({"*(", name, type.isPointer ? ")0" : "*)0"}), &type});
        } else {
            type.kind = known->kind;
            type.bytes = known->bytes;
        }
    }

    /// Where no answer can be had the types stay unknown, and only the driver's own check of sizes remains.
    void ask(OpenClDevice const& device, std::string const& source, std::string const& flags) const {
        std::string probe = source + "\n\n__kernel void suriProbe(__global int* suriOut) {\n";
        for (Question const& question : questions_)
            probe += join({"*suriOut++ = __builtin_classify_type(", question.expression, "); *suriOut++ = sizeof(",
                           question.expression, ");\n"});
        std::vector<cl_int> answers(2 * questions_.size());
        if (!run(OpenClProgram::fromSource(device, probe + "}\n", flags), answers))
            return;
        for (std::size_t i = 0; i < questions_.size(); ++i) {
            questions_[i].answer->kind = kindOfClass(answers[2 * i]);
            questions_[i].answer->bytes = answers[2 * i + 1];
        }
    }

    /// The classes are GCC's: 0 is void, 1 to 4 are integers, characters, enums and bool, and 8 is real.
    static Kind kindOfClass(int typeClass) {
        return typeClass == 0                    ? Kind::none
               : typeClass == 8                  ? Kind::real
               : typeClass > 0 && typeClass <= 4 ? Kind::integer
                                                 : Kind::other;
    }

    /// It uses an ordinary buffer, which every device has.
    static bool run(OpenClProgram const& probe, std::vector<cl_int>& answers) {
        OpenClLibrary const& cl = openCl();
        OpenClDevice const& device = probe.device;
        std::size_t const bytes = answers.size() * sizeof(cl_int);
        std::size_t const threads = 1;
        OpenClOwner<cl_kernel> const kernel = probe.kernel("suriProbe");
        OpenClOwner<cl_command_queue> const queue{cl.clCreateCommandQueue(device.context, device.id, 0, nullptr)};
        cl_mem buffer = cl.clCreateBuffer(device.context, CL_MEM_WRITE_ONLY, bytes, nullptr, nullptr);
        OpenClOwner<cl_mem> const kept{buffer};
        return kernel && queue && kept && cl.clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &buffer) == CL_SUCCESS &&
               cl.clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &threads, &threads, 0, nullptr,
                                         nullptr) == CL_SUCCESS &&
               cl.clEnqueueReadBuffer(queue.get(), buffer, CL_TRUE, 0, bytes, answers.data(), 0, nullptr, nullptr) ==
                   CL_SUCCESS;
    }

    std::vector<Question> questions_;
};

} // namespace suri::detail
