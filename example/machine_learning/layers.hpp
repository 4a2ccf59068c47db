// The two kernels, for files that the plain C++ compiler builds. T is Half or BFloat16.
#pragma once

#include <suri/half.hpp>

namespace example {

template <class T>
struct Layers {
    static void linear(suri::AnyQueue const& queue, suri::StridedView<T const, 2> a, suri::StridedView<T const, 2> b,
                       suri::StridedView<T const> bias, suri::StridedView<T, 2> out);

    static void softmax(suri::AnyQueue const& queue, suri::StridedView<T const, 2> in, suri::StridedView<T, 2> out);
};

} // namespace example
