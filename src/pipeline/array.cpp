#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <vector>

#include "core/text.hpp"
#include "isogrid/core/cast.hpp"
#include "pipeline/scalar.hpp"

namespace isogrid::detail {

namespace {

constexpr std::array<std::string_view, dtype_count> dtype_names{
    "bool",   "uint8", "int8",    "uint16",   "int16",   "uint32", "int32",
    "uint64", "int64", "float16", "bfloat16", "float32", "float64"};

constexpr auto number_types = std::apply(
    []<class... T>(T...) { return std::array<PixelType, dtype_count>{pixel_type_of<T>...}; }, NumberTypes{});

}  // namespace

std::string_view name_of(DType type) { return dtype_names.at(static_cast<std::size_t>(type)); }

DType dtype_named(std::string_view name) {
  const auto* const found = std::ranges::find(dtype_names, name);
  if (found != dtype_names.end()) return static_cast<DType>(found - dtype_names.begin());
  throw TypeError{text("isogrid has no type '", name, "'; it has ", listed(dtype_names))};
}

DType dtype_of(const PixelType& pixel) {
  const auto* const found = std::ranges::find_if(number_types, [&](const PixelType& number) {
    return number.kind == pixel.kind && number.channel_bytes == pixel.channel_bytes;
  });
  if (found != number_types.end()) return static_cast<DType>(found - number_types.begin());
  throw TypeError{text("a Pipeline takes numbers of the types ", listed(dtype_names), ", but these of ",
                       pixel.channel_bytes, " bytes are of none")};
}

PixelType pixel_of(DType type, int channels) {
  PixelType pixel = number_types.at(static_cast<std::size_t>(type));
  pixel.channels = channels;
  pixel.bytes *= channels;
  return pixel;
}

std::string pixel_text(const PixelType& pixel) {
  return text(pixel.channels, pixel.channels == 1 ? " channel of " : " channels of ",
              name_of(dtype_of(pixel)), pixel.masked ? " under a mask" : "");
}

Scalar Scalar::at(const Array& array, Index place) {
  Scalar scalar{.type = array.type};
  const int size = bytes_of(array.type);
  std::copy_n(array.data + place * size, size, scalar.bytes);
  return scalar;
}

Scalar Scalar::cast(DType to) const {
  if (to == type) return *this;
  const auto from = [&](auto number) {
    return with_dtype(to, [&]<class To>(To) { return of(saturate_cast<To>(number)); });
  };
  return with_dtype(type, [&]<class From>(From) {
    const auto number = load<From>(bytes);
    if constexpr (std::integral<From>)
      return from(saturate_cast<std::int64_t>(number));
    else
      return from(static_cast<double>(number));
  });
}

Array Array::copied(DType type, std::span<const Index> extents, const void* numbers) {
  Array array{.type = type, .rank = static_cast<int>(extents.size()), .owner = {}, .is_view = false};
  Index bytes = bytes_of(type);
  for (int axis = array.rank - 1; axis >= 0; bytes *= extents[axis--]) {
    array.extents[axis] = extents[axis];
    array.strides[axis] = bytes;
  }
  const auto* const first = static_cast<const std::byte*>(numbers);
  const auto copy = std::make_shared<std::vector<std::byte>>(first, first + bytes);
  array.data = copy->data();
  array.owner = copy;
  return array;
}

Index Array::count() const { return std::accumulate(extents, extents + rank, Index{1}, std::multiplies{}); }

bool Array::has_dense_rows(int inner_axes) const {
  Index dense = bytes_of(type);
  for (int axis = rank - 1; axis >= max(rank - 1 - inner_axes, 0); dense *= extents[axis--])
    if (extents[axis] > 1 && strides[axis] != dense) return count() == 0;
  return true;
}

bool Array::fits_view(int inner_axes) const {
  if (!has_dense_rows(inner_axes)) return false;
  const Region view = region(inner_axes);
  for (Index axis = view.rank - 1, inner = view.element_bytes(); axis >= 0; --axis) {
    if (view.strides[axis] < inner) return false;
    inner += max(view.extents[axis] - 1, Index{0}) * view.strides[axis];
  }
  return true;
}

Array Array::with_axis_moved(int from, int to) const {
  Array moved = *this;
  for (Index* const axes : {moved.extents, moved.strides})
    std::rotate(axes + min(from, to), axes + (from < to ? from + 1 : from), axes + max(from, to) + 1);
  return moved;
}

Region Array::region(int inner_axes) const {
  Region view{data, space, rank - inner_axes};
  Index inner =
      std::accumulate(extents + view.rank, extents + rank, Index{bytes_of(type)}, std::multiplies{});
  for (int axis = view.rank - 1; axis >= 0; --axis) {
    // Libraries put any stride on an axis that is never stepped along.
    view.extents[axis] = extents[axis];
    view.strides[axis] = extents[axis] > 1 && count() > 0 ? strides[axis] : inner;
    inner += max(extents[axis] - 1, Index{0}) * view.strides[axis];
  }
  return view;
}

Array array_of(const Region& view, DType type, std::initializer_list<Index> inner) {
  Array array{.type = type, .data = view.data, .space = view.space, .owner = {}};
  for (int axis = 0; axis < view.rank; ++axis) array.add_axis(view.extents[axis], view.strides[axis]);
  Index stride = view.element_bytes();
  for (const Index extent : inner) array.add_axis(extent, stride /= extent);
  return array;
}

}  // namespace isogrid::detail
