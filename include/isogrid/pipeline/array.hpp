#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "isogrid/memory/view.hpp"
#include "isogrid/planner/declaration.hpp"

// Numbers whose type is known only at run time.
namespace isogrid::detail {

enum class DType {
  boolean,
  uint8,
  int8,
  uint16,
  int16,
  uint32,
  int32,
  uint64,
  int64,
  float16,
  bfloat16,
  float32,
  float64,
};

inline constexpr int dtype_count = static_cast<int>(DType::float64) + 1;

/// NumPy's name.
std::string_view name_of(DType type);
/// Throws TypeError for any other name.
DType dtype_named(std::string_view name);
/// Of a pixel's channels. Throws TypeError if they are no numbers, or of a type that is not listed.
DType dtype_of(const PixelType& pixel);
PixelType pixel_of(DType type, int channels = 1);
inline int bytes_of(DType type) { return pixel_of(type).bytes; }

/// Numbers at any strides: the pixels of a source or a sink, or a parameter of a step.
struct Array {
  static constexpr int most_axes = max_rank + 1;

  DType type = DType::uint8;
  std::byte* data = nullptr;
  Space space = Space::host;
  int rank = 0;
  Index extents[most_axes]{};
  Index strides[most_axes]{};  ///< In bytes.
  std::shared_ptr<void> owner;

  /// It belongs to the caller, and is read when the kernel runs. Else it is a dense copy on the host.
  bool is_view = true;
  /// Written as bare numbers, whose type the step chooses to suit its pixels.
  bool is_weak = false;

  /// A dense copy of the numbers.
  static Array copied(DType type, std::span<const Index> extents, const void* numbers);

  std::span<const Index> shape() const { return {extents, static_cast<std::size_t>(rank)}; }
  Index count() const;

  void add_axis(Index extent, Index stride) {
    extents[rank] = extent;
    strides[rank++] = stride;
  }

  /// Whether each element that the last `inner_axes` make lies in one piece, and so does each row of those.
  bool has_dense_rows(int inner_axes) const;

  /// Whether a View could have such elements: its rows are dense, and no axis lies within another.
  bool fits_view(int inner_axes) const;

  Array with_axis_moved(int from, int to) const;

  /// As a view of such elements. Only if it `has_dense_rows`.
  Region region(int inner_axes) const;
};

/// The view, with the axes `inner` for the numbers of each element.
Array array_of(const Region& view, DType type, std::initializer_list<Index> inner);

/// A view of pixels, with a last axis for their channels.
template <class T, int Rank>
Array array_of_pixels(const View<T, Rank>& view) {
  using P = std::remove_const_t<T>;
  return array_of(region_of(view), dtype_of(pixel_type_of<P>), {channels_of<P>});
}

}  // namespace isogrid::detail
