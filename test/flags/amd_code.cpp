// Kernels whose assembly for AMD harness/amd_code.py reads.

#include <suri/suri.hpp>

using suri::Scope;
using suri::View;

template <class T>
SURI_FN void updateInEachWay(T* targets, T value, Scope scope) {
    suri::atomicMin(targets[0], value, scope);
    suri::atomicMax(targets[1], value, scope);
    suri::atomicAnd(targets[2], value, scope);
    suri::atomicOr(targets[3], value, scope);
    suri::atomicXor(targets[4], value, scope);
}

template <Scope scope>
struct OnGlobal {
    SURI_FN void operator()(auto const& acc, View<int> narrow, View<unsigned long> wide) const {
        int const own = 8 * acc.block.rank();
        updateInEachWay(&narrow[own], narrow[own + 5], scope);
        updateInEachWay(&wide[own], wide[own + 5], scope);
        narrow[own + 6] = suri::atomicAdd(narrow[own + 7], 0, scope, suri::Order::acquireRelease);
    }
};

struct OnShared {
    struct Shared {
        int values[256];
    };

    SURI_FN void operator()(auto const& acc, View<int> narrow, View<unsigned long>) const {
        int const own = acc.block.rank();
        updateInEachWay(&acc.shared().values[own], narrow[own], Scope::device);
        acc.block.sync();
        narrow[own] = acc.shared().values[own + 1];
    }
};

struct Count {
    SURI_FN void operator()(auto const& acc, View<int> narrow, View<unsigned long>) const {
        suri::atomicAdd(narrow[acc.block.rank()], narrow[256]);
    }
};

struct AddReals {
    SURI_FN void operator()(auto const& acc, View<float> floats, View<double> doubles) const {
        suri::atomicAdd(floats[acc.block.rank()], 1.0f);
        suri::atomicAdd(doubles[acc.block.rank()], 1.0);
    }
};

/// Its strides and its operand are checked in every build.
struct OwnChecks {
    SURI_FN void operator()(auto const&, View<int> narrow, View<unsigned long> wide) const {
        View<int, 2> const strided{narrow.data(), suri::Vec{2, 2}, suri::Vec{narrow[0], narrow[1]}};
        suri::atomicAdd(strided(1, 1), wide[0]);
    }
};

struct Assertion {
    SURI_FN void operator()(auto const&, View<int> narrow, View<unsigned long>) const { SURI_ASSERT(narrow[0] > 0); }
};

SURI_KERNEL_NAME(blockScope, OnGlobal<Scope::block>);
SURI_KERNEL_NAME(deviceScope, OnGlobal<Scope::device>);
SURI_KERNEL_NAME(systemScope, OnGlobal<Scope::system>);
SURI_KERNEL_NAME(onShared, OnShared);
SURI_KERNEL_NAME(countUp, Count);
SURI_KERNEL_NAME(addReals, AddReals);
SURI_KERNEL_NAME(ownChecks, OwnChecks);
SURI_KERNEL_NAME(assertion, Assertion);

template <class... Kernels>
void launchEach(suri::Queue<suri::Hip> const& queue, auto... views) {
    (queue.launch(suri::WorkDiv{1, 64}, Kernels{}, views...), ...);
}

void launchAll(suri::Queue<suri::Hip> const& queue) {
    launchEach<OnGlobal<Scope::block>, OnGlobal<Scope::device>, OnGlobal<Scope::system>, OnShared, Count, OwnChecks,
               Assertion>(queue, View<int>{}, View<unsigned long>{});
    launchEach<AddReals>(queue, View<float>{}, View<double>{});
}
