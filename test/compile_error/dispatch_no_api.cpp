// error: has no API that this file can launch on
// on: cpu

#include <suri/runtime/dispatch.hpp>

void mistake() {
    suri::dispatch([](auto) {});
}
