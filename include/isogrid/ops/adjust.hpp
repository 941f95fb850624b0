#pragma once

#include "isogrid/ops/color_spaces.hpp"

// torchvision's adjustments of RGB. They keep the type, clip to the range from 0 to white, and cut the
// fraction off integers as it does. See ops/levels.hpp for `white`.
namespace isogrid {
namespace detail {

/// Clips to the range from 0 to white, and cuts the fraction off an integer.
template <class T>
ISOGRID_HD ISOGRID_INLINE T truncated(float level, float white) {
  if constexpr (std::integral<T>)
    return static_cast<T>(static_cast<int>(clipped(level, white)));
  else
    return clamp(level, 0, white);
}

/// From the fraction of white. Integers stretch to just under white + 1, so that each gets an equal share.
template <class T>
ISOGRID_HD ISOGRID_INLINE T level_of(float fraction, float white) {
  if constexpr (std::integral<T>)
    return truncated<T>(unfused_product(fraction, white + 0.999f), white);
  else
    return unfused_product(fraction, white);
}

template <class T>
ISOGRID_HD ISOGRID_INLINE T blended(T level, float other, float factor, float white) {
  return truncated<T>(isogrid::fma(other, unfused_difference(1.0f, factor),
                                   unfused_product(static_cast<float>(level), factor)),
                      white);
}

template <Pixel P>
ISOGRID_HD ISOGRID_INLINE float torchvision_gray(const P& pixel) {
  const auto level = [&](int c) { return static_cast<float>(channel(pixel, c)); };
  if constexpr (channels_of<P> == 1) {
    return level(0);
  } else {
    const float exact =
        isogrid::fma(level(2), 0.114f, isogrid::fma(level(1), 0.587f, unfused_product(level(0), 0.2989f)));
    return std::integral<ChannelOf<P>> ? floor(exact) : exact;
  }
}

template <class White>
struct Brightness {
  using Takes = TakenWithWhite<White>;
  static constexpr StepTraits traits{.name = "adjust_brightness", .cost = 4};

  float factor;
  White white;

  template <LevelsUpTo<White> P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const P& pixel) const {
    using T = ChannelOf<P>;
    return make_pixel<P>([&](int c) {
      return truncated<T>(unfused_product(static_cast<float>(channel(pixel, c)), factor), white_of<T>(white));
    });
  }
};

template <class White>
struct Saturation {
  using Takes = RgbOf<TakenWithWhite<White>>;
  static constexpr StepTraits traits{.name = "adjust_saturation", .cost = 7, .channels = ChannelUse::mixed};

  float factor;
  White white;

  template <LevelsUpTo<White> T>
  ISOGRID_HD ISOGRID_INLINE Vec<T, 3> operator()(const Vec<T, 3>& rgb) const {
    const float level = torchvision_gray(rgb);
    return make_pixel<Vec<T, 3>>([&](int c) { return blended(rgb[c], level, factor, white_of<T>(white)); });
  }
};

struct Hue {
  using Takes = RgbOf<BytesWordsOrFloats>;
  static constexpr StepTraits traits{.name = "adjust_hue", .cost = 18, .channels = ChannelUse::mixed};

  float turn;

  template <TunedChannel T>
  ISOGRID_HD ISOGRID_INLINE Vec<T, 3> operator()(const Vec<T, 3>& rgb) const {
    Hexcone color = Hexcone::of(rgb);
    color.sixths = isogrid::fma(turn, 6.0f, color.sixths);
    const Vec<float, 3> turned = color.rgb();
    const float white = std::integral<T> ? white_of<T>(WhiteOfType{}) : 1;
    return make_pixel<Vec<T, 3>>(
        [&](int c) { return level_of<T>(unfused_product(turned[c], rounded_quotient(1.0f, white)), white); });
  }
};

template <class White>
struct Gamma {
  using Takes = TakenWithWhite<White>;
  static constexpr StepTraits traits{.name = "adjust_gamma", .cost = 48};

  float gamma, gain;
  White white;

  template <LevelsUpTo<White> P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const P& pixel) const {
    using T = ChannelOf<P>;
    return make_pixel<P>([&](int c) {
      const float curved = isogrid::pow(fraction_of_white(channel(pixel, c), white), gamma);
      return level_of<T>(clamp(unfused_product(curved, gain), 0, 1), white_of<T>(white));
    });
  }
};

}  // namespace detail

template <detail::WhiteLevel White = detail::WhiteOfType>
ISOGRID_HD detail::Brightness<detail::KeptWhite<White>> adjust_brightness(float factor, White white = {}) {
  return {detail::checked_factor(factor, "adjust_brightness"), detail::checked_white(white)};
}

/// A factor of 0 gives gray.
template <detail::WhiteLevel White = detail::WhiteOfType>
ISOGRID_HD detail::Saturation<detail::KeptWhite<White>> adjust_saturation(float factor, White white = {}) {
  return {detail::checked_factor(factor, "adjust_saturation"), detail::checked_white(white)};
}

/// By that part of a turn, from -0.5 to 0.5.
ISOGRID_HD inline detail::Hue adjust_hue(float turn) {
  return {detail::checked_range(turn, -0.5f, 0.5f, "adjust_hue", "the turn", "one from -0.5 to 0.5")};
}

/// white * gain * (value / white) ^ gamma
template <detail::WhiteLevel White = detail::WhiteOfType>
ISOGRID_HD detail::Gamma<detail::KeptWhite<White>> adjust_gamma(float gamma, float gain = 1,
                                                                White white = {}) {
  return {detail::checked_factor(gamma, "adjust_gamma", "gamma"),
          detail::checked_factor(gain, "adjust_gamma", "the gain"), detail::checked_white(white)};
}

}  // namespace isogrid
