// Finds the GPU code in executables, libraries and objects.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace suri::cli {

/// GPU code of one source file, as a part of the bytes in which it was found.
struct Image {
    enum class Kind {
        cubin,            ///< NVIDIA's, for one architecture.
        packedCubin,      ///< A compressed one, with its header in the fatbin.
        codeObject,       ///< AMD's, for one architecture.
        compressedBundle, ///< Code objects that Clang has compressed together.
        uncompiled        ///< PTX or bitcode with no machine code beside it.
    };

    Kind kind;
    std::string_view bytes;
    std::string architecture{}; ///< If the container says.
    std::string member{};       ///< Of the static library, if the file is one.
};

/// Whether `bytes` begin like a file that can hold GPU code.
bool isBinary(std::string_view bytes);

/// Throws a Failure if the file is truncated or damaged.
std::vector<Image> findImages(std::string_view bytes);

/// A fatbin of packed cubins, which follow each other in `entries`.
std::string fatbinOf(std::string_view entries);

} // namespace suri::cli
