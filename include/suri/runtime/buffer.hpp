#pragma once

#include <suri/core/view.hpp>
#include <suri/runtime/allocation.hpp>

namespace suri {
namespace detail {

template <int N>
void requireWithin(Vec<N> const& offset, Vec<N> const& extent, Vec<N> const& whole) {
    if (!liesWithin(offset, extent, whole))
        refuse(ErrorKind::invalidArgument,
               {"a subview of ", extent, " at ", offset, " does not lie within the extent ", whole, "."});
}

} // namespace detail

/// A View of a buffer that still knows its API, device and kind of memory, so that launches and copies are checked.
/// It owns nothing: once its buffer has gone it must not be used again.
template <class TApi, class T, int N = 1>
class BufferView : public View<T, N> {
public:
    using Api = TApi;

    BufferView() = default;

    template <detail::SameOrMoreConst<T> Other>
    SURI_FN BufferView(BufferView<TApi, Other, N> const& other) : View<T, N>{other}, state_{other.state_} {}

    /// Throws `ErrorKind::invalidArgument` unless the box lies within this view.
    SURI_FN BufferView subview(Vec<N> const& offset, Vec<N> const& extent) const {
        SURI_DETAIL_ON_HOST(detail::requireWithin(offset, extent, this->extent()));
        return {detail::Access{}, View<T, N>::subview(offset, extent), state_};
    }

private:
    friend detail::Access;
    template <class, class, int>
    friend class BufferView;

    SURI_FN BufferView(detail::Access, View<T, N> const& view, detail::AllocationPointer<TApi> allocation)
        : View<T, N>{view}, state_{allocation} {}

    detail::AllocationPointer<TApi> state_; ///< Null for an empty buffer.
};

/// Owns a dense N-dimensional array, made by `alloc`, `allocPinned`, `allocManaged` or `upload`. Passed to a kernel
/// it becomes a View. It may be dropped at any time: the memory lives until the work that it was passed to has ended.
template <class TApi, class T, int N = 1>
class Buffer {
    static_assert(detail::Plain<T> && !std::is_const_v<T>,
                  "a buffer's elements must be trivially copyable and not const");
    static_assert(alignof(T) <= 256, "a buffer's elements can be aligned to at most 256 bytes");

public:
    using Api = TApi;
    using Element = T;
    static constexpr int rank = N;

    Buffer() = default;
    Buffer(Buffer const&) = delete;
    Buffer& operator=(Buffer const&) = delete;
    ~Buffer() = default;

    /// Leaves `other` empty.
    Buffer(Buffer&& other) noexcept : state_{std::move(other.state_)}, extent_{detail::swapIn(other.extent_, {})} {}

    Buffer& operator=(Buffer&& other) noexcept {
        state_ = std::move(other.state_);
        extent_ = detail::swapIn(other.extent_, {});
        return *this;
    }

    T* data() { return state_ ? static_cast<T*>(state_->data()) : nullptr; }
    T const* data() const { return state_ ? static_cast<T const*>(state_->data()) : nullptr; }
    Vec<N> extent() const { return extent_; }
    Index extent(int axis) const { return extent_[axis]; }
    Index size() const { return extent_.product(); }
    bool empty() const { return size() == 0; }

    /// The host may read and write through it if the memory is pinned, managed or the CPU's.
    BufferView<TApi, T, N> view() { return viewOf(data()); }
    BufferView<TApi, T const, N> view() const { return viewOf(data()); }

    /// Throws `ErrorKind::invalidArgument` unless the box lies within the buffer.
    auto subview(Vec<N> const& offset, Vec<N> const& extent) { return view().subview(offset, extent); }
    auto subview(Vec<N> const& offset, Vec<N> const& extent) const { return view().subview(offset, extent); }

    /// Only there to explain itself.
    template <class TIndex>
    T& operator[](TIndex const&) const {
        static_assert(sizeof(TIndex) == 0,
                      "a buffer cannot be indexed: use queue.download(buffer), or buffer.view() if "
                      "its memory is pinned, managed or the CPU's");
        return *static_cast<T*>(state_->data());
    }

private:
    friend detail::Access;
    Buffer(detail::Access, detail::Ref<detail::Allocation<TApi>> allocation, Vec<N> const& extent)
        : state_{std::move(allocation)}, extent_{extent} {}

    template <class Qualified>
    BufferView<TApi, Qualified, N> viewOf(Qualified* first) const {
        return detail::Access::make<BufferView<TApi, Qualified, N>>(View<Qualified, N>{first, extent_},
                                                                    detail::AllocationPointer<TApi>{state_.get()});
    }

    detail::Ref<detail::Allocation<TApi>> state_;
    Vec<N> extent_;
};

namespace detail {

template <class T>
inline constexpr bool isBuffer = false;
template <class TApi, class T, int N>
inline constexpr bool isBuffer<Buffer<TApi, T, N>> = true;

template <class T>
inline constexpr bool isBufferView = false;
template <class TApi, class T, int N>
inline constexpr bool isBufferView<BufferView<TApi, T, N>> = true;

/// The bytes of a buffer, an empty axis counting as 1: even an empty buffer needs strides that fit.
template <int N>
Index bytesOfBuffer(Vec<N> const& extent, Index elementBytes) {
    if (leastAxis(extent) < 0)
        refuse(ErrorKind::invalidArgument, {"cannot allocate the negative extent ", extent, "."});
    Index const count = checkedProduct(suri::max(extent, Vec<N>::all(1)));
    if (count < 0 || count > maxIndex / elementBytes)
        refuse(ErrorKind::invalidArgument, {"cannot allocate ", extent, " elements of ", elementBytes,
                                            " bytes: that is more bytes than an Index can count."});
    return count * elementBytes;
}

template <class T, class TApi, int N>
Buffer<TApi, T, N> makeBuffer(Ref<Stream<TApi>> const& stream, Memory kind, Vec<N> const& extent) {
    Index const bytes = bytesOfBuffer(extent, Index{sizeof(T)});
    Releasable::releasePostponed();
    Ref<Allocation<TApi>> allocation;
    if (leastAxis(extent) > 0)
        SURI_DETAIL_ON_HOST(allocation = Allocation<TApi>::make(stream, kind, bytes));
    return Access::make<Buffer<TApi, T, N>>(std::move(allocation), extent);
}

} // namespace detail
} // namespace suri
