#pragma once

#include <suri/interop/dlpack_abi.hpp>
#include <suri/runtime/queue/queue.hpp>

namespace suri {
namespace detail {

inline dlpack::Device dlpackDeviceOf(DeviceState const& device, Memory kind) {
    ApiTable const& api = apiOf(device);
    auto const at = [](DlpackDevice type, int index) { return dlpack::Device{static_cast<int>(type), index}; };
    if (api.has.runsOnHost)
        return at(DlpackDevice::cpu, 0);
    if (!api.isOf("cuda") && !api.isOf("hip"))
        refuse(ErrorKind::invalidArgument, {"suri::toDlpack cannot give away a buffer of ", api.name, "."});
    if (kind == Memory::pinned)
        return at(api.isOf("hip") ? DlpackDevice::rocmPinned : DlpackDevice::cudaPinned, 0);
    if (api.isOf("hip"))
        return at(DlpackDevice::rocm, indexOf(device));
    return at(kind == Memory::managed ? DlpackDevice::cudaManaged : DlpackDevice::cuda, indexOf(device));
}

/// What a tensor that was given away keeps, and drops from the last member to the first.
template <class Managed, class Owner, class T, int N>
struct GivenTensor {
    Owner owner;
    AnyQueue queue;
    AnyBuffer<T, N> buffer;
    std::int64_t shape[N]{};
    std::int64_t strides[N]{};
    Managed managed{};
};

} // namespace detail

/// Gives a buffer away as a DLPack tensor, with no copy. Whoever gets it calls its `deleter` once.
///
/// It is ready in the order of `queue`, and is freed in that order, so let that be on the stream that the consumer
/// uses. Where the host may read the memory, this waits. The tensor keeps the queue, and `owner` beyond that: whatever
/// keeps an adopted stream alive. Throws `ErrorKind::invalidArgument`, and leaves the buffer, if it is another
/// device's.
template <class Managed = dlpack::VersionedTensor, class TApi, class BufferApi, class T, int N,
          class Owner = detail::Nothing>
Managed* toDlpack(Queue<TApi> const& queue, Buffer<BufferApi, T, N>&& buffer, Owner owner = {}) {
    using Given = detail::GivenTensor<Managed, Owner, T, N>;
    auto const device = queue.device();
    detail::Memory const kind = detail::handOver(detail::Access::stateOf(queue), detail::Access::stateOf(buffer));
    dlpack::Device const place = detail::dlpackDeviceOf(*detail::Access::stateOf(device), kind);

    auto* const given = new Given{std::move(owner), queue, std::move(buffer)};
    auto const view = given->buffer.view();
    for (int axis = 0; axis < N; ++axis) {
        given->shape[axis] = view.extent(axis);
        given->strides[axis] = view.strides()[axis];
    }
    Managed& managed = given->managed;
    dlpack::Tensor const tensor{view.data(), place, N, detail::dlpackTypeOf<T>(), given->shape, given->strides, 0};
    managed.dl_tensor = __builtin_bit_cast(decltype(managed.dl_tensor), tensor);
    managed.manager_ctx = given;
    managed.deleter = [](Managed* self) { delete static_cast<Given*>(self->manager_ctx); };
    if constexpr (requires { managed.version; })
        managed.version = {1, 0};
    return &managed;
}

} // namespace suri
