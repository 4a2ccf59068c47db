// error: must be trivially copyable and not const
// on: cpu

#include <suri/suri.hpp>

#include <string>

void mistake(suri::Queue<suri::Cpu> const& queue) {
    suri::alloc<std::string>(queue, 4);
}
