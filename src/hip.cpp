#include <suri/api/hip/hip.hpp>

template suri::detail::ApiTable const& suri::detail::apiTable<suri::Hip>();
