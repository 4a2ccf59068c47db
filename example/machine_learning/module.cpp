// The Python module `layers`. It takes NumPy arrays, and PyTorch's and CuPy's on their current stream.
#include "arguments.hpp"
#include "layers.hpp"

namespace example {
namespace {

template <class T>
using Matrix = suri::StridedView<T, 2>;

template <int N>
void requireShape(char const* name, suri::Vec<N> const& given, suri::Vec<N> const& wanted) {
    auto const shapeOf = [](suri::Vec<N> const& extent) {
        py::tuple shape{N};
        for (int axis = 0; axis < N; ++axis)
            shape[axis] = extent[axis];
        return shape;
    };
    if (given != wanted)
        throw py::value_error{
            py::str{"`{}` has the shape {}, and must have {}."}.format(name, shapeOf(given), shapeOf(wanted))};
}

/// Calls `launch(view)` without the GIL, for `out` or for a new array, and gives that.
template <class T, class Launch>
py::object produce(Arguments& arguments, py::object const& out, suri::Vec<2> const& shape, Launch const& launch,
                   auto const&... inputs) {
    if (out.is_none()) {
        suri::AnyBuffer<T, 2> result;
        {
            py::gil_scoped_release const noGil;
            result = suri::alloc<T>(arguments.queue(), shape);
            launch(result.view());
        }
        return arguments.giveAway(std::move(result));
    }
    auto const view = arguments.view<Matrix<T>>(out, "out");
    requireShape("out", view.extent(), shape);
    if ((suri::overlap(view, inputs) || ...))
        throw py::value_error{"`out` shares memory with an input."};
    {
        py::gil_scoped_release const noGil;
        launch(view);
    }
    return out;
}

template <class T>
py::object linearOf(Arguments& arguments, py::handle left, py::handle right, py::handle added, py::object const& out) {
    auto const a = arguments.view<Matrix<T const>>(left, "a");
    auto const b = arguments.view<Matrix<T const>>(right, "b");
    auto const bias = arguments.view<suri::StridedView<T const>>(added, "bias");
    requireShape("b", b.extent(), {a.extent(1), b.extent(1)});
    requireShape("bias", bias.extent(), {b.extent(1)});
    auto const launch = [&](Matrix<T> result) { Layers<T>::linear(arguments.queue(), a, b, bias, result); };
    return produce<T>(arguments, out, {a.extent(0), b.extent(1)}, launch, a, b, bias);
}

template <class T>
py::object softmaxOf(Arguments& arguments, py::handle rows, py::object const& out) {
    auto const x = arguments.view<Matrix<T const>>(rows, "x");
    if (x.extent(1) > 1 << 30)
        throw py::value_error{"`x` has rows of more than 2^30 elements."};
    auto const launch = [&](Matrix<T> result) { Layers<T>::softmax(arguments.queue(), x, result); };
    return produce<T>(arguments, out, x.extent(), launch, x);
}

void translate(std::exception_ptr thrown) try {
    std::rethrow_exception(std::move(thrown));
} catch (suri::Error const& error) {
    bool const given = error.kind() == suri::ErrorKind::invalidArgument || error.kind() == suri::ErrorKind::noDevice;
    bool const memory = error.kind() == suri::ErrorKind::outOfMemory;
    PyErr_SetString(given ? PyExc_ValueError : memory ? PyExc_MemoryError : PyExc_RuntimeError, error.what());
}

} // namespace
} // namespace example

PYBIND11_MODULE(layers, module) { // NOLINT: the names and casts are the macro's.
    using namespace example;
    py::register_local_exception_translator(translate);
    Export::define(module);

    module.def(
        "linear",
        [](py::handle a, py::handle b, py::handle bias, py::object const& out) {
            Arguments arguments{a, "a"};
            return arguments.holds<suri::BFloat16>(a, "a") ? linearOf<suri::BFloat16>(arguments, a, b, bias, out)
                                                           : linearOf<suri::Half>(arguments, a, b, bias, out);
        },
        "relu(a @ b + bias), in float16 or bfloat16.", py::arg{"a"}, py::arg{"b"}, py::arg{"bias"},
        py::arg{"out"} = py::none{});

    module.def(
        "softmax",
        [](py::handle x, py::object const& out) {
            Arguments arguments{x, "x"};
            return arguments.holds<suri::BFloat16>(x, "x") ? softmaxOf<suri::BFloat16>(arguments, x, out)
                                                           : softmaxOf<suri::Half>(arguments, x, out);
        },
        "The softmax of each row, in float16 or bfloat16.", py::arg{"x"}, py::arg{"out"} = py::none{});
}
