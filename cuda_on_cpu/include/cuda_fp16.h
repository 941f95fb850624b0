#pragma once

// Programs test these guards to learn whether the types exist.
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

// NVIDIA's brings these along, and programs count on it.
#include <climits>
#include <cstring>
#include <utility>

#include "cuda_runtime_api.h"
#include "isogrid_cc/device/float16/formats.h"

#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define ISOGRID_CC_CASTS 0
#else
#define ISOGRID_CC_CASTS 1
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define ISOGRID_CC_OPERATORS 0
#else
#define ISOGRID_CC_OPERATORS 1
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define ISOGRID_CC_PAIR_OPERATORS 0
#else
#define ISOGRID_CC_PAIR_OPERATORS 1
#endif

#define ISOGRID_CC_ONE __half
#define ISOGRID_CC_TWO __half2
#define ISOGRID_CC_ONE_RAW __half_raw
#define ISOGRID_CC_TWO_RAW __half2_raw
#define ISOGRID_CC_FORMAT isogrid::cc::HalfFormat
#define ISOGRID_CC_NAME(before, after) before##half##after
#include "isogrid_cc/device/float16/family.h"

using half = __half;
using half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using __nv_half_raw = __half_raw;
using __nv_half2_raw = __half2_raw;

inline __half2 __half2half2(__half a) { return {a, a}; }

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
