// error: different kind of
// on: cpu

#include <suri/suri.hpp>

namespace heat {
struct Step {
    SURI_FN void operator()(auto const&) const {}
};
} // namespace heat

SURI_KERNEL_NAME(heat, heat::Step);
