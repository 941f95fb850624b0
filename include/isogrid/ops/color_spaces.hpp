#pragma once

#include "isogrid/core/exponential.hpp"
#include "isogrid/ops/levels.hpp"

// Conversions between RGB and other spaces. All give floats, on the scales of OpenCV's floats.
namespace isogrid {
namespace detail {

/// A color as the hexcone has it.
struct Hexcone {
  float sixths;  ///< Of a turn from red: from -1 to 5.
  float chroma, value;

  template <class T>
  ISOGRID_HD ISOGRID_INLINE static Hexcone of(const Vec<T, 3>& rgb) {
    const auto red = static_cast<float>(rgb[0]), green = static_cast<float>(rgb[1]),
               blue = static_cast<float>(rgb[2]);
    const float value = max(red, max(green, blue)),
                chroma = unfused_difference(value, min(red, min(green, blue)));
    const bool is_red = value == red, is_green = value == green;
    const float ahead = select(is_red, green, select(is_green, blue, red)),
                behind = select(is_red, blue, select(is_green, red, green));
    const float turn = rounded_quotient(unfused_difference(ahead, behind), select(chroma == 0, 1.0f, chroma));
    return {unfused_sum(turn, select(is_red, 0.0f, select(is_green, 2.0f, 4.0f))), chroma, value};
  }

  /// For any number of sixths.
  ISOGRID_HD ISOGRID_INLINE Vec<float, 3> rgb() const {
    const float hue = isogrid::fma(floor(unfused_product(sixths, 1.0f / 6)), -6.0f, sixths);
    // Each channel is full within a sixth of its own hue, and falls away over the next.
    const auto away = [&](int own) { return abs(unfused_difference(hue, static_cast<float>(own))); };
    // Clipping would lose a hue that is NaN, so the chroma carries it.
    const float span = isogrid::fma(hue, 0.0f, chroma);
    const auto level = [&](float fallen) { return isogrid::fma(-span, clipped(fallen, 1), value); };
    return {level(2 - away(3)), level(away(2) - 1), level(away(4) - 1)};
  }
};

struct RgbToHsv {
  using Takes = RgbOf<BytesWordsOrFloats>;
  static constexpr StepTraits traits{.name = "rgb_to_hsv", .cost = 14, .channels = ChannelUse::mixed};

  template <TunedChannel T>
  ISOGRID_HD ISOGRID_INLINE Vec<float, 3> operator()(const Vec<T, 3>& rgb) const {
    const auto [sixths, chroma, value] = Hexcone::of(rgb);
    return {isogrid::fma(sixths, 60.0f, select(sixths < 0, 360.0f, 0.0f)),
            rounded_quotient(chroma, select(value == 0, 1.0f, abs(value))), value};
  }
};

struct HsvToRgb {
  using Takes = Vec<float, 3>;
  static constexpr StepTraits traits{.name = "hsv_to_rgb", .cost = 7, .channels = ChannelUse::mixed};

  template <std::same_as<float> T>
  ISOGRID_HD ISOGRID_INLINE Vec<float, 3> operator()(const Vec<T, 3>& hsv) const {
    return Hexcone{unfused_product(hsv[0], 1.0f / 60), unfused_product(hsv[1], hsv[2]), hsv[2]}.rgb();
  }
};

ISOGRID_HD ISOGRID_INLINE float dot(const Vec<float, 3>& values, float a, float b, float c) {
  return isogrid::fma(values[0], a, isogrid::fma(values[1], b, unfused_product(values[2], c)));
}

/// For a positive base.
ISOGRID_HD ISOGRID_INLINE float power_of_finite(float base, float exponent) {
  return isogrid::exp2(unfused_product(log2_of_finite(base), exponent));
}

/// The white of D65, whose Y is 1; and where the cube root of CIE Lab takes over from a line.
inline constexpr float white_x = 0.950456f, white_z = 1.088754f, lab_knee = 6.0f / 29;
inline constexpr float lab_slope = 1 / (3 * lab_knee * lab_knee), lab_offset = 4.0f / 29;

template <class White>
struct RgbToLab {
  using Takes = RgbOf<TakenWithWhite<White>>;
  static constexpr StepTraits traits{.name = "rgb_to_lab", .cost = 70, .channels = ChannelUse::mixed};

  White white;

  template <LevelsUpTo<White> T>
  ISOGRID_HD ISOGRID_INLINE Vec<float, 3> operator()(const Vec<T, 3>& rgb) const {
    const auto light = make_pixel<Vec<float, 3>>([&](int c) {
      const float level = clamp(fraction_of_white(rgb[c], white), 0, 1);
      return select(level > 0.04045f, power_of_finite(isogrid::fma(level, 1 / 1.055f, 0.055f / 1.055f), 2.4f),
                    unfused_product(level, 1 / 12.92f));
    });
    const auto curve = [](float t) {
      return select(t > lab_knee * lab_knee * lab_knee, power_of_finite(t, 1.0f / 3),
                    isogrid::fma(t, lab_slope, lab_offset));
    };
    const float x = curve(dot(light, 0.412453f / white_x, 0.357580f / white_x, 0.180423f / white_x)),
                y = curve(dot(light, 0.212671f, 0.715160f, 0.072169f)),
                z = curve(dot(light, 0.019334f / white_z, 0.119193f / white_z, 0.950227f / white_z));
    return {isogrid::fma(y, 116.0f, -16.0f), unfused_product(unfused_difference(x, y), 500.0f),
            unfused_product(unfused_difference(y, z), 200.0f)};
  }
};

struct LabToRgb {
  using Takes = Vec<float, 3>;
  static constexpr StepTraits traits{.name = "lab_to_rgb", .cost = 42, .channels = ChannelUse::mixed};

  float white;

  template <std::same_as<float> T>
  ISOGRID_HD ISOGRID_INLINE Vec<float, 3> operator()(const Vec<T, 3>& lab) const {
    const auto straighten = [](float t) {
      return select(t > lab_knee, unfused_product(unfused_product(t, t), t),
                    unfused_product(unfused_difference(t, lab_offset), 1 / lab_slope));
    };
    const float y = isogrid::fma(lab[0], 1.0f / 116, lab_offset);
    const Vec<float, 3> xyz{straighten(isogrid::fma(lab[1], 1.0f / 500, y)), straighten(y),
                            straighten(isogrid::fma(lab[2], -1.0f / 200, y))};
    const auto level = [&](float of_x, float of_y, float of_z) {
      const float light =
          clamp(dot(xyz, unfused_product(of_x, white_x), of_y, unfused_product(of_z, white_z)), 0, 1);
      return unfused_product(
          select(light > 0.0031308f, isogrid::fma(power_of_finite(light, 1 / 2.4f), 1.055f, -0.055f),
                 unfused_product(light, 12.92f)),
          white);
    };
    return {level(3.240479f, -1.53715f, -0.498535f), level(-0.969256f, 1.875991f, 0.041556f),
            level(0.055648f, -0.204043f, 1.057311f)};
  }
};

}  // namespace detail

/// The hue in degrees from 0 to 360, the saturation from 0 to 1, and the value on the scale of the input.
ISOGRID_CONSTANT detail::RgbToHsv rgb_to_hsv{};
ISOGRID_CONSTANT detail::HsvToRgb hsv_to_rgb{};

/// sRGB to CIE Lab under D65, with L from 0 to 100. See ops/levels.hpp for `white`.
template <detail::WhiteLevel White = detail::WhiteOfType>
ISOGRID_HD detail::RgbToLab<detail::KeptWhite<White>> rgb_to_lab(White white = {}) {
  return {detail::checked_white(white)};
}

/// To sRGB from 0 to `white`. Colors that it lacks are clipped.
ISOGRID_HD inline detail::LabToRgb lab_to_rgb(float white = 255) { return {detail::checked_white(white)}; }

}  // namespace isogrid
