#include "add.hpp"
#include "support/cases.hpp"

#include <suri/algorithm.hpp>
#include <suri/report.hpp>

#include <dlfcn.h>

namespace {

void expectAll(int expected, std::vector<int> const& values) {
    if (values != std::vector<int>(100, expected))
        throw suri::Error{suri::ErrorKind::native, "the values are not all " + std::to_string(expected)};
}

void addHere(suri::Queue<Api> const& queue, suri::Buffer<Api, int>& values, int amount) {
    queue.launch(suri::WorkDiv{2, 32}, Add{}, values, amount);
}

/// Takes turns, so that each place also launches after the others have.
void addInTurn(std::initializer_list<Adder*> adders) {
    suri::Queue const queue{suri::Device<Api>{}};
    auto values = suri::alloc<int>(queue, 100);
    queue.fill(values, 0);
    int sum = 0;
    for (int round = 0; round < 2; ++round)
        for (Adder* const adder : adders) {
            adder(queue, values, sum + 1);
            sum += sum + 1;
        }
    expectAll(sum, queue.download(values));
}

void libraries() {
    addInTurn({addInLibrary, addInHiddenObject, addHere});
}

void ownKernels() {
    addInTurn({addHere, addInLibraryByOwnKernel, addInHiddenObjectByOwnKernel});
}

/// The queue is of the device as a hidden library sees it, and the work is recorded there.
void capture() {
    suri::Queue const queue{addInHiddenObjectDevice()};
    auto values = queue.upload(std::vector<int>(100, 0));
    auto const graph = queue.capture([&] { addInHiddenObject(queue, values, 5); });
    expectAll(0, queue.download(values));
    suri::Queue const own{suri::Device<Api>{}};
    own.launch(graph);
    expectAll(5, own.download(values));
}

void files() {
    addInTurn({addInObject, addHere});
}

/// The modules whose own copy of the kernel is in the table.
std::string modulesOfAdd() {
    std::string modules;
    for (suri::KernelRow const& row : suri::kernelTable(suri::Device<Api>{}))
        if (row.name == "add")
            modules += row.module + " ";
    return modules;
}

void expectModules(std::string const& expected) {
    if (modulesOfAdd() != expected)
        throw suri::Error{suri::ErrorKind::native, "the kernel is listed for: " + modulesOfAdd()};
}

void table() {
    expectModules("liblink_addInHiddenLibrary.so link_places ");
    void* const plugin = dlopen("liblink_addInPlugin.so", RTLD_NOW | RTLD_LOCAL);
    expectModules("liblink_addInHiddenLibrary.so liblink_addInPlugin.so link_places ");
    dlclose(plugin);
    // The loader may keep a library that has been closed.
    bool const gone = dlopen("liblink_addInPlugin.so", RTLD_NOW | RTLD_NOLOAD) == nullptr;
    expectModules(gone ? "liblink_addInHiddenLibrary.so link_places "
                       : "liblink_addInHiddenLibrary.so liblink_addInPlugin.so link_places ");
}

void hostOnly() {
    // Both compilers have built this kernel for the CPU, and the linker has mixed their copies.
    suri::Queue const cpu{suri::Device<suri::Cpu>{}};
    auto values = cpu.upload(std::vector<int>(100, 1));
    cpu.launch(suri::WorkDiv{2, 32}, Add{}, values, 2);
    expectAll(3, cpu.download(values));
    expectAll(42, fortyPlusTwoOnCpu());
    expectAll(42, fortyPlusTwoFromHostFile(addHere));
}

/// Under a GPU compiler the other file has no code for the device.
void expectRefusedOnGpu(auto const& launch) {
    std::string message;
    try {
        launch();
    } catch (suri::Error const& error) {
        message = error.what();
    }
    if (std::is_same_v<Api, suri::Cpu> ? !message.empty() : message.find(Api::howToCompile) == std::string::npos)
        throw suri::Error{suri::ErrorKind::native, "the host file's launch gave \"" + message + "\""};
}

/// Both files make the same calls, and each must get its own compiler's copy of them.
void any() {
    suri::AnyQueue const queue = defaultQueueOfHostFile();
    auto values = queue.upload(std::vector<int>(100, 0));
    suri::as<Api>(queue).wait();
    expectRefusedOnGpu([&] { addInHostFile(queue, values, 0); });
    expectRefusedOnGpu([&] { scanInHostFile(queue, values); });
    int amount = 3;
    suri::inclusiveScan(queue, values, values);
    queue.launch(suri::WorkDiv{2, 32}, Add{}, values, amount);
    expectAll(3, queue.download(values));
}

} // namespace

int main(int argc, char** argv) {
    return suri::test::runCase(argc, argv,
                               {{"libraries", libraries},
                                {"own-kernels", ownKernels},
                                {"capture", capture},
                                {"files", files},
                                {"table", table},
                                {"host-only", hostOnly},
                                {"any", any}});
}
