#include <suri/api/cuda/cuda.hpp>

template suri::detail::ApiTable const& suri::detail::apiTable<suri::Cuda>();
