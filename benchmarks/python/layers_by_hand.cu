// What a call of example/machine_learning's module would be without Suri: the same requests to PyTorch, a few checks,
// and a launch by <<<>>>. Of Suri it takes only DLPack's structs.
#include <suri/interop/dlpack_abi.hpp>

#include <cuda_bf16.h>
#include <pybind11/pybind11.h>

namespace {

namespace py = pybind11;

/// A warp for each row.
__global__ void softmax(__nv_bfloat16 const* in, __nv_bfloat16* out, int length) {
    in += blockIdx.x * length;
    out += blockIdx.x * length;
    float top = -INFINITY;
    for (int i = threadIdx.x; i < length; i += 32)
        top = fmaxf(top, in[i]);
    for (int mask = 16; mask > 0; mask /= 2)
        top = fmaxf(top, __shfl_xor_sync(~0U, top, mask));
    float sum = 0;
    for (int i = threadIdx.x; i < length; i += 32)
        sum += expf(float{in[i]} - top);
    for (int mask = 16; mask > 0; mask /= 2)
        sum += __shfl_xor_sync(~0U, sum, mask);
    for (int i = threadIdx.x; i < length; i += 32)
        out[i] = expf(float{in[i]} - top) / sum;
}

struct Rows {
    explicit Rows(py::handle array) {
        if (array.attr("__dlpack_device__")().cast<py::tuple>()[0].cast<int>() != 2)
            throw py::value_error{"a tensor is not on the GPU"};
        capsule = array.attr("__dlpack__")(py::arg{"max_version"} = py::make_tuple(1, 0), py::arg{"stream"} = -1);
        tensor = capsule.get_pointer<suri::dlpack::VersionedTensor>()->dl_tensor;
        if (tensor.dtype.code != 4 || tensor.ndim != 2 || tensor.strides[0] != tensor.shape[1])
            throw py::value_error{"a tensor is not a dense matrix of bfloat16"};
    }

    __nv_bfloat16* data() const { return static_cast<__nv_bfloat16*>(tensor.data); }

    py::capsule capsule;
    suri::dlpack::Tensor tensor;
};

py::object call(py::handle x, py::object const& out) {
    Rows const from{x};
    Rows const to{out};
    py::object const current = py::module_::import("torch").attr("cuda").attr("current_stream");
    auto const stream = current(from.tensor.device.device_id).attr("cuda_stream").cast<std::uintptr_t>();
    {
        py::gil_scoped_release const noGil;
        softmax<<<static_cast<unsigned>(from.tensor.shape[0]), 32, 0, reinterpret_cast<cudaStream_t>(stream)>>>(
            from.data(), to.data(), static_cast<int>(from.tensor.shape[1]));
        if (cudaGetLastError() != cudaSuccess)
            throw std::runtime_error{"the launch failed"};
    }
    return out;
}

} // namespace

PYBIND11_MODULE(layers_by_hand, byHand) {
    byHand.def("softmax", call, py::arg{"x"}, py::arg{"out"});
}
