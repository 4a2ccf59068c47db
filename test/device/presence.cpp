#include "support/device.hpp"

namespace suri::test {

bool deviceIsPresent() {
    return !devices<Api>().empty();
}

} // namespace suri::test
