// A graph on the CPU is a list of commands, replayed one after another.
#pragma once

#include <suri/api/api.hpp>
#include <suri/api/cpu/cpu_kernel.hpp>
#include <suri/support/mutex.hpp>

#include <ctime>
#include <list>
#include <vector>

namespace suri::detail {

/// One piece of a stream's work: a launch, a host function, or else a copy, of zeros if it has no source.
struct CpuCommand {
    CpuFunction function{};
    LaunchConfig config{};
    void** parameters = nullptr;
    bool cooperative = false;
    HostCall* call = nullptr;
    BoxCopy copy{};
};

/// A command with copies of its launch's parameters, so that it outlives the call.
class RecordedCommand {
public:
    // It delegates, so that the destructor runs if a copy throws.
    explicit RecordedCommand(CpuCommand const& given) : RecordedCommand{} {
        command = given;
        if (CpuKernel const* const kernel = given.function.kernel)
            parameters_ = std::vector<void*>(kernel->parameterCount);
        for (std::size_t i = 0; i < parameters_.size(); ++i)
            parameters_[i] = given.function.kernel->parameterTypes[i].clone(given.parameters[i]);
        command.parameters = parameters_.data();
    }

    RecordedCommand(RecordedCommand const&) = delete;
    RecordedCommand& operator=(RecordedCommand const&) = delete;

    ~RecordedCommand() {
        for (std::size_t i = 0; i < parameters_.size(); ++i)
            command.function.kernel->parameterTypes[i].destroy(parameters_[i]);
    }

    CpuCommand command;
    timespec* mark = nullptr; ///< If set, a replay only notes the time there.

private:
    RecordedCommand() = default;

    std::vector<void*> parameters_;
};

struct CpuGraph {
    std::list<RecordedCommand> commands;
    LongMutex replaying;
};

} // namespace suri::detail
