// DLPack's binary interface, version 1, so that no header of its is needed. The members have DLPack's names, and
// everything that takes one of these takes DLPack's own struct too.
#pragma once

#include <suri/core/traits.hpp>

#include <cstdint>
#include <string>

namespace suri::dlpack {

// NOLINTBEGIN(readability-identifier-naming)
struct Device {
    std::int32_t device_type;
    std::int32_t device_id;
};

struct DataType {
    friend bool operator==(DataType, DataType) = default;

    std::uint8_t code;
    std::uint8_t bits;
    std::uint16_t lanes;
};

/// `DLTensor`
struct Tensor {
    void* data;
    Device device;
    std::int32_t ndim;
    DataType dtype;
    std::int64_t* shape;
    std::int64_t* strides; ///< In elements. Null stands for a dense, row-major tensor.
    std::uint64_t byte_offset;
};

/// `DLManagedTensor`
struct ManagedTensor {
    Tensor dl_tensor;
    void* manager_ctx;
    void (*deleter)(ManagedTensor*);
};

/// `DLManagedTensorVersioned`
struct VersionedTensor {
    struct Version {
        std::uint32_t major;
        std::uint32_t minor;
    };

    Version version;
    void* manager_ctx;
    void (*deleter)(VersionedTensor*);
    std::uint64_t flags;
    Tensor dl_tensor;
};
// NOLINTEND(readability-identifier-naming)

} // namespace suri::dlpack

namespace suri::detail {

enum class DlpackDevice : int { cpu = 1, cuda = 2, cudaPinned = 3, rocm = 10, rocmPinned = 11, cudaManaged = 13 };

inline constexpr std::uint64_t dlpackReadOnly = 1;
inline constexpr std::uint64_t dlpackCopied = 2;

template <class T>
constexpr dlpack::DataType dlpackTypeOf() {
    constexpr bool complex = requires(T value) { requires Real<decltype(value.imag())>; };
    static_assert(Scalar<T> || isSame<T, bool> || complex,
                  "DLPack holds integers, reals, Half, BFloat16, bool and complex numbers");
    constexpr auto withCode = [](std::uint8_t code) { return dlpack::DataType{code, 8 * sizeof(T), 1}; };
    if constexpr (Float16<T>)
        return withCode(T::Format::fractionBits == 7 ? 4 : 2);
    else if constexpr (Integer<T>)
        return withCode(T(-1) < T{} ? 0 : 1);
    else
        return withCode(Real<T> ? 2 : complex ? 5 : 6);
}

/// As NumPy and PyTorch spell it.
inline std::string nameOf(dlpack::DataType type) {
    constexpr char const* kinds[] = {"int", "uint", "float", "handle", "bfloat", "complex"};
    std::string const bits = std::to_string(type.bits);
    std::string const name = type.code < std::size(kinds) ? kinds[type.code] + bits
                             : type.code == 6             ? "bool"
                                              : "DLPack's type " + std::to_string(type.code) + " of " + bits + " bits";
    return type.lanes == 1 ? name : name + " x " + std::to_string(type.lanes);
}

} // namespace suri::detail
