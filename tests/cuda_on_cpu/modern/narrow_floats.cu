// The types and conversions of floats of 8, 6 and 4 bits.
#include <cuda_fp4.h>

#include "forms.cuh"

template <class Four>
__device__ u64 folded(Four x) { return mixed(bits_of(float2{x.x, x.y})) + bits_of(float2{x.z, x.w}); }
template <class T>
__device__ T of_bits(u32 bits) {
  T value;
  value.__x = bits;
  return value;
}

#define NAMED(name, ...) sweep.record(name, bits_of(__VA_ARGS__));
#define TYPES(family, format, mask)                                                                               \
  {                                                                                                               \
    using One = __nv_##family##_##format;                                                                         \
    using Two = __nv_##family##x2_##format;                                                                       \
    using Four = __nv_##family##x4_##format;                                                                      \
    const One one = of_bits<One>(Sweep::input() & mask & 0xff);                                                   \
    NAMED(#format " sizes", sizeof(One) | sizeof(Two) << 4 | sizeof(Four) << 8 | alignof(Two) << 12 | alignof(Four) << 16) \
    NAMED(#format " of float", One(f.x)) NAMED(#format " of double", One(d.x)) NAMED(#format " of half", One(x.x)) \
    NAMED(#format " of bfloat16", One(y.x)) NAMED(#format " of int", One(int(in.r[0]))) NAMED(#format " of u64", One(in.l[0] >> 40)) \
    NAMED(#format " to float", float(one)) NAMED(#format " to double", double(one)) NAMED(#format " to half", __half(one)) \
    NAMED(#format " to bfloat16", __nv_bfloat16(one)) NAMED(#format " to bool", bool(one)) NAMED(#format " to int", int(one)) \
    NAMED(#format " to u8", (unsigned char)one) NAMED(#format " to s8", (signed char)one) NAMED(#format " to u64", u64(one)) \
    NAMED(#format "x2 of float2", Two(f)) NAMED(#format "x2 of double2", Two(d)) NAMED(#format "x2 of half2", Two(x)) \
    NAMED(#format "x2 of bfloat162", Two(y)) NAMED(#format "x2 to float2", float2(of_bits<Two>(in.r[0] & mask)))  \
    NAMED(#format "x2 to half2", __half2(of_bits<Two>(in.r[0] & mask)))                                           \
    NAMED(#format "x4 of float4", Four(float4{f.x, f.y, 1, -2})) NAMED(#format "x4 of half2", Four(x, __lowhigh2highlow(x))) \
    NAMED(#format "x4 to float4", folded(float4(of_bits<Four>(in.r[0] & mask))))                                  \
  }
#define CONVERSIONS(family, ...)                                                                                  \
  SHOW(__nv_cvt_float_to_##family(f.x, __VA_ARGS__)) SHOW(__nv_cvt_double2_to_##family##x2(d, __VA_ARGS__))       \
  SHOW(__nv_cvt_halfraw2_to_##family##x2(x, __VA_ARGS__)) SHOW(__nv_cvt_bfloat16raw_to_##family(y.x, __VA_ARGS__))
#define POWERS(...) \
  SHOW(__nv_cvt_float_to_e8m0(f.x, __VA_ARGS__)) SHOW(__nv_cvt_double2_to_e8m0x2(d, __VA_ARGS__)) SHOW(__nv_cvt_bfloat162raw_to_e8m0x2(y, __VA_ARGS__))

__global__ void convert(Sweep sweep) {
  const Operands in;
  const float2 f{__uint_as_float(in.f[0]), __uint_as_float(in.f[1])};
  const double2 d{__longlong_as_double(in.d[0]), __longlong_as_double(in.d[1])};
  const __half2 x = __half2_raw{in.x[0], in.x[1]};
  const __nv_bfloat162 y = __nv_bfloat162_raw{in.y[0], in.y[1]};
  TYPES(fp8, e4m3, ~0U) TYPES(fp8, e5m2, ~0U) TYPES(fp8, e8m0, ~0U) TYPES(fp6, e2m3, 0x3f3f3f3f) TYPES(fp6, e3m2, 0x3f3f3f3f)
  TYPES(fp4, e2m1, 0xff0f)
  CONVERSIONS(fp8, __NV_NOSAT, __NV_E4M3) CONVERSIONS(fp8, __NV_NOSAT, __NV_E5M2) CONVERSIONS(fp8, __NV_SATFINITE, __NV_E5M2)
  CONVERSIONS(fp6, __NV_E2M3, cudaRoundZero) CONVERSIONS(fp6, __NV_E3M2, cudaRoundNearest) CONVERSIONS(fp4, __NV_E2M1, cudaRoundZero)
  POWERS(__NV_NOSAT, cudaRoundZero) POWERS(__NV_NOSAT, cudaRoundPosInf) POWERS(__NV_SATFINITE, cudaRoundZero)
  SHOW(__nv_cvt_fp8x2_to_halfraw2(in.h[0], __NV_E4M3)) SHOW(__nv_cvt_fp8_to_halfraw(in.h[0], __NV_E5M2))
  SHOW(__nv_cvt_fp6x2_to_halfraw2(in.h[0] & 0x3f3f, __NV_E3M2)) SHOW(__nv_cvt_fp4x2_to_halfraw2(in.h[0], __NV_E2M1))
  SHOW(__nv_cvt_e8m0x2_to_bf162raw(in.h[0]))
}

int main(int argc, char** argv) {
  printf("on the host: %02x %g %g\n", __nv_fp8_e4m3(-3.3f).__x, float(__nv_fp8_e5m2(1e9)), float(__nv_fp4_e2m1(2.5f)));
  return run_sweeps(argc, argv, convert);
}
