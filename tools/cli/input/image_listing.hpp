// The kernels of a file's images, through the vendors' tools where it takes those.
#pragma once

#include "input/containers.hpp"
#include "input/listings.hpp"

#include <span>

namespace suri::cli {

/// A Listing for each of the first few `images`, and for one at least: as many as one run of a tool is good for.
std::vector<Listing> listFirstImages(std::span<Image const> images);

} // namespace suri::cli
