// The APIs on which a file can launch kernels.
//
// They depend on the file's compiler and on the headers that it includes. So use these lists only as default template
// arguments, or within a function that has one: files that differ then get different symbols.
#pragma once

#include <suri/api/api.hpp>

namespace suri::detail {

template <class... Apis>
struct ApiList {
    static constexpr int size = sizeof...(Apis);
};

template <class... First, class... Second>
ApiList<First..., Second...> operator+(ApiList<First...>, ApiList<Second...>);

/// The GPU API whose kernels this file can hold, or a type that is never complete.
#if defined(SURI_DETAIL_FILE_API_CUDA)
using FileGpu = Cuda;
#elif defined(SURI_DETAIL_FILE_API_HIP)
using FileGpu = Hip;
#else
using FileGpu = struct NoGpu;
#endif

/// `Later` is any template parameter, which puts the question off until the template is used.
template <class TApi, class Later>
concept Included = requires { sizeof(TApi) + sizeof(Identity<Later>); };

/// Those of `Apis` whose headers have been included.
template <class Later, class... Apis>
using IncludedApis = decltype((Conditional<Included<Apis, Later>, ApiList<Apis>, ApiList<>>{} + ...));

template <class Later>
using FileApis = IncludedApis<Later, FileGpu, Cpu>;

} // namespace suri::detail
