#include "isogrid/interop/foreign.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "core/text.hpp"

namespace isogrid::detail {

namespace {

/// The axes of a foreign array, with strides in bytes.
struct Axes {
  std::vector<Index> extents, strides;

  int rank() const { return static_cast<int>(extents.size()); }
};

std::string name_of(NumberType number) {
  switch (number.kind) {
    case NumberType::signed_integer: return text("int", number.bits);
    case NumberType::unsigned_integer: return text("uint", number.bits);
    case NumberType::floating: return text("float", number.bits);
    case NumberType::bfloat: return text("bfloat", number.bits);
    case NumberType::complex: return text("complex", number.bits);
    case NumberType::boolean: return "bool";
  }
  return text("type ", static_cast<int>(number.kind), " of ", number.bits, " bits");
}

std::string name_of(const ViewType& type) {
  const std::string channel = name_of(type.number);
  return text("View<", type.is_vec ? text("Vec<", channel, ", ", type.channels, ">") : channel, ", ",
              type.rank, ">");
}

Axes axes_of(const Foreign& array, Index element_bytes) {
  double elements = 1;
  for (const Index length : array.extents) {
    checked<Index>(length, "as_view: an extent", 0);
    elements *= static_cast<double>(std::max<Index>(length, 1));
  }
  if (elements > static_cast<double>(max_elements)) throw_too_many_elements(array.extents);

  Axes axes{{array.extents.begin(), array.extents.end()}, std::vector<Index>(array.extents.size())};
  Index dense = element_bytes;
  for (std::size_t axis = axes.extents.size(); axis-- > 0; dense *= axes.extents[axis]) {
    // A stride that no int64 holds counts as 0, and so is refused wherever it matters.
    if (array.strides.empty())
      axes.strides[axis] = dense;
    else if (__builtin_mul_overflow(array.strides[axis], array.stride_unit, &axes.strides[axis]))
      axes.strides[axis] = 0;
  }
  return axes;
}

[[noreturn]] void throw_bad_strides(const Foreign& array, const Axes& axes, int axis, std::string_view need) {
  throw ShapeError{text("as_view: the ", array.name, " of ", shape_text(axes.extents), " has strides of ",
                        listed(axes.strides), " bytes, but a View needs ", need, " on axis ", axis,
                        "; make it contiguous in row-major order first")};
}

/// The first `rank` axes. Libraries put any stride on an axis that is never stepped along, so those are made
/// anew.
Region region_from(const Foreign& array, const Axes& axes, int rank, Index element_bytes) {
  Region region{const_cast<std::byte*>(static_cast<const std::byte*>(array.data)), array.space, rank};
  std::copy_n(axes.extents.begin(), rank, region.extents);
  const bool empty = region.count() == 0;
  if (array.data == nullptr && !empty)
    throw ShapeError{
        text("as_view: the ", array.name, " of ", shape_text(axes.extents), " has a null pointer")};

  Index inner_bytes = element_bytes;
  for (int axis = rank - 1; axis >= 0; --axis) {
    const Index steps = std::max<Index>(region.extents[axis] - 1, 0);
    const Index stride = empty || steps == 0 ? inner_bytes : axes.strides[static_cast<std::size_t>(axis)];
    if (axis == rank - 1 && stride != element_bytes)
      throw_bad_strides(array, axes, axis, text(element_bytes));
    if (stride < inner_bytes) throw_bad_strides(array, axes, axis, text(inner_bytes, " or more"));
    if (steps > 0 && stride > (std::numeric_limits<Index>::max() - inner_bytes) / steps)
      throw_bad_strides(array, axes, axis, "one that stays within 2^63 bytes");
    region.strides[axis] = stride;
    inner_bytes += steps * stride;
  }
  return region;
}

}  // namespace

Region region_of_elements(const Foreign& array, Index element_bytes) {
  const Axes axes = axes_of(array, element_bytes);
  return region_from(array, axes, axes.rank(), element_bytes);
}

Region region_of_numbers(const Foreign& array, NumberType number, int channels, const ViewType& wanted) {
  if (array.extents.empty())
    throw ShapeError{text("as_view: the ", array.name, " has no axes, but a ", name_of(wanted), " has ",
                          wanted.rank, "; give it its size first")};
  const Index number_bytes = number.bits / CHAR_BIT;
  Axes axes = axes_of(array, number_bytes * channels);
  if (channels != 1) {
    axes.extents.push_back(channels);
    axes.strides.push_back(number_bytes);
  }
  const auto mismatch = [&] {
    return text("as_view: the ", array.name, " is ", shape_text(axes.extents), " of ", name_of(number),
                ", but a ", name_of(wanted));
  };
  if (number != wanted.number)
    throw ValueError{
        text(mismatch(), " holds ", name_of(wanted.number), "; view it as it is, and cast in a chain")};

  const bool has_channel_axis = wanted.is_vec && (wanted.channels > 1 || axes.rank() > wanted.rank);
  if (axes.rank() != wanted.rank + (has_channel_axis ? 1 : 0) ||
      (has_channel_axis && axes.extents.back() != wanted.channels))
    throw ShapeError{text(mismatch(), " needs ", wanted.rank, wanted.rank == 1 ? " axis" : " axes",
                          has_channel_axis ? text(" and then ", wanted.channels, " channels") : "",
                          "; change the View's rank or its channels")};
  if (wanted.channels > 1 && axes.strides.back() != number_bytes && std::ranges::min(axes.extents) > 0)
    throw_bad_strides(array, axes, wanted.rank, text(number_bytes));
  return region_from(array, axes, wanted.rank, number_bytes * wanted.channels);
}

void require_whole_strides(const Region& region, NumberType number, std::string_view call) {
  const Index number_bytes = number.bits / CHAR_BIT;
  for (int axis = 0; axis < region.rank; ++axis)
    if (region.strides[axis] % number_bytes != 0)
      throw ShapeError{text(call, ": the view has a stride of ", region.strides[axis], " bytes on axis ",
                            axis, ", but the other library needs a multiple of the ", number_bytes, " of a ",
                            name_of(number), "; copy it into a Buffer first")};
}

}  // namespace isogrid::detail
