#include "support/device.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace suri::test::atomic_test {

/// Cells that all threads contend for, and then the old values that one thread saw on a cell of its own.
enum Cell { added, subtracted, least, greatest, swapped, counted, anded, ored, xored, own, firstOld };
inline constexpr int oldValues = 12;

/// Whole numbers, whose sums are exact in any order. They use the sign or the top bit, and both halves of 64 bits.
template <class T>
SURI_FN T operandOf(Index rank) {
    Index const small = (rank * 37 + 11) % 101 - 50;
    return static_cast<T>(sizeof(T) == 8 ? small * 0x1'0000'0003 : small);
}

template <class T>
SURI_FN T bitOf(Index rank) {
    return T{2} << rank * 3 % static_cast<Index>(8 * sizeof(T) - 2);
}

/// `tickets` gets two old values from each thread: those of a contended sum and of a contended exchange.
struct Contend {
    template <class T>
    SURI_FN void operator()(auto const& acc, Order order, Scope scope, View<T> cells, View<T> tickets) const {
        Index const rank = acc.grid.rank();
        T const operand = operandOf<T>(rank);
        tickets[rank] = suri::atomicAdd(cells[added], 1, order, scope);
        tickets[acc.grid.size() + rank] = suri::atomicExchange(cells[swapped], static_cast<T>(rank) + 1, order, scope);
        suri::atomicSub(cells[subtracted], operand, scope, order);
        suri::atomicMin(cells[least], operand, order, scope);
        suri::atomicMax(cells[greatest], operand, order, scope);
        T seen = suri::atomicLoad(cells[counted], order, scope);
        for (T expected = seen + 1; seen != expected;) {
            expected = seen;
            seen = suri::atomicCas(cells[counted], expected, expected + 2, order, scope);
        }
        if constexpr (std::is_integral_v<T>) {
            suri::atomicAnd(cells[anded], ~bitOf<T>(rank), order, scope);
            suri::atomicOr(cells[ored], bitOf<T>(rank), order, scope);
            suri::atomicXor(cells[xored], operand, order, scope);
        }
        if (rank == 0) {
            suri::atomicStore(cells[own], 10, order, scope);
            alone(cells[own], &cells[firstOld]);
        }
    }

    template <class T>
    SURI_FN static void alone(T& cell, T* old) {
        *old++ = suri::atomicAdd(cell, 5);
        *old++ = suri::atomicSub(cell, 3, Order::release);
        *old++ = suri::atomicMin(cell, 7, Scope::block);
        *old++ = suri::atomicMin(cell, 8);
        *old++ = suri::atomicMax(cell, 20);
        *old++ = suri::atomicExchange(cell, 30);
        *old++ = suri::atomicCas(cell, 31, 1);
        *old++ = suri::atomicCas(cell, 30, 14);
        *old++ = suri::atomicLoad(cell);
        if constexpr (std::is_integral_v<T>) {
            *old++ = suri::atomicAnd(cell, 7);
            *old++ = suri::atomicOr(cell, 3);
            *old++ = suri::atomicXor(cell, 5);
        }
    }
};

template <class T>
std::vector<T> serialCells(std::vector<T> cells, Index threads) {
    for (Index rank = 0; rank < threads; ++rank) {
        T const operand = operandOf<T>(rank);
        cells[added] += 1;
        cells[subtracted] -= operand;
        cells[least] = std::min(cells[least], operand);
        cells[greatest] = std::max(cells[greatest], operand);
        cells[counted] += 2;
        if constexpr (std::is_integral_v<T>) {
            cells[anded] &= ~bitOf<T>(rank);
            cells[ored] |= bitOf<T>(rank);
            cells[xored] ^= operand;
        }
    }
    T const olds[oldValues] = {10, 15, 12, 7, 7, 20, 30, 30, 14, 14, 6, 7};
    std::copy_n(olds, std::is_integral_v<T> ? oldValues : oldValues - 3, &cells[firstOld]);
    cells[own] = std::is_integral_v<T> ? 2 : 14;
    return cells;
}

/// Whether the values are 0, 1, 2 and so on, in some order.
inline bool isPermutation(std::vector<Index> values) {
    std::sort(values.begin(), values.end());
    std::vector<Index> sequence(values.size());
    std::iota(sequence.begin(), sequence.end(), 0);
    return values == sequence;
}

template <class T>
void checkAtomics(Order order, Scope scope) {
    Queue const queue{testDevice()};
    WorkDiv const workDiv{scope == Scope::block ? 1 : 4, 70};
    Index const threads = workDiv.blocks[0] * 70;
    std::vector<T> start(Index{firstOld} + oldValues);
    start[least] = 9;
    start[anded] = static_cast<T>(-1);
    auto cellBuffer = queue.upload(start);
    auto ticketBuffer = alloc<T>(queue, 2 * threads);
    queue.launch(workDiv, Contend{}, order, scope, cellBuffer, ticketBuffer);

    auto const cells = queue.download(cellBuffer);
    auto const tickets = queue.download(ticketBuffer);
    std::vector<Index> exchanged(tickets.begin() + threads, tickets.end());
    exchanged.push_back(static_cast<Index>(cells[swapped]));
    auto expected = serialCells(start, threads);
    expected[swapped] = cells[swapped];
    CAPTURE(sizeof(T), std::is_integral_v<T>, std::is_signed_v<T>);
    CHECK((cells == expected));
    CHECK(isPermutation({tickets.begin(), tickets.begin() + threads}));
    CHECK(isPermutation(exchanged));
}

TEST_CASE("every atomic, on every type and in every order and scope, loses no update and returns the old value") {
    for (Order const order : {Order::relaxed, Order::acquire, Order::release, Order::acquireRelease})
        for (Scope const scope : {Scope::block, Scope::device, Scope::system}) {
            CAPTURE(order, scope);
            checkAtomics<int>(order, scope);
            checkAtomics<unsigned>(order, scope);
            checkAtomics<long>(order, scope);
            checkAtomics<unsigned long long>(order, scope);
            checkAtomics<float>(order, scope);
            checkAtomics<double>(order, scope);
        }
}

struct CountInShared {
    struct Shared {
        int sum;
        unsigned greatest;
    };

    SURI_FN void operator()(auto const& acc, View<Index> out) const {
        Shared& shared = acc.shared();
        if (acc.block.rank() == 0)
            shared = {0, 0};
        acc.block.sync();
        suri::atomicAdd(shared.sum, acc.block.rank(), Scope::block);
        suri::atomicMax(shared.greatest, static_cast<unsigned>(acc.grid.rank()));
        acc.block.sync();
        if (acc.block.rank() == 0) {
            out[2 * acc.grid.block()] = shared.sum;
            out[2 * acc.grid.block() + 1] = shared.greatest;
        }
    }
};

struct UpdateEach {
    SURI_FN void operator()(auto const& acc, View<int> values, Scope scope) const {
        int const own = acc.block.rank();
        suri::atomicMin(values[0], -own, scope);
        suri::atomicMax(values[1], own, scope);
        suri::atomicAnd(values[2], ~(1 << own), scope);
        suri::atomicOr(values[3], 1 << own, scope);
        suri::atomicXor(values[4], 3 << own, scope);
    }
};

TEST_CASE("the atomics that PCIe does not carry work on pinned and managed memory") {
    Queue const queue{testDevice()};
    for (bool const pinned : {true, false}) {
        auto values = pinned ? allocPinned<int>(queue, 5) : allocManaged<int>(queue, 5);
        for (Scope const scope : {Scope::block, Scope::device, Scope::system}) {
            // compute-sanitizer refuses these, since over PCIe they are not atomic to the host.
            if (pinned && scope == Scope::system && std::is_same_v<Api, Cuda>)
                continue;
            queue.copy(std::vector{0, 0, 0x1ff, 0, 0}, values);
            queue.launch(WorkDiv{1, 8}, UpdateEach{}, values, scope);
            CHECK(queue.download(values) == std::vector{-7, 7, 0x100, 0xff, 0x101});
        }
    }
}

TEST_CASE("atomics work on shared memory") {
    Queue const queue{testDevice()};
    auto out = alloc<Index>(queue, 4);
    queue.launch(WorkDiv{2, 100}, CountInShared{}, out);
    CHECK(queue.download(out) == std::vector<Index>{4950, 99, 4950, 199});
}

enum class HandOver { fullFences, orderedFences, orderedAtomics };

/// Each block waits for its turn, adds its number to the plain value that the one before left, and passes the turn on.
struct Relay {
    static constexpr bool cooperative = true;

    SURI_FN void operator()(auto const& acc, HandOver way, View<int> turn, View<Index> total) const {
        if (acc.block.rank() != 0)
            return;
        auto const block = static_cast<int>(acc.grid.block()[0]);
        bool const fenced = way != HandOver::orderedAtomics;
        while (suri::atomicLoad(turn[0], fenced ? Order::relaxed : Order::acquire) != block) {
        }
        fenceAs(way, Order::acquire);
        total[0] = total[0] * 3 + block;
        fenceAs(way, Order::release);
        suri::atomicStore(turn[0], block + 1, fenced ? Order::relaxed : Order::release);
    }

    SURI_FN static void fenceAs(HandOver way, Order order) {
        if (way == HandOver::fullFences)
            suri::fence();
        else if (way == HandOver::orderedFences)
            suri::fence(order, Scope::device);
    }
};

TEST_CASE("a plain value is handed from block to block through fences or ordered atomics") {
    Queue const queue{testDevice()};
    auto const planned = plan(queue.device(), WorkDiv{1, 2}, Relay{}, HandOver{}, View<int>{}, View<Index>{});
    Index const blocks = std::min<Index>(planned.maxActiveBlocks, 12);
    Index expected = 1;
    for (Index block = 0; block < blocks; ++block)
        expected = expected * 3 + block;

    for (HandOver const way : {HandOver::fullFences, HandOver::orderedFences, HandOver::orderedAtomics}) {
        auto turn = queue.upload(std::vector{0});
        auto total = queue.upload(std::vector<Index>{1});
        queue.launch(WorkDiv{blocks, 2}, Relay{}, way, turn, total);
        CAPTURE(way);
        CHECK(queue.download(total)[0] == expected);
    }
}

} // namespace suri::test::atomic_test
