#pragma once

#include "isogrid/steps/stencils/stencil_definition.hpp"

namespace isogrid {

/// The colors of a sensor's top left four pixels, row by row.
enum class Bayer { rggb, grbg, gbrg, bggr };

namespace detail {

/// Stands for a set of types in error messages.
struct OneChannelOfBytesWordsOrFloats;

struct Demosaic {
  using Takes = OneChannelOfBytesWordsOrFloats;
  static constexpr StepTraits traits{
      .name = "demosaic", .cost = 2, .channels = ChannelUse::mixed, .uses_position = true};

  Bayer layout;

  template <TunedChannel T>
  ISOGRID_HD ISOGRID_INLINE Vec<T, 3> operator()(const Window<T, 3, 3>& window,
                                                 const Position& position) const {
    // Integers round half up, as in OpenCV.
    const auto mean = [](auto total, int count) {
      if constexpr (std::integral<T>)
        return static_cast<T>(static_cast<unsigned>(total + count / 2) / count);
      else
        return unfused_product(total, 1 / static_cast<float>(count));
    };
    const auto opposite = [&](int down, int right) {
      return unfused_sum(+window(down, right), +window(-down, -right));
    };
    const T own = window(0, 0), beside = mean(opposite(0, 1), 2), above = mean(opposite(1, 0), 2),
            sides = mean(opposite(0, 1) + opposite(1, 0), 4),
            corners = mean(opposite(1, 1) + opposite(1, -1), 4);
    // The two bits of a layout are the row and the column of its red pixel.
    const bool red_row = ((position.row ^ static_cast<int>(layout) >> 1) & 1) == 0,
               red_col = ((position.col ^ static_cast<int>(layout)) & 1) == 0;
    const auto color = [&](bool in_its_row, bool in_its_col) {
      return select(in_its_col, select(in_its_row, own, above), select(in_its_row, beside, corners));
    };
    return {color(red_row, red_col),
            select(red_col, select(red_row, sides, own), select(red_row, own, sides)),
            color(!red_row, !red_col)};
  }
};

}  // namespace detail
}  // namespace isogrid
