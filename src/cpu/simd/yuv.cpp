// Highway includes this file again for each instruction set.
#include "cpu/simd/yuv.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/yuv.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd/vectors-inl.hpp"
// Each builds on those above it.
#include "cpu/simd/pixels-inl.hpp"
#include "cpu/simd/yuv_colors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {
namespace {

#if ISOGRID_FUSED_VECTORS

/// The last pixels overlap those before them.
template <class Put>
HWY_INLINE void each_two_vectors(int count, const Put& put) {
  for (int next = 0; next < count; next += 2 * lanes) put(Index{min(next, count - 2 * lanes)});
}

/// The bytes of a row that lie `Step` apart, from `i` on. Each is the byte at `place` of its unit.
template <int Step>
HWY_INLINE hn::Vec<Floats> load_samples(const std::byte* units, int place, Index i) {
  if constexpr (Step == 1) return load_as<std::uint8_t>(Floats{}, units, i);
  const auto whole = load_as<std::conditional_t<Step == 2, std::uint16_t, std::int32_t>>(Ints{}, units, i);
  return hn::ConvertTo(Floats{}, hn::ShiftRightSame(whole, 8 * place) & hn::Set(Ints{}, 0xff));
}

template <int LumaStep, int ChromaStep>
HWY_FLATTEN void decode_as(YuvToRgb to_rgb, YuvSamples samples, int count, std::byte* to) {
  const Floats d;
  const std::byte* const units = LumaStep == 2 ? samples.luma : std::min(samples.u, samples.v);
  const auto chroma = [&](const std::byte* first, Index i) HWY_ATTR {
    return (ChromaStep == 1 ? load_samples<1>(first, 0, i / 2)
                            : load_samples<ChromaStep>(units, static_cast<int>(first - units), i / 2)) -
           all(to_rgb.chroma_zero);
  };
  const auto first_half = constant(Ints{}, [](int k) { return k / 2; });
  each_two_vectors(count, [&](Index i) HWY_ATTR {
    const auto u = chroma(samples.u, i), v = chroma(samples.v, i);
    HWY_UNROLL(2)
    for (int half = 0; half < 2; ++half) {
      const auto twice = hn::IndicesFromVec(d, first_half + hn::Set(Ints{}, half * lanes / 2));
      const PixelVectors<3> rgb =
          unclamped_rgb(to_rgb, load_samples<LumaStep>(samples.luma, 0, i + half * lanes),
                        hn::TableLookupLanes(u, twice), hn::TableLookupLanes(v, twice));
      // Saturating gives what the clamp would have.
      store_byte_pixels<3>({rgb[0] * all(255), rgb[1] * all(255), rgb[2] * all(255)},
                           to + 3 * (i + half * lanes));
    }
  });
}

void decode(const YuvToRgb& to_rgb, const YuvSamples& samples, int count, std::byte* to) {
  static constexpr std::array forms{decode_as<1, 1>, decode_as<1, 2>, decode_as<2, 4>};
  forms[samples.chroma_step / 2](to_rgb, samples, count, to);
}

template <int Rows>
HWY_INLINE hn::Vec<Floats> times(const ColorMatrix<Rows, 3>& colors, int row, const PixelVectors<3>& rgb) {
  auto total = all(colors.offset[row]);
  HWY_UNROLL(3)
  for (int c = 0; c < 3; ++c) total = hn::MulAdd(all(colors.matrix[row][c]), rgb[c], total);
  return total;
}

/// Sums of bytes are exact, in any order.
HWY_FLATTEN void encode(const RgbToYuv& to_yuv, Planes pixels, int count, Planes luma, std::byte* chroma) {
  const Floats d;
  const auto to_luma = to_yuv.to_luma();
  const auto to_chroma = to_yuv.to_chroma();
  const auto from = make_run<2>([&](int row) { return plane_at(pixels, row); }),
             to = make_run<2>([&](int row) { return plane_at(luma, row); });
  each_two_vectors(count, [&](Index i) HWY_ATTR {
    PixelVectors<3> columns[2]{}, sums{};
    hn::Vec<Floats> levels[4];
    HWY_UNROLL(2)
    for (int half = 0; half < 2; ++half) {
      const PixelVectors<3> above = load_colors<std::uint8_t, 3>(from[0] + 3 * (i + half * lanes)),
                            below = load_colors<std::uint8_t, 3>(from[1] + 3 * (i + half * lanes));
      levels[half] = times(to_luma, 0, above);
      levels[2 + half] = times(to_luma, 0, below);
      columns[half] = {above[0] + below[0], above[1] + below[1], above[2] + below[2]};
    }
    alignas(64) std::byte both_rows[4 * lanes];
    store_as<std::uint8_t>(d, levels, both_rows, 0);
    HWY_UNROLL(2)
    for (int row = 0; row < 2; ++row) std::memcpy(to[row] + i, both_rows + row * 2 * lanes, 2 * lanes);
    HWY_UNROLL(3)
    for (int c = 0; c < 3; ++c)
      sums[c] =
          hn::ConcatEven(d, columns[1][c], columns[0][c]) + hn::ConcatOdd(d, columns[1][c], columns[0][c]);
    store_byte_pixels<2>({times(to_chroma, 0, sums), times(to_chroma, 1, sums)}, chroma + i);
  });
}

#endif

constexpr YuvRoutines routines{
    .decode = ISOGRID_IF_FUSED(decode),
    .encode = ISOGRID_IF_FUSED(encode),
};

}  // namespace
}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const isogrid::detail::YuvRoutines& isogrid::detail::yuv_routines(InstructionSet set) {
  return ISOGRID_FOR_INSTRUCTION_SET(set, routines);
}
#endif
