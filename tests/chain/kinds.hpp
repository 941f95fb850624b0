#pragma once

#include <limits>
#include <string_view>

#include "chain/scene.hpp"

// Each kind of stage has tuned paths for the type of a pixel, its number of channels, and the sizes. These
// chains go from pixels to pixels of the same type, at sizes around each vector, tile and strip.
namespace isogrid::test {

template <class Exec, class P>
class EachKind {
  using Channel = detail::ChannelOf<P>;

 public:
  explicit EachKind(const Exec& exec) : exec_{exec} {}

  void resizes() const {
    expect("linear", [](const auto& image, Scene& s) { return image | resize(target(image, s)); });
    expect("cubic", [](const auto& image, Scene& s) { return image | resize(target(image, s), cubic); });
    expect("area", [](const auto& image, Scene& s) { return image | resize(target(image, s), area); });
    expect("antialiased",
           [](const auto& image, Scene& s) { return image | resize(target(image, s), cubic_antialiased); });
    expect("pyramid", [](const auto& image, Scene& s) {
      return image | gaussian<5> | resize(target(image, s), nearest_floor);
    });
  }

  void stencils() const {
    expect("gaussian",
           [](const auto& image, Scene& s) { return image | gaussian<11>(2.1f, near_border(s)); });
    expect("box 5", [](const auto& image, Scene&) { return image | box_blur<5>(200); });
    expect("box 19", [](const auto& image, Scene& s) { return image | box_blur<19>(near_border(s)); });
    expect("erode", [](const auto& image, Scene& s) { return image | erode<13>(near_border(s)); });
    expect("dilate", [](const auto& image, Scene&) { return image | dilate<3>(7); });
    expect("median", [](const auto& image, Scene& s) { return image | median3x3(near_border(s)); });
  }

  void moves() const {
    expect("turn", [](const auto& image, Scene& s) { return image | quarter_turns(s.up_to(4)); });
    expect("flip", [](const auto& image, Scene&) { return image | flip_left_right; });
    expect("warp", [](const auto& image, Scene& s) { return image | warp(tilted(s), target(image, s), 9); });
    expect("remap", [](const auto& image, Scene& s) {
      const Size size = target(image, s);
      const Affine tilt = tilted(s);
      std::vector<Vec<float, 2>> positions(static_cast<std::size_t>(size.width) * size.height);
      for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
          positions[y * size.width + x] = tilt(static_cast<float>(x), static_cast<float>(y));
      positions[s.up_to(size.width * size.height) - 1][0] = std::numeric_limits<float>::quiet_NaN();
      return image | remap(s.list(positions).reshape({size.height, size.width}), s.border());
    });
  }

  void points() const {
    if constexpr (detail::channels_of<P> == 3 || detail::channels_of<P> == 4)
      expect("gray", [](const auto& image, Scene&) { return image | gray; });
    if constexpr (sizeof(Channel) == 1) {
      expect("bytes", [](const auto& image, Scene& s) {
        return image | lookup(noise<Channel>(s.up_to(300), s.seed()));
      });
      expect<float>("floats",
                    [](const auto& image, Scene& s) { return image | lookup(noise<float>(256, s.seed())); });
    }
  }

  void all() const {
    resizes();
    stencils();
    moves();
    points();
  }

 private:
  static Border near_border(Scene& s) { return static_cast<Border>(s.up_to(3) - 1); }

  static Affine tilted(Scene& s) {
    const float slope = static_cast<float>(s.up_to(200) - 100) / 300;
    return {{{0.95f, -slope, static_cast<float>(s.up_to(20) - 10)}, {slope, 0.95f, -1.25f}}};
  }

  /// Half the size, a whole part of it, or any other.
  template <class Image>
  static Size target(const Image& image, Scene& s) {
    const auto cols = static_cast<int>(image.shape().cols()), rows = static_cast<int>(image.shape().rows());
    const int parts = s.seed() % 4 == 0 ? 2 : s.up_to(9);
    if (s.seed() % 2 == 0) return {.width = max(cols / parts, 1), .height = max(rows / parts, 1)};
    return {.width = s.up_to(2 * cols), .height = s.up_to(2 * rows)};
  }

  static auto source(const Executor& exec, Scene& s, std::optional<Placed<P>>& memory) {
    const bool is_wide = s.seed() % 5 == 0;
    const int even = s.seed() % 4 == 0 ? 2 : 1;
    const Extents extents{even * s.up_to((is_wide ? 9 : 110) / even),
                          even * s.up_to((is_wide ? 2500 : 230) / even)};
    std::vector<P> pixels = noise<P>(extents.count(), s.seed());
    if constexpr (std::floating_point<Channel>)
      for (const Channel odd :
           {std::numeric_limits<Channel>::quiet_NaN(), std::numeric_limits<Channel>::infinity(), -0.0f, 0.0f})
        detail::channel(pixels[s.up_to(static_cast<int>(pixels.size())) - 1], 0) = odd;
    return read(memory.emplace(exec, pixels, extents, s.layout()).view());
  }

  template <class To = Channel, class Make>
  void expect(std::string_view name, const Make& make) const {
    static unsigned seed = 0;
    for (int round = 0; round < 12; ++round) {
      Scene there{exec_, ++seed}, here{Cpu{}, seed};
      std::optional<Placed<P>> memory_there, memory_here;
      const auto chain = make(source(exec_, there, memory_there), there) | cast<To>;
      const auto expected = by_definition(make(source(Cpu{}, here, memory_here), here) | cast<To>);
      ASSERT_TRUE(same_bits(run(exec_, chain, there.layout()), expected)) << name << ", seed " << seed;
    }
  }

  const Exec& exec_;
};

}  // namespace isogrid::test
