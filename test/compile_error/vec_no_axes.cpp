// error: a Vec has at least one axis
// on: cpu

#include <suri/suri.hpp>

void mistake() {
    suri::Vec<0> const extent;
}
