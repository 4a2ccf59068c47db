// Compiled several times, each with another function as PLACE.

#include "add.hpp"

void PLACE(suri::Queue<Api> const& queue, suri::Buffer<Api, int>& values, int amount) {
    queue.launch(suri::WorkDiv{2, 32}, Add{}, values, amount);
}
