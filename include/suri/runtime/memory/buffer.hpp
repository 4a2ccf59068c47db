#pragma once

#include <suri/core/strided_view.hpp>
#include <suri/runtime/memory/weak_allocation.hpp>
#include <suri/runtime/queue/queue_calls.hpp>

#include <type_traits>
#include <utility>

namespace suri {
namespace detail {

/// All are null for an empty buffer.
struct BufferMemory {
    Ref<Allocation> allocation;
    WeakAllocation weak;
    void* data = nullptr;
};

BufferMemory allocateBuffer(QueueRef queue, Memory kind, IndexSpan extent, Index elementBytes);

/// Readies a buffer's memory for other code's work on the queue's stream, or on the host if that can reach it.
Memory handOver(QueueRef queue, WeakAllocation const& memory);

template <int N>
void requireWithin(Vec<N> const& offset, Vec<N> const& extent, Vec<N> const& whole) {
    if (!detail::liesWithin(offset, extent, whole))
        detail::refuse(ErrorKind::invalidArgument,
                       {"a subview of ", extent, " at ", offset, " does not lie within the extent ", whole, "."});
}

} // namespace detail

template <class TApi, class T, int N = 1, class TView = View<T, N>>
class BufferView;

namespace detail {

/// Another way to see some of the same elements, which knows their buffer too.
template <class TApi, class T, int N, class From, class To>
SURI_FN auto ofSameBuffer(BufferView<TApi, T, N, From> const& known, To const& view);

} // namespace detail

/// A View of a buffer that still knows its API, device and kind of memory, so that launches and copies are checked.
/// It owns nothing: once its buffer has gone, launches and copies refuse it. A kernel gets the `TView`.
template <class TApi, class T, int N, class TView>
class BufferView : public TView {
public:
    using Api = TApi;

    BufferView() = default;

    /// It may gain `const` or strides, and lose its API to `Any`.
    template <class From, class Other, class OtherView>
        requires(detail::OneOf<TApi, From, Any> && std::is_convertible_v<OtherView, TView>)
    SURI_FN BufferView(BufferView<From, Other, N, OtherView> const& other)
        : TView{static_cast<OtherView const&>(other)}, state_{other.state_} {}

    /// Throws `ErrorKind::invalidArgument` unless the box lies within this view.
    SURI_FN BufferView subview(Vec<N> const& offset, Vec<N> const& extent, detail::SourceLine where = {}) const {
        SURI_DETAIL_ON_HOST(detail::requireWithin(offset, extent, this->extent()));
        return {detail::Access{}, TView::subview(offset, extent, where), state_};
    }

    SURI_FN BufferView subview(Box<N> const& box, detail::SourceLine where = {}) const {
        return subview(box.begin, box.extent(), where);
    }

private:
    friend detail::Access;
    template <class, class, int, class>
    friend class BufferView;
    template <class OtherApi, class Other, int M, class From, class To>
    friend SURI_FN auto detail::ofSameBuffer(BufferView<OtherApi, Other, M, From> const&, To const&);

    SURI_FN BufferView(detail::Access, TView const& view, detail::WeakAllocation const& allocation)
        : TView{view}, state_{allocation} {}

    detail::WeakAllocation state_;
};

/// What `transposed` and `slice` make of a buffer.
template <class TApi, class T, int N = 1>
using StridedBufferView = BufferView<TApi, T, N, StridedView<T, N>>;

/// Owns a dense N-dimensional array, made by `alloc`, `allocPinned`, `allocManaged` or `upload`. Passed to a kernel
/// it becomes a View. It may be dropped at any time: the memory lives until the work that refers to it has ended.
template <class TApi, class T, int N = 1>
class Buffer {
    static_assert(detail::TriviallyCopyable<T> && !std::is_const_v<T>,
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
    Buffer(Buffer&& other) noexcept { take(other); }

    template <detail::ErasesTo<TApi> Typed>
    Buffer(Buffer<Typed, T, N>&& typed) noexcept {
        take(typed);
    }

    Buffer& operator=(Buffer&& other) noexcept {
        take(other);
        return *this;
    }

    T* data() { return data_; }
    T const* data() const { return data_; }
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
    auto subview(Box<N> const& box) { return view().subview(box); }
    auto subview(Box<N> const& box) const { return view().subview(box); }

    /// Only there to explain itself.
    template <class TIndex>
    T& operator[](TIndex const&) const {
        static_assert(sizeof(TIndex) == 0,
                      "a buffer cannot be indexed: use queue.download(buffer), or buffer.view() if "
                      "its memory is pinned, managed or the CPU's");
        return *data_;
    }

private:
    friend detail::Access;
    template <class, class, int>
    friend class Buffer;

    Buffer(detail::Access, detail::BufferMemory&& memory, Vec<N> const& extent)
        : owner_{std::move(memory.allocation)}, state_{memory.weak}, data_{static_cast<T*>(memory.data)},
          extent_{extent} {}

    template <class From>
    Buffer(detail::Access, Buffer<From, T, N>&& other) {
        take(other);
    }

    template <class From>
    void take(Buffer<From, T, N>& other) noexcept {
        T* const data = other.data_;
        Vec<N> const extent = other.extent_;
        detail::WeakAllocation const state = other.state_;
        other.state_ = {};
        other.data_ = nullptr;
        other.extent_ = {};
        data_ = data;
        extent_ = extent;
        state_ = state;
        owner_ = std::move(other.owner_);
    }

    template <class Qualified>
    BufferView<TApi, Qualified, N> viewOf(Qualified* first) const {
        return detail::Access::make<BufferView<TApi, Qualified, N>>(View<Qualified, N>{first, extent_}, state_);
    }

    detail::Ref<detail::Allocation> owner_;
    detail::WeakAllocation state_;
    T* data_ = nullptr;
    Vec<N> extent_;
};

template <class T, int N = 1>
using AnyBuffer = Buffer<Any, T, N>;

namespace detail {

template <class T>
inline constexpr bool isBuffer = false;
template <class TApi, class T, int N>
inline constexpr bool isBuffer<Buffer<TApi, T, N>> = true;

template <class T>
inline constexpr bool isBufferView = false;
template <class TApi, class T, int N, class TView>
inline constexpr bool isBufferView<BufferView<TApi, T, N, TView>> = true;

template <class T, class TApi>
concept BufferViewFor = isBufferView<T> && Compatible<typename T::Api, TApi>;

template <class TApi, class T, int N, class From, class To>
SURI_FN auto ofSameBuffer(BufferView<TApi, T, N, From> const& known, To const& view) {
    return BufferView<TApi, typename To::Element, To::rank, To>{Access{}, view, known.state_};
}

/// Null unless it is a buffer's view.
template <class T>
WeakAllocation allocationOf([[maybe_unused]] T const& operand) {
    if constexpr (isBufferView<T>)
        return Access::stateOf(operand);
    else
        return {};
}

template <class TApi, class T, int N>
Buffer<TApi, T, N> makeBuffer(QueueRef queue, Memory kind, Vec<N> const& extent) {
    return Access::make<Buffer<TApi, T, N>>(detail::allocateBuffer(queue, kind, extent, Index{sizeof(T)}), extent);
}

} // namespace detail
} // namespace suri
