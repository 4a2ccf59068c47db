// The properties of the CPU, as itself and as a simulated GPU.
#pragma once

#include <suri/api/cpu/thread_pool.hpp>
#include <suri/plan/target.hpp>

namespace suri::detail {

/// Each resident thread may need a stack, which is two of the 65,530 mappings that Linux allows by default.
/// The ThreadSanitizer of g++ 12 dies at 8,128 fibers, and under it a resident thread may stand for three.
inline Index maxResidentCpuThreads() {
    return underTsan() ? 2048 : 16384;
}

/// The first value of that name in /proc/cpuinfo, or nothing.
inline std::string processorInfo(std::string_view key) {
    std::FILE* const file = std::fopen("/proc/cpuinfo", "r");
    if (file == nullptr)
        return {};
    char buffer[256];
    std::string_view value;
    while (value.empty() && std::fgets(buffer, sizeof buffer, file) != nullptr) {
        std::string_view const line = buffer;
        if (auto const colon = line.find(": "); line.starts_with(key) && colon != std::string_view::npos)
            value = line.substr(colon + 2);
    }
    std::fclose(file);
    return std::string{value.substr(0, value.find_last_not_of(" \n") + 1)};
}

inline DeviceProperties describeCpu() {
    DeviceProperties result;
    std::string const model = processorInfo("model name");
    result.name = model.empty() ? "CPU" : model;
    result.architecture = "cpu";
    result.integrated = true;
    result.cooperativeLaunch = true;
    result.memoryBytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    result.multiprocessors = ThreadPool::get().size();
    result.clockKilohertz = static_cast<int>(std::strtol(processorInfo("cpu MHz").c_str(), nullptr, 10) * 1000);
    // Blocks and grids have CUDA's limits, and there is more shared memory than on any GPU.
    result.sharedBytesPerBlock = Index{256} * 1024;
    result.sharedBytesPerMultiprocessor = 4 * result.sharedBytesPerBlock;
    result.maxThreadsPerMultiprocessor = 2048;
    result.maxBlocksPerMultiprocessor = 32;
    result.hardware.maxResidentThreads = maxResidentCpuThreads();
    result.traits.serialThreads = true;
    return result;
}

inline DeviceProperties describeSimulated(DeviceProperties const& cpu, Target const& target, int multiprocessors) {
    DeviceProperties result = cpu;
    static_cast<Limits&>(result) = target;
    result.name = join({"simulated ", target.name});
    result.architecture = target.name;
    result.simulated = true;
    result.multiprocessors = multiprocessors;
    result.hardware.maxResidentThreads = maxResidentCpuThreads();
    result.hardware.scalarRegisters = false; // Registers are not simulated.
    return result;
}

} // namespace suri::detail
