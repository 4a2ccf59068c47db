// For the rows whose only baseline is CUB.
#pragma once

#include "gpu.hpp"

namespace bench {

/// A job that makes a call of CUB's, `call(temporary, bytes)`, whose temporary storage is allocated beforehand.
template <class Call>
std::function<void()> withTemporary(Call const& call) {
    std::size_t bytes = 0;
    checkStatus(call(nullptr, bytes));
    auto const temporary = std::make_shared<Buffer<char>>(suri::alloc<char>(queue(), bytes + 1));
    return [call, temporary, bytes] {
        std::size_t given = bytes;
        checkStatus(call(temporary->data(), given));
    };
}

/// 64 random bits for each number.
SURI_FN inline unsigned long scrambled(suri::Index number, unsigned seed) {
    unsigned long bits =
        (static_cast<unsigned long>(number) + (static_cast<unsigned long>(seed) << 40)) * 0x9e37'79b9'7f4a'7c15;
    bits = (bits ^ bits >> 32) * 0xd6e8'feb8'6659'fd93;
    bits = (bits ^ bits >> 32) * 0xd6e8'feb8'6659'fd93;
    return bits ^ bits >> 32;
}

inline std::string powerOfTwo(int exponent) {
    return "2^" + std::to_string(exponent);
}

/// A count up to 2% below a power of two.
inline suri::Index raggedBelow(int exponent) {
    suri::Index const power = suri::Index{1} << sized(exponent, 13);
    return power - 1 - static_cast<suri::Index>(scrambled(exponent, seed()) % static_cast<unsigned long>(power / 50));
}

} // namespace bench
