// The compiled part of the Python package. python/isogrid/_core.pyi has its types.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "augment.hpp"
#include "jit/compiler.hpp"
#include "pipeline/call.hpp"
#include "reducers.hpp"
#include "whole_arrays.hpp"

namespace isogrid::python {

namespace {

void raise_in_python(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const TypeError& error) {
    PyErr_SetString(PyExc_TypeError, error.what());
  } catch (const OutOfMemory& error) {
    PyErr_SetString(PyExc_MemoryError, error.what());
  } catch (const ShapeError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const ValueError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const SpaceError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  }
}

std::optional<int> common_device(std::optional<int> earlier, std::optional<int> later) {
  if (earlier && later) require_same_device(*earlier, *later, "an array among the steps' parameters");
  return earlier ? earlier : later;
}

/// An argument is a text, some Images, or a tuple of an array and whether its numbers were written bare. An
/// array on the host is dense, and is copied.
Steps make_step(std::string_view name, const nb::dict& given) {
  Arguments arguments;
  std::optional<int> device;
  for (const auto [key, value] : given) {
    auto& [parameter, argument] = arguments.emplace_back(nb::cast<std::string>(key), Argument{});
    if (nb::isinstance<nb::str>(value)) {
      argument = nb::cast<std::string>(value);
    } else if (nb::isinstance<Images>(value)) {
      const auto& image = nb::cast<const Images&>(value);
      device = common_device(device, image.device);
      argument = image.chain;
    } else if (const Borrowed array = borrow(value[0], parameter); array.device != on_host) {
      device = common_device(device, array.device);
      argument = Array{array};
    } else {
      Array copy = Array::copied(array.type, array.shape(), array.data);
      copy.is_weak = nb::cast<bool>(value[1]);
      argument = copy;
    }
  }
  return {step(name, arguments), device};
}

nb::object default_of(const Argument& argument) {
  if (argument.array() != nullptr) return nb::int_(detail::Scalar::at(*argument.array(), 0).as<int>());
  return argument.empty() ? nb::none() : nb::cast(argument.text());
}

nb::list list_of_steps() {
  // In the order of Kind.
  constexpr const char* kinds[] = {"integer", "wide_integer", "real",    "text",     "dtype",  "formula",
                                   "border",  "fill",         "numbers", "constant", "number", "matrix",
                                   "boxes",   "floats",       "table",   "choice"};
  nb::list steps;
  for (const detail::StepKind& kind : detail::step_kinds()) {
    nb::list parameters;
    for (const detail::Parameter& each : kind.parameters)
      parameters.append(nb::make_tuple(each.name, kinds[static_cast<int>(each.kind)], each.by_keyword,
                                       !each.otherwise, default_of(each.otherwise.value_or(Argument{}))));
    if (kind.in_python) steps.append(nb::make_tuple(kind.name, kind.summary, parameters));
  }
  return steps;
}

/// The extents with no channels, whether all images have them, the channels or None for no such axis, and the
/// type.
nb::tuple form_of(const Images& images) {
  const detail::Shape& shape = images.chain.shape();
  const int channels = images.chain.channels();
  const std::span<const Index> axes = shape.extents();
  return nb::make_tuple(
      axes.size() == 2 ? nb::make_tuple(axes[0], axes[1]) : nb::make_tuple(axes[0], axes[1], axes[2]),
      shape.uniform() || shape.items() == 0,
      images.has_channel_axis || channels > 1 ? std::optional{channels} : std::nullopt, images.chain.dtype());
}

}  // namespace

}  // namespace isogrid::python

NB_MODULE(_core, module) {  // NOLINT: the macro's own names
  using namespace isogrid;
  using namespace isogrid::python;
  nb::register_exception_translator(raise_in_python);
  // A pipeline in a global of another module may outlive this one, which is no leak.
  nb::set_leak_warnings(false);
  module.attr("version") = ISOGRID_VERSION;

  nb::class_<Steps>(module, "Steps")
      .def(nb::init<>())
      .def("only_for",
           [](const Steps& steps, const std::vector<bool>& flags) {
             return Steps{only_for(flags, steps.pipeline), steps.device};
           })
      .def("then", [](const Steps& earlier, const Steps& later) {
        return Steps{earlier.pipeline | later.pipeline, common_device(earlier.device, later.device)};
      });
  define_augmentation(module);

  nb::class_<Images>(module, "Images")
      .def("form", form_of)
      .def("require_one_size", [](const Images& images) { images.chain.shape().require_uniform(); })
      .def("describe", [](const Images& images) { return describe(images.chain); })
      .def("geometry", [](const Images& images) { return geometry_of(images.chain); })
      .def("tells_items_apart", tells_items_apart)
      .def("item", one_item)
      .def("write", write_images)
      .def("integrate", integrate_images)
      .def("write_nv12", write_nv12_planes)
      .def("reduced_dtype", reduced_dtype)
      .def("reduce", reduce_images)
      .def("count", count_values, nb::arg(), nb::arg().none(), nb::arg(), nb::arg());

  module.def("list_of_steps", list_of_steps)
      .def("make_step", make_step)
      .def("read_images", read_images)
      .def("read_list", read_list)
      .def("read_yuv", read_yuv)
      .def("scan", scan_values)
      .def("sort", sort_rows, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg())
      .def("nms", suppress_boxes, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg())
      .def("reduce_by_key", reduce_runs)
      .def("new_array", new_array)
      .def(
          "wait", [](int device, std::uintptr_t stream) { executor_on(device, stream).sync(); },
          nb::call_guard<nb::gil_scoped_release>())
      .def("look_for_nvrtc_in", detail::look_for_nvrtc_in)
      .def("compiler_counts", [] {
        return nb::make_tuple(detail::compiler_counts().compiled, detail::compiler_counts().found_on_disk);
      });
}
