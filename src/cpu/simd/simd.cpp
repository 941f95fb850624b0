// Highway includes this file again for each instruction set.
#include "cpu/simd/simd.hpp"

#include <cstdint>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace isogrid::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
}

#include "cpu/simd/interleave-inl.hpp"
#include "cpu/simd/resample-inl.hpp"
#include "cpu/simd/resample_yuv-inl.hpp"
#include "cpu/simd/sample-inl.hpp"
#include "cpu/simd/stream-inl.hpp"
#include "cpu/simd/sum-inl.hpp"
#include "cpu/simd/taps-inl.hpp"
// It builds on the file above.
#include "cpu/simd/sobel-inl.hpp"

namespace isogrid::detail::HWY_NAMESPACE {

constexpr Simd routines{
    .target = [] { return hwy::TargetName(HWY_TARGET); },
    .deinterleave = for_format<Deinterleave>,
    .interleave = for_format<Interleave>,
    .stream = stream,
    .finish_streaming = hwy::FlushStream,
    .prepare_bytes = prepare_bytes,
    .resample_bytes = resample_bytes,
    .gather_taps = for_pixel_bytes<Keep>,
    .resample_yuv = resample_yuv,
    .resample_floats = resample_floats,
    .sample_bytes = sample_any_bytes,
    .sample_floats = sample_floats,
    .sum_floats = sum_floats,
    .sum_words = sum_words,
    .least = extreme<false>,
    .largest = extreme<true>,
    .median = median,
    .sobel_of_unsigned = sobel<std::uint16_t>,
    .sobel_of_signed = sobel<std::int16_t>,
    .round_to_bytes = round_to_bytes,
    .filter_across = filter_across,
    .sum_strip = sum_strip,
};

}  // namespace isogrid::detail::HWY_NAMESPACE

#if HWY_ONCE

const isogrid::detail::Simd& isogrid::detail::simd_for([[maybe_unused]] InstructionSet set) {
#if HWY_TARGETS & HWY_AVX3_DL
  if (set == InstructionSet::avx512_vbmi) return N_AVX3_DL::routines;
#endif
#if HWY_TARGETS & HWY_AVX3
  if (set >= InstructionSet::avx512) return N_AVX3::routines;
#endif
#if HWY_TARGETS & HWY_AVX2
  if (set >= InstructionSet::avx2) return N_AVX2::routines;
#endif
  return HWY_STATIC_DISPATCH(routines);
}

#endif
