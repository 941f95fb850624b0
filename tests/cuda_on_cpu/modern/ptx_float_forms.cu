// PTX's instructions on floats, and every kind of `cvt`.
#include "forms.cuh"

#define FLOATS(Each, name) ROUNDED(Each, name, ".f32", f) ROUNDED(Each, name, ".ftz.f32", f) ROUNDED(Each, name, ".f64", d)
#define BASIC(name)                                                                                          \
  FLOATS(BINARY, name) BINARY(name ".f32", f) BINARY(name ".sat.f32", f) BINARY(name ".rz.ftz.sat.f32", f)   \
  HALVES(BINARY, name) HALVES(BINARY, name ".rn.ftz") HALVES(BINARY, name ".sat") BFLOATS(BINARY, name)
#define SIGN(name) UNARY(name ".f32", f) UNARY(name ".ftz.f32", f) UNARY(name ".f64", d) HALVES(UNARY, name) HALVES(UNARY, name ".ftz") BFLOATS(UNARY, name)
#define EXTREME_OF(name) BINARY(name ".f32", f) HALVES(BINARY, name) BFLOATS(BINARY, name)
#define EXTREME(name)                                                                                        \
  EXTREME_OF(name) EXTREME_OF(name ".NaN") EXTREME_OF(name ".xorsign.abs") EXTREME_OF(name ".NaN.xorsign.abs") \
  BINARY(name ".ftz.f32", f) HALVES(BINARY, name ".ftz") BINARY(name ".f64", d)

__global__ void arithmetic(Sweep sweep) {
  const Operands in;
  BASIC("add") BASIC("sub") BASIC("mul") FLOATS(TERNARY, "fma") TERNARY("mad.rn.f32", f) TERNARY("mad.rm.f64", d)
  TERNARY("fma.rn.sat.f32", f) HALVES(TERNARY, "fma.rn") HALVES(TERNARY, "fma.rn.ftz") HALVES(TERNARY, "fma.rn.sat")
  HALVES(TERNARY, "fma.rn.relu") BFLOATS(TERNARY, "fma.rn") BFLOATS(TERNARY, "fma.rn.relu")
  FLOATS(BINARY, "div") FLOATS(UNARY, "rcp") FLOATS(UNARY, "sqrt") SIGN("abs") SIGN("neg") EXTREME("min") EXTREME("max")
  BINARY("copysign.f32", f) BINARY("copysign.f64", d)
  FORM("constants", "fma.rn.f32 %0, %1, 0f40490FDB, -1.5e-1;", f, IN_f(0))
  FORM("constants", "fma.rn.f64 %0, %1, 0d400921FB54442D18, 0.1;", d, IN_d(0))
}

#define PREDICATE(name, operands, ...) FORM(name, "{ .reg .pred p, q; mov.pred q, 0; " name " " operands "; selp.b32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }", r, __VA_ARGS__)
#define TEST(name, kind) PREDICATE(name, "p, %1, %2", IN_##kind(0), IN_##kind(1))
#define TWO_TESTS(name, kind) PREDICATE(name, "p|q, %1, %2", IN_##kind(0), IN_##kind(1))
#define TESTS(name) TWO_TESTS("setp." name ".f32", f) TEST("setp." name ".f64", d) TWO_TESTS("setp." name ".f16x2", X)
#define CLASS(name) PREDICATE("testp." name ".f32", "p, %1", IN_f(0)) PREDICATE("testp." name ".f64", "p, %1", IN_d(0))

__global__ void comparisons(Sweep sweep) {
  const Operands in;
  TESTS("eq") TESTS("ne") TESTS("lt") TESTS("le") TESTS("gt") TESTS("ge") TESTS("equ") TESTS("neu") TESTS("ltu")
  TESTS("leu") TESTS("gtu") TESTS("geu") TESTS("num") TESTS("nan")
  TEST("setp.lt.ftz.f32", f) TEST("setp.eq.ftz.f16", x) TEST("setp.gtu.bf16", y) TWO_TESTS("setp.le.bf16x2", Y)
  OP2("set.lt.f32.f32", f, f, f) OP2("set.geu.ftz.u32.f32", r, f, f) OP2("set.gt.s32.f64", r, d, d)
  OP2("set.eq.f16.f16", x, x, x) OP2("set.lt.f16x2.f16x2", X, X, X) OP2("set.ne.u32.f16x2", r, X, X) OP2("set.le.u16.f16", h, x, x)
  OP2("set.gt.u32.f16", r, x, x) OP2("set.ltu.bf16x2.bf16x2", Y, Y, Y) OP2("set.ge.bf16.f32", y, f, f) OP2("set.eq.s32.bf16x2", r, Y, Y)
  CLASS("finite") CLASS("infinite") CLASS("number") CLASS("notanumber") CLASS("normal") CLASS("subnormal")
}

// A register may be wider than the type, which shows how a result is extended.
#define EACH_INTEGER(Each, ...)                                                                         \
  Each(".u8", r, __VA_ARGS__) Each(".s8", r, __VA_ARGS__) Each(".u16", r, __VA_ARGS__) Each(".s16", r, __VA_ARGS__) \
  Each(".u32", r, __VA_ARGS__) Each(".s32", r, __VA_ARGS__) Each(".u64", l, __VA_ARGS__) Each(".s64", l, __VA_ARGS__)
#define TO(type, kind, name, from, from_kind) OP1(name type from, kind, from_kind)
#define FROM(type, kind, name, to_kind) OP1(name type, to_kind, kind)
#define WHOLE(Each, rest, ...) Each("cvt.rni" rest, __VA_ARGS__) Each("cvt.rzi" rest, __VA_ARGS__) Each("cvt.rmi" rest, __VA_ARGS__) Each("cvt.rpi" rest, __VA_ARGS__)
#define FROM_INTEGERS(type, kind)                                                                        \
  OP1("cvt.rn" type ".s16", kind, h) OP1("cvt.rz" type ".u16", kind, h) ROUNDED(OP1, "cvt", type ".s32", kind, r) \
  ROUNDED(OP1, "cvt", type ".u64", kind, l) OP1("cvt.rn" type ".u32", kind, r) OP1("cvt.rm" type ".s64", kind, l)

__global__ void with_integers(Sweep sweep) {
  const Operands in;
  EACH_INTEGER(TO, "cvt", ".s8", r) EACH_INTEGER(TO, "cvt", ".u16", r) EACH_INTEGER(TO, "cvt", ".s32", r) EACH_INTEGER(TO, "cvt", ".u64", l)
  OP1("cvt.sat.u8.s8", r, r) OP1("cvt.sat.s8.u16", r, r) OP1("cvt.sat.s16.s32", r, r) OP1("cvt.sat.u16.s32", h, r) OP1("cvt.sat.u32.s32", r, r)
  OP1("cvt.sat.s32.u32", r, r) OP1("cvt.sat.s32.s64", r, l) OP1("cvt.sat.u64.s64", l, l) OP1("cvt.sat.s64.u64", l, l) OP1("cvt.sat.u8.u64", r, l)
  EACH_INTEGER(TO, "cvt.rni", ".f32", f) EACH_INTEGER(TO, "cvt.rzi", ".f64", d) EACH_INTEGER(TO, "cvt.rmi", ".f16", x)
  WHOLE(OP1, ".s32.f32", r, f) WHOLE(OP1, ".ftz.s32.f32", r, f) WHOLE(OP1, ".u64.f64", l, d) WHOLE(OP1, ".s32.bf16", r, y)
  OP1("cvt.rzi.u16.bf16", h, y) OP1("cvt.rzi.s64.bf16", l, y) OP1("cvt.rni.sat.u8.f32", r, f)
  FROM_INTEGERS(".f16", x) FROM_INTEGERS(".bf16", y) FROM_INTEGERS(".f32", f) FROM_INTEGERS(".f64", d)
  OP1("cvt.rn.f32.s8", f, r) OP1("cvt.rn.f16.u8", x, r) OP1("cvt.rn.sat.f32.s32", f, r)
  BINARY("cvt.pack.sat.u16.s32", r) BINARY("cvt.pack.sat.s16.s32", r) TERNARY("cvt.pack.sat.u8.s32.b32", r) TERNARY("cvt.pack.sat.s8.s32.b32", r)
  TERNARY("cvt.pack.sat.u4.s32.b32", r) TERNARY("cvt.pack.sat.s4.s32.b32", r) TERNARY("cvt.pack.sat.u2.s32.b32", r) TERNARY("cvt.pack.sat.s2.s32.b32", r)
}

#define NARROWED(type, one, two)                                                                            \
  ROUNDED(OP1, "cvt", type ".f32", one, f) ROUNDED(OP1, "cvt", type ".f64", one, d) OP1("cvt.rn.relu" type ".f32", one, f) \
  OP1("cvt.rz.satfinite" type ".f32", one, f) OP1("cvt.rn.relu.satfinite" type ".f32", one, f)              \
  OP2("cvt.rn" type "x2.f32", two, f, f) OP2("cvt.rz.relu" type "x2.f32", two, f, f) OP2("cvt.rn.satfinite" type "x2.f32", two, f, f) \
  OP1("cvt.f32" type, f, one) OP1("cvt.f64" type, d, one) WHOLE(OP1, type type, one, one)
#define EIGHT_BITS(type)                                                                                    \
  OP2("cvt.rn.satfinite" type ".f32", h, f, f) OP2("cvt.rn.satfinite.relu" type ".f32", h, f, f)            \
  OP1("cvt.rn.satfinite" type ".f16x2", h, X) OP1("cvt.rn.satfinite.relu" type ".f16x2", h, X)              \
  OP1("cvt.rn.f16x2" type, X, h) OP1("cvt.rn.relu.f16x2" type, X, h)

__global__ void among_floats(Sweep sweep) {
  const Operands in;
  NARROWED(".f16", x, X) NARROWED(".bf16", y, Y) EIGHT_BITS(".e4m3x2") EIGHT_BITS(".e5m2x2")
  OP1("cvt.rp.ftz.f16.f32", x, f) OP1("cvt.rn.sat.f16.f32", x, f) OP1("cvt.sat.f32.f16", f, x) OP1("cvt.ftz.f32.bf16", f, y)
  OP1("cvt.rn.f16.bf16", x, y) OP1("cvt.rn.bf16.f16", y, x)
  ROUNDED(OP1, "cvt", ".f32.f64", f, d) OP1("cvt.rn.ftz.f32.f64", f, d) OP1("cvt.rn.sat.f32.f64", f, d) OP1("cvt.f64.f32", d, f) OP1("cvt.ftz.f64.f32", d, f)
  WHOLE(OP1, ".f32.f32", f, f) WHOLE(OP1, ".ftz.f32.f32", f, f) WHOLE(OP1, ".f64.f64", d, d)
  OP1("cvt.rz.ftz.bf16.f32", y, f) OP1("cvt.rp.ftz.f32.f64", f, d) OP1("cvt.ftz.f32.f16", f, x) UNARY("cvt.f64.f64", d) UNARY("cvt.f16.f16", x)
  UNARY("cvt.f32.f32", f) UNARY("cvt.ftz.f32.f32", f) UNARY("cvt.sat.f32.f32", f) UNARY("cvt.sat.f64.f64", d)
  OP1("cvt.rna.tf32.f32", r, f) OP1("cvt.rna.satfinite.tf32.f32", r, f) OP1("cvt.rn.tf32.f32", r, f) OP1("cvt.rz.tf32.f32", r, f) OP1("cvt.rn.relu.tf32.f32", r, f)
}

/// 1 if the result keeps to its bound. Where the exact value is a NaN or an infinity, it must be the same.
__device__ __noinline__ u64 is_close(double found, double exact, double relative, double absolute) {
  if (exact != exact || found != found) return exact != exact && found != found;
  return found == exact || fabs(found - exact) <= relative * fabs(exact) + absolute;
}
__device__ double flushed(float x) { return fabsf(x) < 0x1p-126f ? copysignf(0, x) : x; }
__device__ double as_float(double x) { return fabs(x) > 0x1.fffffep127 ? x * 0x1p1000 : x; }

#define NEAR(name, input, exact, relative, absolute)                                   \
  {                                                                                    \
    const float x = input;                                                             \
    float found;                                                                       \
    asm(name " %0, %1;" : "=f"(found) : "f"(x));                                       \
    sweep.record(name, is_close(found, as_float(exact), relative, absolute));          \
  }
#define NEAR_HALF(name, type, kind, exact, relative, absolute)                                             \
  {                                                                                                        \
    float x, found, high;                                                                                  \
    asm("{ .reg .b16 t, u; .reg .b32 w; cvt.f32" type " %0, %3; " name type " t, %3; cvt.f32" type " %1, t;" \
        "mov.b32 w, {t, %3}; " name type "x2 w, w; mov.b32 {t, u}, w; cvt.f32" type " %2, u; }"            \
        : "=f"(x), "=f"(found), "=f"(high) : IN_##kind(0));                                                \
    if (fabsf(x) > 15) x = 0, found = high = exact;                                                        \
    sweep.record(name type, is_close(found, exact, relative, absolute) + is_close(high, exact, relative, absolute)); \
  }

__global__ void approximations(Sweep sweep) {
  const Operands in;
  const float any = __uint_as_float(in.f[0]), other = __uint_as_float(in.f[1]);
  const float angle = isfinite(any) ? fmodf(any, 3.14f) : any;
  const double tiny = 0x1p-148, lowest = 0x1p-126;
  NEAR("rcp.approx.f32", any, 1 / double(x), 0x1p-23, tiny) NEAR("rcp.approx.ftz.f32", any, 1 / flushed(x), 0x1p-23, lowest)
  NEAR("sqrt.approx.f32", any, sqrt(double(x)), 0x1p-23, 0) NEAR("sqrt.approx.ftz.f32", any, sqrt(flushed(x)), 0x1p-23, 0)
  NEAR("rsqrt.approx.f32", any, 1 / sqrt(double(x)), 0x1.2p-23, 0) NEAR("rsqrt.approx.ftz.f32", any, 1 / sqrt(flushed(x)), 0x1.2p-23, 0)
  NEAR("sin.approx.f32", angle, sin(double(x)), 0, 0x1.7p-21) NEAR("cos.approx.ftz.f32", angle, cos(double(x)), 0, 0x1.7p-21)
  NEAR("lg2.approx.f32", any, log2(double(x)), 0x1p-22, 0x1p-22) NEAR("lg2.approx.ftz.f32", any, log2(flushed(x)), 0x1p-22, 0x1p-22)
  NEAR("ex2.approx.f32", any, exp2(double(x)), 0x1p-22, tiny) NEAR("ex2.approx.ftz.f32", any, exp2(double(x)), 0x1p-22, lowest)
  NEAR("tanh.approx.f32", any, tanh(double(x)), 0x1p-11, 0)
  NEAR_HALF("ex2.approx", ".f16", x, exp2(double(x)), 0x1.2p-10, 0x1p-24) NEAR_HALF("ex2.approx.ftz", ".bf16", y, exp2(double(x)), 0x1p-7, 0)
  NEAR_HALF("tanh.approx", ".f16", x, tanh(double(x)), 0, 0x1.1p-11) NEAR_HALF("tanh.approx", ".bf16", y, tanh(double(x)), 0, 0x1p-8)

  float quotient;
  asm("div.full.f32 %0, %1, %2;" : "=f"(quotient) : "f"(any), "f"(other));
  sweep.record("div.full.f32", is_close(quotient, any / other, 0x1p-22, tiny));
  asm("div.approx.ftz.f32 %0, %1, %2;" : "=f"(quotient) : "f"(any), "f"(other));
  const double exact = fabsf(other) > 0x1p126f ? any * (0 / other) : as_float(flushed(any) / flushed(other));
  sweep.record("div.approx.ftz.f32", is_close(quotient, exact, 0x1p-22, lowest));

  const double wide = __longlong_as_double(in.d[0]), normal = fabs(wide) < 0x1p-1022 ? copysign(0.0, wide) : wide;
  double found;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(found) : "d"(wide));
  sweep.record("rcp.approx.ftz.f64", is_close(found, 1 / normal, 0x1p-18, 0x1p-1022));
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(found) : "d"(wide));
  sweep.record("rsqrt.approx.ftz.f64", is_close(found, 1 / sqrt(normal), 0x1p-18, 0));
  asm("rsqrt.approx.f64 %0, %1;" : "=d"(found) : "d"(wide));
  sweep.record("rsqrt.approx.f64", is_close(found, 1 / sqrt(wide), 0x1p-50, 0));
}

int main(int argc, char** argv) {
  return run_sweeps(argc, argv, arithmetic, comparisons, with_integers, among_floats, approximations);
}
