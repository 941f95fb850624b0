#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "isogrid/memory/executor.hpp"
#include "isogrid/pipeline/array.hpp"

// Python's arrays, through DLPack.
namespace isogrid::python {

namespace nb = nanobind;
using detail::Array;

/// The number of a GPU, or this.
inline constexpr int on_host = -1;

/// An array, which keeps Python's alive.
struct Borrowed : Array {
  int device = on_host;
  bool has_channel_axis = true;  ///< Of images, as they were given.
};

enum class Use { read, write };

/// `role` names it in errors. Throws TypeError or ShapeError for what is no array of real numbers, and
/// ValueError if it is to be written but is read-only.
Borrowed borrow(nb::handle array, std::string_view role, Use use = Use::read);

/// The same for an image or a batch. It gets an axis for its channels if it has none, and that comes last.
Borrowed borrow_images(nb::handle array, std::string_view role, bool channels_first, Use use = Use::read);

/// Throws SpaceError unless the two are one device.
void require_same_device(int images, int other, std::string_view role);

Executor executor_on(int device, std::uintptr_t stream);

/// Uninitialized memory, as an object with `__dlpack__`.
nb::object new_array(const std::vector<std::size_t>& shape, std::string_view dtype, int device);

}  // namespace isogrid::python
