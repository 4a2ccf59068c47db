// error: a WorkDiv has one, two or three axes
// on: cpu

#include <suri/suri.hpp>

void mistake(suri::Vec<4> blocks) {
    suri::WorkDiv const workDiv{blocks, blocks};
}
