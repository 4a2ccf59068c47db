// error: has no API that this file can launch on
// on: cpu

#include <suri/runtime/device/dispatch.hpp>

void mistake() {
    suri::dispatch([](auto) {});
}
