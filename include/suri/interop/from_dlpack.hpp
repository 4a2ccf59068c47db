#pragma once

#include <suri/interop/dlpack_abi.hpp>
#include <suri/runtime/memory/erased_view.hpp>
#include <suri/runtime/queue/queue.hpp>

#include <string_view>

namespace suri {
namespace detail {

/// Shaped like `DLTensor`, `DLManagedTensor` or `DLManagedTensorVersioned`.
template <class T>
concept DlpackTensor =
    requires(T const& tensor) { tensor.byte_offset; } || requires(T const& tensor) { tensor.dl_tensor.byte_offset; };

/// A tensor and the name by which errors speak of it.
class TensorArgument {
public:
    template <DlpackTensor Given>
    TensorArgument(Given const& given, std::string_view name) : name_{name} {
        if constexpr (requires { given.version; }) {
            if (given.version.major != 1)
                refuse({"is of DLPack ", Index{given.version.major}, ", and Suri reads version 1."});
            flags_ = given.flags;
        }
        if constexpr (requires { given.dl_tensor; })
            tensor_ = __builtin_bit_cast(dlpack::Tensor, given.dl_tensor);
        else
            tensor_ = __builtin_bit_cast(dlpack::Tensor, given);
    }

    dlpack::DataType type() const { return tensor_.dtype; }

    DeviceState& device(ApiChoice const& apis) const try {
        return deviceOfApi(apis, apiName(), isOnHost() ? 0 : tensor_.device.device_id);
    } catch (Error const& error) {
        throw within({"`", name_, "` is on ", place()}, error);
    }

    template <class TView>
    TView view(DeviceState const& device) const {
        using T = typename TView::Element;
        constexpr int N = TView::rank;
        requireType(detail::dlpackTypeOf<std::remove_const_t<T>>());
        if (tensor_.ndim != N)
            refuse({"has ", tensor_.ndim, tensor_.ndim == 1 ? " axis" : " axes", ", and must have ", N, "."});
        requireReachable(device);

        Vec<N> extent;
        Vec<N> strides;
        readAxes(&extent[0], &strides[0]);
        if (isView<TView> && strides[N - 1] != 1)
            refuse({"has the strides ", strides, ", and its last axis must be contiguous."});
        TView const result{static_cast<T*>(firstElement(alignof(T), extent.product() == 0)), extent, strides};
        if constexpr (!std::is_const_v<T>)
            requireWritable(detail::erased(result));
        return result;
    }

private:
    [[noreturn, gnu::cold]] void refuse(FormatArgs what) const {
        detail::refuse(ErrorKind::invalidArgument, {"`", name_, "` ", join(what)});
    }

    bool isOn(DlpackDevice kind) const { return tensor_.device.device_type == static_cast<int>(kind); }
    bool isPinned() const { return isOn(DlpackDevice::cudaPinned) || isOn(DlpackDevice::rocmPinned); }
    bool isOnHost() const { return isOn(DlpackDevice::cpu) || isPinned(); }

    char const* apiName() const {
        if (isOn(DlpackDevice::cuda) || isOn(DlpackDevice::cudaManaged))
            return "cuda";
        return isOn(DlpackDevice::rocm) ? "hip" : isOnHost() ? "cpu" : "";
    }

    std::string place() const {
        if (*apiName() == '\0')
            return join({"DLPack's device type ", tensor_.device.device_type});
        return isOnHost() ? "the CPU" : join({apiName(), ":", tensor_.device.device_id});
    }

    void requireType(dlpack::DataType wanted) const {
        if (tensor_.dtype != wanted)
            refuse({"holds ", nameOf(tensor_.dtype), ", and must hold ", nameOf(wanted), "."});
    }

    void requireReachable(DeviceState const& device) const {
        ApiTable const& api = apiOf(device);
        bool const own = api.isOf(apiName()) && (isOnHost() || tensor_.device.device_id == indexOf(device));
        if (!own && !(isPinned() && api.isOf(isOn(DlpackDevice::cudaPinned) ? "cuda" : "hip")))
            refuse({"is on ", place(), ", and must be on ", api.name, ":", indexOf(device), "."});
    }

    /// Producers put anything in a stride that no element uses, so that is replaced.
    void readAxes(Index* extent, Index* strides) const {
        Index dense = 1;
        bool empty = false;
        for (int axis = 0; axis < tensor_.ndim; ++axis)
            empty |= tensor_.shape[axis] == 0;
        for (int axis = tensor_.ndim - 1; axis >= 0; --axis) {
            extent[axis] = tensor_.shape[axis];
            strides[axis] = tensor_.strides == nullptr || extent[axis] == 1 || empty ? dense : tensor_.strides[axis];
            if (extent[axis] < 0 || __builtin_mul_overflow(dense, suri::max(extent[axis], 1), &dense))
                refuse({"cannot have ", extent[axis], " elements on axis ", axis, "."});
        }
    }

    void* firstElement(std::size_t alignment, bool empty) const {
        if (empty)
            return nullptr;
        if (tensor_.data == nullptr)
            refuse({"has elements, and no memory."});
        char* const first = static_cast<char*>(tensor_.data) + tensor_.byte_offset;
        if (reinterpret_cast<std::uintptr_t>(first) % alignment != 0)
            refuse({"does not start at a multiple of ", static_cast<Index>(alignment), " bytes, as its type must."});
        return first;
    }

    void requireWritable(ErasedView const& view) const {
        if ((flags_ & dlpackReadOnly) != 0)
            refuse({"is read-only, and would be written."});
        if ((flags_ & dlpackCopied) != 0)
            refuse({"is a copy, so its owner would not see what is written."});
        try {
            requireDistinctElements("a kernel", view);
        } catch (Error const& error) {
            throw within({"`", name_, "`"}, error);
        }
    }

    dlpack::Tensor tensor_{};
    std::uint64_t flags_ = 0;
    std::string_view name_;
};

} // namespace detail

/// Whether a DLPack tensor's elements are of that type.
template <class T, detail::DlpackTensor Tensor>
bool holds(Tensor const& tensor, std::string_view name = "the tensor") {
    return detail::TensorArgument{tensor, name}.type() == detail::dlpackTypeOf<T>();
}

/// The device that a DLPack tensor is on; for pinned memory the CPU. Throws `ErrorKind::noDevice` if the program was
/// not built for it.
template <detail::DlpackTensor Tensor, class Apis = detail::FileApis<Tensor>>
Device<Any> dlpackDevice(Tensor const& tensor, std::string_view name = "the tensor") {
    return detail::Access::make<Device<Any>>(
        &detail::TensorArgument{tensor, name}.device(detail::TablesOf{Apis{}, true}));
}

/// A DLPack tensor as that View or StridedView, for work on `queue`. The caller keeps the tensor until that has ended,
/// or is in the order of its owner's stream. Throws `ErrorKind::invalidArgument`, with the `name`, for another type,
/// rank or device, for strides that the view cannot have, and if elements that are not const cannot be written.
template <class TView, class TApi, detail::DlpackTensor Tensor>
    requires(detail::isView<TView> || detail::isStridedView<TView>)
TView fromDlpack(Queue<TApi> const& queue, Tensor const& tensor, std::string_view name = "the tensor") {
    auto const device = queue.device();
    return detail::TensorArgument{tensor, name}.template view<TView>(*detail::Access::stateOf(device));
}

} // namespace suri
