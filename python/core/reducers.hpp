#pragma once

#include "images.hpp"

namespace isogrid::python {

/// The type of what the reducer of that name gives. Throws ValueError if there is none.
std::string_view reduced_dtype(const Images& images, std::string_view reducer);

/// `out` is dense, with a result for each channel, and with `each_item` for each item too.
void reduce_images(const Images& images, std::string_view reducer, bool each_item, nb::handle out,
                   std::uintptr_t stream);

}  // namespace isogrid::python
