#pragma once

// Programs test these guards to learn whether the types exist.
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "isogrid_cc/device/narrow_floats.h"

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

namespace isogrid::cc {

constexpr SmallFloat format_of(__nv_fp8_interpretation_t kind) {
  return kind == __NV_E4M3 ? SmallFloat::e4m3 : SmallFloat::e5m2;
}
constexpr Narrowing narrowing(__nv_saturation_t saturation, __nv_fp8_interpretation_t kind) {
  return {format_of(kind), Rounding::nearest, saturation == __NV_SATFINITE};
}
constexpr Narrowing narrowing(__nv_saturation_t saturation, cudaRoundMode mode) {
  return {SmallFloat::e8m0, rounding_of(mode), saturation == __NV_SATFINITE};
}

}  // namespace isogrid::cc

ISOGRID_CC_NARROW_TYPES(fp8, e4m3)
ISOGRID_CC_NARROW_TYPES(fp8, e5m2)
ISOGRID_CC_NARROW_CONVERSIONS(fp8, __nv_saturation_t, __nv_fp8_interpretation_t)

// --- Powers of two, for scales

ISOGRID_CC_NARROW_TYPES(fp8, e8m0)
ISOGRID_CC_NARROW(double_to_e8m0, fp8, double, __nv_saturation_t, cudaRoundMode)
ISOGRID_CC_NARROW(float_to_e8m0, fp8, float, __nv_saturation_t, cudaRoundMode)
ISOGRID_CC_NARROW(bfloat16raw_to_e8m0, fp8, __nv_bfloat16_raw, __nv_saturation_t, cudaRoundMode)
ISOGRID_CC_NARROW(double2_to_e8m0x2, fp8x2, double2, __nv_saturation_t, cudaRoundMode)
ISOGRID_CC_NARROW(float2_to_e8m0x2, fp8x2, float2, __nv_saturation_t, cudaRoundMode)
ISOGRID_CC_NARROW(bfloat162raw_to_e8m0x2, fp8x2, __nv_bfloat162_raw, __nv_saturation_t, cudaRoundMode)

inline __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return {isogrid::cc::BFloat16Format::nearest(from_small_float(isogrid::cc::SmallFloat::e8m0, x))};
}
inline __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x) {
  return {__nv_cvt_e8m0_to_bf16raw(x & 0xff).x, __nv_cvt_e8m0_to_bf16raw(x >> 8).x};
}
