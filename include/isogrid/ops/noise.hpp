#pragma once

#include "isogrid/core/philox.hpp"
#include "isogrid/ops/levels.hpp"

namespace isogrid {
namespace detail {

struct Noise {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{
      .name = "add_noise", .cost = 100, .channels = ChannelUse::mixed, .uses_position = true};

  /// The channels that share one call of Philox.
  static constexpr int group = 4;

  std::uint64_t seed;
  Index first_item;
  float sigma;
  int first_group = 0;  ///< For a pixel that is handled a few channels at a time.

  template <Pixel P>
  ISOGRID_HD ISOGRID_INLINE WithChannel<P, float> operator()(const P& pixel, const Position& position) const {
    constexpr int groups = divide_up(channels_of<P>, group);
    const auto words = make_pixel<Vec<Vec<std::uint32_t, group>, groups>>([&](int i) {
      return random_words(seed, first_item + position.item, 1 + first_group + i, position.col, position.row);
    });
    const auto pairs = make_pixel<Vec<Vec<float, 2>, 2 * groups>>(
        [&](int i) { return normals_from(words[i / 2][i % 2 * 2], words[i / 2][i % 2 * 2 + 1]); });
    return make_pixel<WithChannel<P, float>>([&](int c) {
      return isogrid::fma(pairs[c / 2][c % 2], sigma, static_cast<float>(channel(pixel, c)));
    });
  }
};

}  // namespace detail

/// Adds Gaussian noise to each channel, to floats. The noise depends only on the seed, the position, and the
/// item's number, which is `first_item` plus its place in the batch.
ISOGRID_HD inline detail::Noise add_noise(float sigma, std::uint64_t seed, Index first_item = 0) {
  return {seed, first_item, detail::checked_factor(sigma, "add_noise", "sigma")};
}

}  // namespace isogrid
