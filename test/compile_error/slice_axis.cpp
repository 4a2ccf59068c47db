// error: suri::slice takes a view of two axes or more
// on: cpu

#include <suri/suri.hpp>

void mistake(suri::View<float, 2> plate) {
    suri::slice<2>(plate, 0);
}
