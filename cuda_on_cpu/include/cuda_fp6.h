#pragma once

// Programs test these guards to learn whether the types exist.
#define __CUDA_FP6_H__
#define __CUDA_FP6_TYPES_EXIST__

#include "cuda_fp8.h"

using __nv_fp6_storage_t = unsigned char;
using __nv_fp6x2_storage_t = unsigned short;
using __nv_fp6x4_storage_t = unsigned;

enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 };

namespace isogrid::cc {

constexpr SmallFloat format_of(__nv_fp6_interpretation_t kind) {
  return kind == __NV_E2M3 ? SmallFloat::e2m3 : SmallFloat::e3m2;
}
constexpr Narrowing narrowing(__nv_fp6_interpretation_t kind, cudaRoundMode mode) {
  return {format_of(kind), rounding_of(mode), true};
}

}  // namespace isogrid::cc

ISOGRID_CC_NARROW_TYPES(fp6, e2m3)
ISOGRID_CC_NARROW_TYPES(fp6, e3m2)
ISOGRID_CC_NARROW_CONVERSIONS(fp6, __nv_fp6_interpretation_t, cudaRoundMode)
