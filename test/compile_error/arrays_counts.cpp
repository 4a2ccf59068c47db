// error: one count for each type
// on: cpu

#include <suri/suri.hpp>

void mistake() {
    suri::arrays<int, float>(1);
}
