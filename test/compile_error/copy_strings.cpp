// error: the elements of a copy must be trivially copyable
// on: cpu

#include <suri/suri.hpp>

#include <string>
#include <vector>

void mistake(suri::Queue<suri::Cpu> const& queue) {
    std::vector<std::string> from;
    std::vector<std::string> to;
    queue.copy(from, to);
}
