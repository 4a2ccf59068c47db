#include "support/device.hpp"

#include <suri/dlpack.hpp>
#include <suri/half.hpp>

#if __has_include(<dlpack/dlpack.h>)
#include <dlpack/dlpack.h>
#endif

#include <complex>
#include <functional>
#include <memory>
#include <vector>

namespace suri::test::dlpack_test {

struct Double {
    SURI_FN void operator()(Vec<2> at) const { view[at] *= 2; }

    StridedView<float, 2> view;
};

template <class Managed>
auto owning(Managed* tensor) {
    return std::shared_ptr<Managed>{tensor, [](Managed* self) { self->deleter(self); }};
}

TEST_CASE("a buffer becomes a tensor with no copy, after the work of its queues, and lives until its deleter") {
    Queue const queue{testDevice()};
    Queue const other{testDevice()};
    auto buffer = other.upload(std::vector<float>{1, 2, 3, 4, 5, 6}, Vec{2, 3});
    other.forEach(buffer.extent(), Double{buffer.view()});
    auto const view = buffer.view();
    auto const owner = std::make_shared<int>();
    auto tensor = owning(toDlpack(queue, std::move(buffer), owner));

    CHECK((tensor->dl_tensor.data == view.data() && tensor->version.major == 1 && owner.use_count() == 2));
    CHECK((holds<float>(*tensor) && !holds<int>(*tensor)));
    CHECK(std::string{dlpackDevice(*tensor).apiName()} == Api::name);
    std::swap(tensor->dl_tensor.shape[0], tensor->dl_tensor.shape[1]);
    std::swap(tensor->dl_tensor.strides[0], tensor->dl_tensor.strides[1]);
    auto const columns = fromDlpack<StridedView<float, 2>>(queue, *tensor, "x");
    queue.forEach(Vec{2, 2}, Double{columns});
    CHECK(queue.download(view) == std::vector<float>{4, 8, 6, 16, 20, 12});

    tensor = {};
    CHECK(owner.use_count() == 1);
    CHECK(mentions(errorOf([&] { queue.download(view); }), "whose buffer has gone"));
}

TEST_CASE("a tensor that a view cannot stand for is refused by its name") {
    using Tensor = dlpack::VersionedTensor;
    Queue const queue{testDevice()};
    auto const given = owning(toDlpack(queue, alloc<Half>(queue, Vec{4, 6})));
    auto const refuses = [&](std::function<void(Tensor&, dlpack::Tensor&)> const& change, char const* text) {
        Tensor tensor = *given;
        std::int64_t axes[] = {4, 6, 6, 1};
        tensor.dl_tensor.shape = axes;
        tensor.dl_tensor.strides = axes + 2;
        change(tensor, tensor.dl_tensor);
        Error const error = errorOf([&] { fromDlpack<View<Half, 2>>(queue, tensor, "w"); });
        return error.kind() == ErrorKind::invalidArgument && mentions(error, text);
    };
    CHECK(refuses([](auto&, auto& t) { t.dtype = {4, 16, 1}; }, "`w` holds bfloat16, and must hold float16"));
    CHECK(refuses([](auto&, auto& t) { t.dtype.lanes = 4; }, "`w` holds float16 x 4"));
    CHECK(refuses([](auto&, auto& t) { t.ndim = 1; }, "`w` has 1 axis, and must have 2"));
    CHECK(refuses([](auto&, auto& t) { t.device = {2, 77}; }, "`w` is on cuda:77, and must be on"));
    CHECK(refuses([](auto&, auto& t) { t.device = {8, 0}; }, "`w` is on DLPack's device type 8"));
    CHECK(refuses([](auto&, auto& t) { t.strides[1] = 4; }, "its last axis must be contiguous"));
    CHECK(refuses([](auto&, auto& t) { t.strides[0] = 0; }, "`w`: a kernel cannot write"));
    CHECK(refuses([](auto&, auto& t) { t.shape[0] = -1; }, "`w` cannot have -1 elements on axis 0"));
    CHECK(refuses([](auto&, auto& t) { t.byte_offset = 1; }, "`w` does not start at a multiple of 2"));
    CHECK(refuses([](auto&, auto& t) { t.data = nullptr; }, "`w` has elements, and no memory"));
    CHECK(refuses([](auto& whole, auto&) { whole.flags = 1; }, "`w` is read-only"));
    CHECK(refuses([](auto& whole, auto&) { whole.flags = 2; }, "`w` is a copy"));
    CHECK(refuses([](auto& whole, auto&) { whole.version.major = 2; }, "`w` is of DLPack 2"));

    Tensor tensor = *given;
    tensor.dl_tensor.device = {8, 0};
    CHECK(mentions(errorOf([&] { dlpackDevice(tensor, "w"); }), "`w` is on DLPack's device type 8: no such device"));
}

TEST_CASE("a tensor may be read-only or a broadcast for reading, and may lack strides or have unused ones") {
    Queue const queue{testDevice()};
    auto const given = owning(toDlpack(queue, alloc<std::complex<float>>(queue, Vec{4, 1})));
    CHECK(given->dl_tensor.dtype == dlpack::DataType{5, 64, 1});
    using Input = View<std::complex<float> const, 2>;
    auto tensor = *given;
    tensor.flags = 1;
    tensor.dl_tensor.strides[0] = 0;
    tensor.dl_tensor.strides[1] = 99;
    CHECK(fromDlpack<Input>(queue, tensor).strides() == Vec{0, 1});
    tensor.dl_tensor.strides = nullptr;
    tensor.dl_tensor.byte_offset = 8;
    auto const dense = fromDlpack<Input>(queue, tensor.dl_tensor);
    CHECK((dense.strides() == Vec{1, 1} && dense.data() - 1 == tensor.dl_tensor.data));
    CHECK(fromDlpack<View<bool, 2>>(queue, *owning(toDlpack(queue, alloc<bool>(queue, Vec{3, 0})))).extent() ==
          Vec{3, 0});
}

#if __has_include(<dlpack/dlpack.h>)
TEST_CASE("DLPack's own structs and numbers serve") {
    Queue const queue{testDevice()};
    auto const tensor = owning(toDlpack<DLManagedTensor>(queue, alloc<BFloat16>(queue, Vec{2, 3, 5})));
    DLTensor const& plain = tensor->dl_tensor;
    CHECK((plain.dtype.code == kDLBfloat && plain.dtype.bits == 16 && plain.ndim == 3 && plain.strides[0] == 15));
    CHECK(plain.device.device_type == (!onGpu ? kDLCPU : Api::name[0] == 'h' ? kDLROCM : kDLCUDA));
    CHECK(fromDlpack<View<BFloat16, 3>>(queue, plain).extent() == Vec{2, 3, 5});
}
#endif

} // namespace suri::test::dlpack_test
