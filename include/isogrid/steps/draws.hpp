#pragma once

#include "isogrid/core/philox.hpp"
#include "isogrid/core/rect.hpp"
#include "isogrid/ops/levels.hpp"
#include "isogrid/steps/geometry/matrices.hpp"

// The random parameters of augmentations, with torchvision's distributions and defaults.
namespace isogrid {

struct Interval {
  float low, high;
};

struct ResizedCropRanges {
  Interval scale{0.08f, 1};            ///< The part of the image's area.
  Interval ratio{3.0f / 4, 4.0f / 3};  ///< The width over the height.
};

struct ErasingRanges {
  Interval scale{0.02f, 0.33f};
  Interval ratio{0.3f, 3.3f};  ///< The height over the width.
};

struct AffineRanges {
  Interval degrees{0, 0};     ///< Clockwise.
  Vec<float, 2> translate{};  ///< The furthest shift to either side, as parts of the width and the height.
  Interval scale{1, 1};
  Interval shear{0, 0};  ///< In degrees, along the rows.
};

/// The arguments of the four adjustments. As ranges, how far each may lie from the value that changes
/// nothing.
struct ColorJitter {
  float brightness = 0, contrast = 0, saturation = 0, hue = 0;
};

/// The random numbers of one item. The same seed, item and calls give the same bits on every machine, and in
/// a kernel. A range that is reversed or makes no sense is a ValueError.
class Draws {
 public:
  ISOGRID_HD Draws(std::uint64_t seed, Index item) : seed_{seed}, item_{item} {}

  ISOGRID_HD float uniform(float low = 0, float high = 1) {
    const float span = detail::checked_factor(high - low, "Draws", "a range's end less its start");
    return min(isogrid::fma(detail::unit_from(next()[0]), span, low), high);
  }

  /// Both ends are included.
  ISOGRID_HD int integer(int low, int high) {
    const Index span = Index{high} - low;
    detail::checked_factor(static_cast<float>(span), "Draws", "a range's end less its start");
    return static_cast<int>(low + static_cast<Index>(next()[0] * static_cast<std::uint64_t>(span + 1) >> 32));
  }

  ISOGRID_HD bool chance(float probability = 0.5f) {
    return uniform() < detail::checked_range(probability, 0, 1, "Draws", "a probability", "one from 0 to 1");
  }

  ISOGRID_HD float normal(float center = 0, float sigma = 1) {
    const Vec<std::uint32_t, 4> words = next();
    return isogrid::fma(detail::normals_from(words[0], words[1])[0],
                        detail::checked_factor(sigma, "Draws", "sigma"), center);
  }

  /// A box for `crop`. If ten tries give none that fits, it is the middle of the image.
  ISOGRID_HD Rect resized_crop(Size image, const ResizedCropRanges& ranges = {}) {
    for (int attempt = 0; attempt < attempts; ++attempt)
      if (const Size size = size_within(image, ranges.scale, ranges.ratio);
          min(size.width, size.height) > 0 && size.width <= image.width && size.height <= image.height)
        return placed(size, image);
    const auto side = [](float length, int most) { return clamp(saturate_cast<int>(length), 1, most); };
    const int width = side(static_cast<float>(image.height) * ranges.ratio.high, image.width),
              height = side(detail::rounded_quotient(static_cast<float>(image.width), ranges.ratio.low),
                            image.height);
    return {
        .x = (image.width - width) / 2, .y = (image.height - height) / 2, .width = width, .height = height};
  }

  /// A box for `erase`. If ten tries give none that fits, it has no area.
  ISOGRID_HD Rect erasing(Size image, const ErasingRanges& ranges = {}) {
    for (int attempt = 0; attempt < attempts; ++attempt)
      if (const auto [height, width] = size_within(image, ranges.scale, ranges.ratio);
          width < image.width && height < image.height)
        return placed({.width = width, .height = height}, image);
    return {};
  }

  /// A matrix for a `warp` to the same size: a shear, a turn and a zoom around the center, and a shift by
  /// whole pixels.
  ISOGRID_HD Affine affine(Size image, const AffineRanges& ranges) {
    using detail::rounded_quotient, detail::unfused_product;
    const auto direction = [&](Interval degrees, float limit, const char* role, const char* wanted) {
      for (int end = 0; end < 2; ++end)
        detail::checked_range(end == 0 ? degrees.low : degrees.high, -limit, limit, "Draws", role, wanted);
      return detail::direction_of(rounded_quotient(uniform(degrees.low, degrees.high), 360.0f));
    };
    const Vec<float, 2> turn = direction(ranges.degrees, 36'000, "a turn", "degrees within 100 whole turns");
    const Vec<float, 2> sides{static_cast<float>(image.width), static_cast<float>(image.height)};
    Vec<float, 2> shift;
    for (int axis = 0; axis < 2; ++axis)
      shift[axis] = isogrid::rint(uniform(-ranges.translate[axis], ranges.translate[axis]) * sides[axis]);
    const float zoom = uniform(positive(ranges.scale.low, "a scale"), ranges.scale.high);
    const Vec<float, 2> slant = direction(ranges.shear, 89, "a shear", "degrees from -89 to 89");
    const float slope = rounded_quotient(slant[1], slant[0]), a = rounded_quotient(turn[0], zoom),
                b = rounded_quotient(turn[1], zoom);
    Affine back{{{isogrid::fma(-b, slope, a), isogrid::fma(a, slope, b), 0}, {-b, a, 0}}};
    const auto center = [&](int axis) { return unfused_product(sides[axis] - 1, 0.5f); };
    const Vec<float, 2> moved = back(center(0) + shift[0], center(1) + shift[1]);
    for (int axis = 0; axis < 2; ++axis) back.m[axis][2] = center(axis) - moved[axis];
    return back;
  }

  ISOGRID_HD ColorJitter color_jitter(const ColorJitter& ranges) {
    const auto around_one = [&](float reach) { return uniform(max(1 - reach, 0.0f), 1 + reach); };
    const float hue =
        detail::checked_range(ranges.hue, 0, 0.5f, "Draws", "the range of the hue", "one from 0 to 0.5");
    return {around_one(ranges.brightness), around_one(ranges.contrast), around_one(ranges.saturation),
            uniform(-hue, hue)};
  }

 private:
  static constexpr int attempts = 10;

  ISOGRID_HD static float positive(float number, const char* role) {
    return detail::checked_range(number, 0x1p-64f, 0x1p64f, "Draws", role, "a positive one");
  }

  ISOGRID_HD Vec<std::uint32_t, 4> next() {
    const std::uint64_t number = drawn_++;
    return detail::random_words(seed_, item_, 0, static_cast<std::uint32_t>(number),
                                static_cast<std::uint32_t>(number >> 32));
  }

  /// The logarithm of its ratio is uniform.
  ISOGRID_HD Size size_within(Size image, Interval scale, Interval ratio) {
    const float whole = positive(static_cast<float>(image.width), "an image's width") *
                        positive(static_cast<float>(image.height), "an image's height");
    const float part = whole * uniform(detail::checked_factor(scale.low, "Draws", "a scale"), scale.high);
    const float aspect = isogrid::exp2(uniform(isogrid::log2(positive(ratio.low, "a ratio")),
                                               isogrid::log2(positive(ratio.high, "a ratio"))));
    return {.width = saturate_cast<int>(isogrid::sqrt(part * aspect)),
            .height = saturate_cast<int>(isogrid::sqrt(detail::rounded_quotient(part, aspect)))};
  }

  ISOGRID_HD Rect placed(Size size, Size image) {
    return {.x = integer(0, image.width - size.width),
            .y = integer(0, image.height - size.height),
            .width = size.width,
            .height = size.height};
  }

  std::uint64_t seed_;
  Index item_;
  std::uint64_t drawn_ = 0;
};

}  // namespace isogrid
