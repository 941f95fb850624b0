#pragma once

#include <nanobind/nanobind.h>

namespace isogrid::python {

/// Adds the classes Draws and Geometry. They take and give lists, with an entry for each item or label.
void define_augmentation(nanobind::module_& module);

}  // namespace isogrid::python
