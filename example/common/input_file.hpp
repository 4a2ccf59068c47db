#pragma once

#include <memory>
#include <streambuf>
#include <string>

namespace example {

/// Whether this build has zlib, without which `openInput` unpacks nothing.
bool readsGzip();

/// The text of a file, which may be compressed with gzip. Throws a `std::runtime_error` if it cannot be opened, and
/// so does a read that meets damaged or incomplete data.
std::unique_ptr<std::streambuf> openInput(std::string const& path);

} // namespace example
