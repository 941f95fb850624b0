#pragma once

#include <algorithm>
#include <vector>

#include "chain/scene.hpp"

// A step of each kind, with parameters drawn from a scene. Each takes and gives pixels of three channels.
namespace isogrid::test {

struct Rotated {
  template <class T>
  ISOGRID_HD Vec<T, 3> operator()(const Vec<T, 3>& pixel) const {
    return {pixel[1], max(pixel[0], pixel[2]), pixel[0]};
  }
};

struct FromCorners {
  template <class W>
  ISOGRID_HD typename W::Value operator()(const W& window) const {
    return {window(-1, -2)[0], window(1, 2)[2], window(0, 0)[1]};
  }
};

inline constexpr int step_kinds = 22;

/// For images of that size.
template <int Kind>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is a table
auto draw_step(Scene& s, [[maybe_unused]] Size input) {
  [[maybe_unused]] const Size size{.width = s.up_to(s.up_to(5) == 1 ? 700 : 90),
                                   .height = s.up_to(s.up_to(9) == 1 ? 150 : 20)};
  [[maybe_unused]] const auto near_border = static_cast<Border>(s.up_to(3) - 1);
  if constexpr (Kind == 0) return swap_rb;
  if constexpr (Kind == 1) return Rotated{};
  if constexpr (Kind == 2) return cast<std::uint8_t>;
  if constexpr (Kind == 3)
    return crop({.x = s.up_to(30) - 15, .y = s.up_to(8) - 4, .width = size.width, .height = size.height},
                s.border());
  if constexpr (Kind == 4)
    return pad({s.up_to(20) - 1, s.up_to(4) - 1, s.up_to(20) - 1, s.up_to(4) - 1}, Bgr{1, 2, 3});
  if constexpr (Kind == 5) return s.up_to(2) == 1 ? flip_up_down : flip_left_right;
  if constexpr (Kind == 6) return quarter_turns(s.up_to(4));
  if constexpr (Kind == 7) return resize(size);
  if constexpr (Kind == 8) return resize(size, nearest);
  if constexpr (Kind == 9) return resize(size, linear_antialiased);
  if constexpr (Kind == 10) return resize(size, cubic);
  if constexpr (Kind == 11) return letterbox(size, 114);
  if constexpr (Kind == 12) return warp(s.affine(), size, s.border());
  if constexpr (Kind == 13) {
    std::vector<Vec<float, 2>> positions(Index{size.width} * size.height);
    for (Vec<float, 2>& position : positions)
      position = Vec{s.up_to(4 * input.width + 16) - 8, s.up_to(4 * input.height + 16) - 8} * 0.25f;
    return remap(s.list(positions).reshape({size.height, size.width}), 7);
  }
  if constexpr (Kind == 14) return gaussian<3>(0, near_border);
  if constexpr (Kind == 15) return gaussian<7>(1.5f, Bgr{9, 8, 7});
  if constexpr (Kind == 16) return dilate<3>(near_border);
  if constexpr (Kind == 17) return median3x3(near_border);
  if constexpr (Kind == 18) return sobel_magnitude(near_border);
  if constexpr (Kind == 19) return stencil<3, 5>(FromCorners{}, near_border);
  if constexpr (Kind == 20)
    return convolve({{1.0f, -2.0f, 0.5f}, {0.0f, 3.0f, -1.0f}, {2.0f, 0.25f, 1.0f}}, near_border);
  if constexpr (Kind == 21) return resize(size, area);
}

template <class Chain>
Size size_of(const Chain& chain) {
  return {.width = chain.shape().cols(), .height = chain.shape().rows()};
}

/// Until it goes, the thread plans as the seed says: by cost, with all that can be fused, or with all that
/// can be stored; and with the usual workspace, or one that takes a batch in parts.
class ForcedPlan {
 public:
  explicit ForcedPlan(unsigned seed) {
    detail::PlannerSettings& settings = detail::planner_settings();
    settings.choice = static_cast<detail::PlannerSettings::Choice>(seed % 3);
    if (seed / 3 % 2 == 1) settings.workspace_bytes = 20'000;
  }
  ForcedPlan(const ForcedPlan&) = delete;
  ForcedPlan& operator=(const ForcedPlan&) = delete;
  ~ForcedPlan() { detail::planner_settings() = {}; }
};

}  // namespace isogrid::test
