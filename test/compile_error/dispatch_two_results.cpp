// error: must return one type for all APIs
// on: cpu

#include <suri/suri.hpp>

struct Gpu : suri::Cpu {};

void mistake() {
    suri::dispatch<Gpu, suri::Cpu>([](auto device) { return device; });
}
