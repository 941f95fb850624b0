#pragma once

#include "isogrid/core/cast.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid {

/// What lies outside an image `abcd`. Wherever a Border is taken, so is a constant: a number or a Vec.
enum class Border {
  replicate,    ///< aaa|abcd|ddd
  reflect,      ///< cba|abcd|dcb
  reflect_101,  ///< dcb|abcd|cba
  wrap,         ///< bcd|abcd|abc
};

namespace detail {

template <class B>
concept BorderRule = std::same_as<B, Border> || Pixel<B>;

/// The position inside a length of 1 or more that stands for `position`.
ISOGRID_HD inline Index fold(Index position, Index length, Border border) {
  if (position >= 0 && position < length) return position;
  if (border == Border::replicate || length == 1) return position < 0 ? 0 : length - 1;
  const Index period = border == Border::wrap ? length : 2 * length - (border == Border::reflect ? 0 : 2);
  // Most positions are near the image, and spared the division.
  const Index turned = position >= -period && position < period ? position : position % period;
  const Index phase = turned < 0 ? turned + period : turned;
  return phase < length ? phase : period - phase - (border == Border::reflect ? 1 : 0);
}

/// The value where there is no pixel at all: the constant, or else 0.
template <class Value, BorderRule B>
ISOGRID_HD ISOGRID_INLINE Value blank(const B& border) {
  if constexpr (std::same_as<B, Border>)
    return Value{};
  else
    return make_pixel<Value>([&](int c) { return saturate_cast<ChannelOf<Value>>(channel(border, c)); });
}

/// `image.at` for any position.
template <class Image, BorderRule B>
ISOGRID_HD ISOGRID_INLINE typename Image::Value bordered_at(const Image& image, Index row, Index col,
                                                            const B& border) {
  const bool inside = row >= 0 && row < image.rows() && col >= 0 && col < image.cols();
  if constexpr (std::same_as<B, Border>) {
    if (image.rows() > 0 && image.cols() > 0)
      return image.at(fold(row, image.rows(), border), fold(col, image.cols(), border));
  } else {
    if (inside) return image.at(row, col);
  }
  return blank<typename Image::Value>(border);
}

}  // namespace detail

}  // namespace isogrid
