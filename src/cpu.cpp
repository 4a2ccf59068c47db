// An object of its own, so that a program without the CPU back end links nothing of Boost.Context.
#include <suri/api/cpu/cpu.ipp>

template suri::detail::ApiTable const& suri::detail::apiTable<suri::Cpu>();
