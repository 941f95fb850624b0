#pragma once

// Programs test these guards to learn whether the types exist.
#define __CUDA_FP4_H__
#define __CUDA_FP4_TYPES_EXIST__

#include "cuda_fp6.h"

using __nv_fp4_storage_t = unsigned char;
using __nv_fp4x2_storage_t = unsigned char;
using __nv_fp4x4_storage_t = unsigned short;

enum __nv_fp4_interpretation_t { __NV_E2M1 };

namespace isogrid::cc {

constexpr SmallFloat format_of(__nv_fp4_interpretation_t /*kind*/) { return SmallFloat::e2m1; }
constexpr Narrowing narrowing(__nv_fp4_interpretation_t kind, cudaRoundMode mode) {
  return {format_of(kind), rounding_of(mode), true};
}

}  // namespace isogrid::cc

ISOGRID_CC_NARROW_TYPES(fp4, e2m1)
ISOGRID_CC_NARROW_CONVERSIONS(fp4, __nv_fp4_interpretation_t, cudaRoundMode)
