#pragma once

#include "isogrid/core/cast.hpp"
#include "isogrid/core/rect.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid {
namespace detail {

template <class Fill>
struct Erase {
  using Takes = TakenWith<Fill>;
  static constexpr StepTraits traits{
      .name = "erase", .cost = 3, .channels = ChannelUse::mixed, .uses_position = true};

  Rect box;  ///< No side is negative.
  Fill fill;

  template <PixelFor<Fill> P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const P& pixel, const Position& position) const {
    const auto covers = [](unsigned place, int first, int length) {
      return place - first < static_cast<unsigned>(length);
    };
    const bool inside = both(covers(position.row, box.y, box.height), covers(position.col, box.x, box.width));
    return make_pixel<P>([&](int c) {
      return select(inside, saturate_cast<ChannelOf<P>>(channel(fill, c)), channel(pixel, c));
    });
  }
};

}  // namespace detail

/// Fills the box, as far as it lies in the image. A box of no area erases nothing.
template <detail::Pixel Fill = int>
ISOGRID_HD detail::Erase<Fill> erase(Rect box, Fill fill = 0) {
  return {{.x = box.x, .y = box.y, .width = max(box.width, 0), .height = max(box.height, 0)}, fill};
}

}  // namespace isogrid
