// The host's side of the entry point for views that are apart: whether a launch may take it, and its parameters.
#pragma once

#include <suri/kernel/runs.hpp>
#include <suri/plan/work_div.hpp>
#include <suri/runtime/device/device_state.hpp>
#include <suri/runtime/launch/launch.hpp>

namespace suri::detail {

/// That entry point of one kernel on one device.
struct LoadedApartEntry {
    /// With so many, half of a multiprocessor's threads are still resident.
    static constexpr int ampleRegisters = 64;

    /// The device must be current. `plain` are the attributes of the kernel's first entry point.
    [[gnu::cold]] LoadedApartEntry(ApartEntry const& entry, DeviceState& device, std::string_view name,
                                   KernelAttributes const& plain) {
        if (!device.api.isOf(entry.api) || entry.address() == nullptr || !entry.findAddresses(addresses))
            return;
        // It has shared memory if the compiler found it unsafe.
        bool const usable = !device.api.load(entry.address(), name, device.properties, function, attributes) &&
                            attributes.staticSharedBytes == 0 && attributes.localBytes <= plain.localBytes &&
                            attributes.registers <= suri::max(plain.registers + plain.registers / 4, ampleRegisters);
        if (usable)
            runLength = entry.takesSingleItems || hasWideItems() ? 1 : usualRunLength;
    }

    AddressSlots addresses;
    FunctionHandle function;
    KernelAttributes attributes;
    int runLength = 0; ///< That suits a large extent; 0 if it cannot be used.

private:
    /// Whether its views have one axis, and one element of each is enough to keep the memory busy.
    bool hasWideItems() const {
        constexpr int wideBytes = 16;
        int bytes = 0;
        for (int i = 0; i < addresses.count; ++i) {
            if (addresses.list[i].rank > 1)
                return false;
            bytes += addresses.list[i].rank == 1 ? addresses.list[i].elementBytes : 0;
        }
        return bytes >= wideBytes;
    }
};

/// The bytes from a view's first element to its last.
struct ByteRange {
    /// `words` hold the view as `slot` says. One with a negative stride takes all memory.
    static ByteRange of(AddressSlot const& slot, Index const* words) {
        Index const* const strides = words + slot.word - slot.strides;
        Index const* const extent = words + slot.word + 1;
        unsigned long last = 0;
        for (int axis = 0; axis < slot.rank; ++axis) {
            Index const stride = axis == slot.strides ? 1 : strides[axis];
            if (stride < 0)
                return {0, ~0UL};
            // An empty view counts as one element, since a kernel may use its address as any pointer.
            last += static_cast<unsigned long>(suri::max(extent[axis], 1) - 1) * static_cast<unsigned long>(stride);
        }
        auto const begin = static_cast<unsigned long>(words[slot.word]);
        return {begin, begin == 0 ? 0 : begin + (last + 1) * static_cast<unsigned long>(slot.elementBytes)};
    }

    bool meets(ByteRange const& other) const { return begin < other.end && other.begin < end; }

    unsigned long begin;
    unsigned long end;
};

/// Whether no view that can be written meets another, and no integer could be an address.
inline bool areApart(AddressSlots const& addresses, Index const* words) {
    constexpr Index lowestAddress = Index{1} << 32;
    constexpr Index highestAddress = Index{1} << 57;
    ByteRange ranges[AddressSlots::capacity];
    for (int i = 0; i < addresses.count; ++i) {
        AddressSlot const& slot = addresses.list[i];
        if (slot.rank == 0 && words[slot.word] >= lowestAddress && words[slot.word] < highestAddress)
            return false;
        ranges[i] = slot.rank == 0 ? ByteRange{} : ByteRange::of(slot, words);
        for (int other = 0; other < i; ++other)
            if (ranges[i].meets(ranges[other]) && !(slot.readOnly && addresses.list[other].readOnly))
                return false;
    }
    return true;
}

/// The length of the runs by which this grid covers the extent of its `over`; 0 if none do.
template <int rank>
int runLengthOn(Vec<3> const& extent, Vec<3> const& threads) {
    constexpr Index longest = 1 << 16;
    Shares<rank> const shares{detail::trailingAxes<rank>(extent), {}, detail::trailingAxes<rank>(threads)};
    auto const length = static_cast<int>(suri::min(suri::ceilDiv(shares.extent[0], shares.members[0]), longest));
    return detail::runsCover(shares, length) ? length : 0;
}

inline ApartFacts factsOf(Division const& over, LaunchConfig const& config, Handover handover) {
    auto* const lengthOf = over.rank == 1 ? runLengthOn<1> : over.rank == 2 ? runLengthOn<2> : runLengthOn<3>;
    Vec<3> const threads = config.blocks * config.threads;
    ApartFacts facts{{}, lengthOf(over.extent, threads), handover};
    for (int axis = 0; axis < 3; ++axis)
        facts.reach[axis] = static_cast<unsigned>(threads[axis] * (axis == 3 - over.rank ? facts.runLength : 1));
    return facts;
}

/// What that entry point takes: the function object, its ApartConfig, the sentinel, and the words.
class ApartParameters {
public:
    /// Says whether the views are apart. Only then are the parameters whole.
    bool pack(ApartEntry const& entry, AddressSlots const& addresses, KernelArguments const& arguments,
              ApartFacts const& facts) {
        int count = 0;
        for (int position = 0; position <= arguments.count; ++position) {
            auto const [words, bytes] = entry.parameters[position];
            __builtin_memset(words_ + count, 0, static_cast<std::size_t>(words) * sizeof(Index));
            __builtin_memcpy(words_ + count, arguments.parameters[position == 0 ? 0 : position + 1],
                             static_cast<std::size_t>(bytes));
            count += words;
        }
        if (!areApart(addresses, words_))
            return false;
        words_[count++] = 0;
        facts_ = facts;
        pointers[0] = const_cast<void*>(arguments.parameters[0]);
        pointers[1] = &facts_;
        pointers[2] = &sentinel_;
        for (int word = 0; word < count; ++word)
            pointers[3 + word] = words_ + word;
        return true;
    }

    void* pointers[3 + maxApartWords];

private:
    ApartFacts facts_;
    void* sentinel_ = nullptr; ///< An entry point that is launched never reads it.
    Index words_[maxApartWords];
};

} // namespace suri::detail
