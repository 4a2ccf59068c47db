// error: the size of a Pack must be a power of two
// on: cpu

#include <suri/suri.hpp>

void mistake(suri::View<float> values) {
    suri::load<3>(values, 0);
}
