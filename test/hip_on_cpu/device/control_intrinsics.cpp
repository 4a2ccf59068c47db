// A lane's place in its launch, and the instructions that wait.

#include "device/wave.hpp"
#include "fail.hpp"

namespace hip_on_cpu {

std::uint32_t threadX() DEVICE_CALL("amdgcn.workitem.id.x");
std::uint32_t threadY() DEVICE_CALL("amdgcn.workitem.id.y");
std::uint32_t threadZ() DEVICE_CALL("amdgcn.workitem.id.z");
std::uint32_t blockX() DEVICE_CALL("amdgcn.workgroup.id.x");
std::uint32_t blockY() DEVICE_CALL("amdgcn.workgroup.id.y");
std::uint32_t blockZ() DEVICE_CALL("amdgcn.workgroup.id.z");
ImplicitArgs const* implicitArgs() DEVICE_CALL("amdgcn.implicitarg.ptr");
void* lds() DEVICE_CALL("block.lds");
bool isShared(std::byte const* address) DEVICE_CALL("amdgcn.is.shared");
void barrier(unsigned site) DEVICE_CALL("amdgcn.s.barrier");
void waveBarrier(unsigned site) DEVICE_CALL("amdgcn.wave.barrier");
void rejoin(unsigned site) DEVICE_CALL("wave.rejoin");
void poll() DEVICE_CALL("wave.poll");
void sleep(int duration) DEVICE_CALL("amdgcn.s.sleep");
void sendMessage(int message, int argument) DEVICE_CALL("amdgcn.s.sendmsg");

std::uint32_t threadX() {
    return self->thread[0];
}

std::uint32_t threadY() {
    return self->thread[1];
}

std::uint32_t threadZ() {
    return self->thread[2];
}

std::uint32_t blockX() {
    return self->wave->block->index[0];
}

std::uint32_t blockY() {
    return self->wave->block->index[1];
}

std::uint32_t blockZ() {
    return self->wave->block->index[2];
}

ImplicitArgs const* implicitArgs() {
    return self->wave->block->implicitArgs;
}

void* lds() {
    return self->wave->block->lds;
}

bool isShared(std::byte const* address) {
    Block const& block = *self->wave->block;
    return address >= block.lds && address < block.lds + block.ldsBytes;
}

/// The whole wave waits, whichever of its lanes are active, for the waves that have not ended.
void barrier(unsigned site) {
    self->atBarrier = true;
    meet(site, 0);
}

void waveBarrier(unsigned site) {
    meet(site, 0);
}

void rejoin(unsigned site) {
    meet(site, 0);
}

/// The count is prime, so that lanes which poll in step are not all spared.
void poll() {
    [[gnu::tls_model("initial-exec")]] thread_local unsigned polls = 0;
    if (++polls % 7 == 0)
        yield();
}

/// The loops that sleep also poll.
void sleep(int) {}

void sendMessage(int, int) {
    fail("a kernel sends an interrupt, though no signal here has a mailbox");
}

} // namespace hip_on_cpu
