#pragma once

#include "isogrid/steps/stencils/stencil_definition.hpp"

// The two passes of a box filter on bytes or 16-bit integers. Their sums are exact, so neighbors may share
// them.
namespace isogrid::detail {

/// Twice as wide as the channel.
template <class Channel>
using BoxSum = std::conditional_t<sizeof(Channel) == 1, std::uint16_t, std::uint32_t>;

template <class P, int Rows, int Cols>
ISOGRID_HD ISOGRID_INLINE WithChannel<P, std::uint32_t> total_of(const Window<P, Rows, Cols>& window) {
  return make_pixel<WithChannel<P, std::uint32_t>>([&](int c) {
    std::uint32_t total = 0;
    unrolled<Rows * Cols>([&](int i) { total += channel(window.values[i / Cols][i % Cols], c); });
    return total;
  });
}

struct SumDown {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{.name = "sum down", .role = Role::sliding};

  template <class P, int Rows>
  ISOGRID_HD ISOGRID_INLINE auto operator()(const Window<P, Rows, 1>& window) const {
    return finish<P>(total_of(window));
  }

  template <class P>
  ISOGRID_HD ISOGRID_INLINE static auto finish(const WithChannel<P, std::uint32_t>& total) {
    using Wide = BoxSum<ChannelOf<P>>;
    return make_pixel<WithChannel<P, Wide>>([&](int c) { return static_cast<Wide>(channel(total, c)); });
  }
};

struct MeanAcross {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{.name = "mean across", .role = Role::sliding};

  float scale;

  template <class P, int Cols>
  ISOGRID_HD ISOGRID_INLINE auto operator()(const Window<P, 1, Cols>& window) const {
    return finish<P>(total_of(window));
  }

  template <class P>
  ISOGRID_HD ISOGRID_INLINE auto finish(const WithChannel<P, std::uint32_t>& total) const {
    return make_pixel<WithChannel<P, float>>([&](int c) {
      return unfused_product(static_cast<float>(static_cast<int>(channel(total, c))), scale);
    });
  }
};

}  // namespace isogrid::detail
