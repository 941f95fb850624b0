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

/// `function.finish` of the totals of N adjacent windows.
template <int N, int Side, class F, class At>
ISOGRID_HD ISOGRID_INLINE auto slide_totals(const F& function, const At& pixel_at) {
  using P = decltype(pixel_at(0));
  const auto totals =
      sliding_fold<N, Side>([&](int i) { return saturate_cast<std::uint32_t>(pixel_at(i)); },
                            [](const auto& earlier, const auto& later) { return earlier + later; });
  return make_run<N>([&](int i) { return function.template finish<P>(totals[i]); });
}

struct SumDown {
  using Takes = AnyPixel;
  static constexpr StepTraits traits{.name = "sum down", .role = Role::sliding};

  template <class P, int Rows>
  ISOGRID_HD ISOGRID_INLINE auto operator()(const Window<P, Rows, 1>& window) const {
    return finish<P>(total_of(window));
  }

  template <int N, int Side, class At>
  ISOGRID_HD ISOGRID_INLINE auto slide(const At& pixel_at) const {
    return slide_totals<N, Side>(*this, pixel_at);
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

  template <int N, int Side, class At>
  ISOGRID_HD ISOGRID_INLINE auto slide(const At& pixel_at) const {
    return slide_totals<N, Side>(*this, pixel_at);
  }

  template <class P>
  ISOGRID_HD ISOGRID_INLINE auto finish(const WithChannel<P, std::uint32_t>& total) const {
    return make_pixel<WithChannel<P, float>>([&](int c) {
      return unfused_product(static_cast<float>(static_cast<int>(channel(total, c))), scale);
    });
  }
};

}  // namespace isogrid::detail
