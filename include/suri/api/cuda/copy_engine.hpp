// `cp.async`, by which sm_80 and later copy from global to shared memory past the registers.
#pragma once

#include <suri/kernel/matrix/copy_pipeline.hpp>

namespace suri::detail {

struct NvidiaCopyEngine {
    template <class T>
    __device__ __forceinline__ static void start(TileCopy<T> const& copy) {
        if (sizeof(typename TileCopy<T>::Chunk) == 16 && alignof(typename TileCopy<T>::Chunk) == 16 &&
            __isShared(copy.to.data()) && __isGlobal(copy.from.data()))
            copy.run(AsyncMove{});
        else
            copy.run(PlainMove{});
        asm volatile("cp.async.commit_group;" : : : "memory");
    }

    /// The instruction takes only a literal.
    template <int literal = 0>
    __device__ __forceinline__ static void wait(int pending) {
        if (pending == literal)
            asm volatile("cp.async.wait_group %0;" : : "n"(literal) : "memory");
        else if constexpr (literal < mostPendingCopies)
            wait<literal + 1>(pending);
    }

private:
    struct AsyncMove {
        template <class Chunk>
        __device__ __forceinline__ void operator()(Chunk& to, Chunk const& from) const {
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                         :
                         : "r"(static_cast<unsigned>(__cvta_generic_to_shared(&to))),
                           "l"(__cvta_generic_to_global(&from))
                         : "memory");
        }
    };
};

} // namespace suri::detail
