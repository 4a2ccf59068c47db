// The only file that needs a GPU's compiler.
#include "layers.hpp"

#include "linear.hpp"
#include "softmax.hpp"

namespace example {

template <class T>
void Layers<T>::linear(suri::AnyQueue const& queue, Matrix<T const> a, Matrix<T const> b,
                       suri::StridedView<T const> bias, Matrix<T> out) {
    example::linear(queue, a, b, bias, out);
}

template <class T>
void Layers<T>::softmax(suri::AnyQueue const& queue, Matrix<T const> in, Matrix<T> out) {
    example::softmax(queue, in, out);
}

template struct Layers<suri::Half>;
template struct Layers<suri::BFloat16>;

} // namespace example
