// The arrays of one call from Python, by the DLPack protocol: what any module of Suri's kernels needs.
#pragma once

#include <suri/dlpack.hpp>

#include <pybind11/pybind11.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace example {

namespace py = pybind11;

template <class Managed>
inline constexpr char const* capsuleName =
    std::is_same_v<Managed, suri::dlpack::VersionedTensor> ? "dltensor_versioned" : "dltensor";

/// A buffer on its way to a library's `from_dlpack`.
struct Export {
    static void define(py::module_ const& module) {
        py::class_<Export>{module, "_Export", py::module_local{}}
            .def("__dlpack_device__", [](Export const& self) { return self.device; })
            .def("__dlpack__", [](Export const& self, py::kwargs const& options) {
                return self.capsule(!options.attr("get")("max_version").is_none());
            });
    }

    py::object device;
    std::function<py::capsule(bool versioned)> capsule;
};

/// The first array decides the device, and the library on whose current stream the work goes.
class Arguments {
public:
    Arguments(py::handle first, char const* name)
        : library_{libraryOf(first)},
          queue_{queueOn(visit(first, name, [name](auto const& tensor) { return suri::dlpackDevice(tensor, name); }))} {
    }

    /// On the CPU its calls wait, since NumPy has no stream.
    suri::AnyQueue const& queue() const { return queue_; }

    template <class T>
    bool holds(py::handle array, char const* name) {
        return visit(array, name, [name](auto const& tensor) { return suri::holds<T>(tensor, name); });
    }

    template <class TView>
    TView view(py::handle array, char const* name) {
        return visit(array, name, [&](auto const& tensor) { return suri::fromDlpack<TView>(queue_, tensor, name); });
    }

    /// An array of the library's, which owns the buffer.
    template <class T, int N>
    py::object giveAway(suri::AnyBuffer<T, N>&& buffer) const {
        auto const held = std::make_shared<suri::AnyBuffer<T, N>>(std::move(buffer));
        std::shared_ptr<PyObject> const stream{stream_.inc_ref().ptr(), [](PyObject* object) {
                                                   py::gil_scoped_acquire const gil;
                                                   Py_DECREF(object);
                                               }};
        auto const capsule = [held, stream, queue = queue_](bool versioned) {
            return versioned ? wrap(suri::toDlpack(queue, std::move(*held), stream))
                             : wrap(suri::toDlpack<suri::dlpack::ManagedTensor>(queue, std::move(*held), stream));
        };
        return py::module_::import(library_.c_str()).attr("from_dlpack")(Export{arrays_[0].device, capsule});
    }

private:
    /// The capsule is not consumed: it holds the array's memory until the call ends.
    struct Array {
        py::handle object;
        py::tuple device;
        py::capsule capsule;
    };

    struct Latest {
        py::object stream; ///< It must outlive the queue.
        std::uintptr_t handle;
        suri::AnyQueue queue;
    };

    /// A subclass counts as its library's.
    static std::string libraryOf(py::handle array) {
        for (py::handle const type : py::type::handle_of(array).attr("__mro__"))
            if (auto name = type.attr("__module__").cast<std::string>(); name == "torch" || name == "cupy")
                return name;
        return "numpy";
    }

    /// A consumer renames the capsule, and calls the deleter itself.
    template <class Managed>
    static py::capsule wrap(Managed* tensor) {
        return py::capsule{tensor, capsuleName<Managed>, [](PyObject* self) {
                               if (PyCapsule_IsValid(self, capsuleName<Managed>) != 0) {
                                   auto* const unused =
                                       static_cast<Managed*>(PyCapsule_GetPointer(self, capsuleName<Managed>));
                                   unused->deleter(unused);
                               }
                           }};
    }

    suri::AnyQueue queueOn(suri::Device<suri::Any> const& device) {
        if (suri::isOn<suri::Cpu>(device))
            return suri::Queue{device, {.blocking = true}};
        if (library_ != "numpy") {
            bool const torch = library_ == "torch";
            py::object const cuda = py::module_::import(library_.c_str()).attr("cuda");
            stream_ = cuda.attr(torch ? "current_stream" : "get_current_stream")(device.index());
            streamHandle_ = stream_.attr(torch ? "cuda_stream" : "ptr").cast<std::uintptr_t>();
        }
        // Most calls are on the stream of the one before. The GIL guards this, and it outlives the interpreter.
        static auto& latest = *new std::optional<Latest>;
        if (!latest || latest->handle != streamHandle_ || latest->queue.device() != device) {
            auto* const native = reinterpret_cast<void*>(streamHandle_); // NOLINT(performance-no-int-to-ptr)
            latest.emplace(Latest{stream_, streamHandle_, {device, native}});
        }
        return latest->queue;
    }

    template <class Function>
    auto visit(py::handle object, char const* name, Function const& function)
        -> decltype(function(suri::dlpack::Tensor{})) {
        py::capsule const capsule = capsuleOf(object, name);
        if (std::string_view{capsule.name()} == capsuleName<suri::dlpack::VersionedTensor>)
            return function(*capsule.get_pointer<suri::dlpack::VersionedTensor>());
        return function(*capsule.get_pointer<suri::dlpack::ManagedTensor>());
    }

    py::capsule capsuleOf(py::handle object, char const* name) try {
        for (Array const& array : arrays_)
            if (array.object.is(object))
                return array.capsule;
        py::tuple const device = object.attr("__dlpack_device__")();
        auto const type = device[0].cast<int>();
        // Another kind of array makes our stream wait for its work. That is the default stream if we name none.
        py::object stream = py::none{};
        if (bool const onGpu = type == 2 || type == 10 || type == 13; onGpu && library_ != "numpy") {
            if (arrays_.empty() || Py_TYPE(object.ptr()) == Py_TYPE(arrays_[0].object.ptr()))
                stream = py::int_{-1};
            else if (streamHandle_ != 0)
                stream = py::int_{streamHandle_};
        }
        arrays_.push_back({object, device, askForCapsule(object, stream)});
        return arrays_.back().capsule;
    } catch (py::error_already_set& error) {
        std::string const reason = py::str{error.value()};
        py::raise_from(error, PyExc_TypeError,
                       ("`" + std::string{name} + "` gives no DLPack tensor: " + reason).c_str());
        throw py::error_already_set{};
    }

    /// The protocol has a consumer ask again if the producer knows no versions.
    static py::capsule askForCapsule(py::handle object, py::handle stream) try {
        return object.attr("__dlpack__")(py::arg{"max_version"} = py::make_tuple(1, 0), py::arg{"stream"} = stream);
    } catch (py::error_already_set const& error) {
        if (!error.matches(PyExc_TypeError))
            throw;
        return object.attr("__dlpack__")(py::arg{"stream"} = stream);
    }

    std::string library_;
    std::vector<Array> arrays_;
    py::object stream_ = py::none{};
    std::uintptr_t streamHandle_ = 0;
    suri::AnyQueue queue_;
};

} // namespace example
