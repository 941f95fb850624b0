#pragma once

// Runs forms of PTX's instructions in a sweep. A *kind* names three operands, such as `f` for floats.

#include "../conform/sweep.cuh"

using u16 = unsigned short;
using u32 = unsigned;

struct Operands {
  u16 h[3], x[3], y[3];           // Integers, halves and bfloat16.
  u32 r[3], n[3], X[3], Y[3], f[3];  // `n` has small counts, and the capitals have pairs.
  u64 l[3], d[3];

  __device__ __noinline__ Operands() {
    const u32 words[] = {0, 1, 2, 7, 31, 32, 33, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xffff, 0x7fffff, 0x800000,
                         0x7fffffff, 0x80000000, 0x80000001, 0x807f80ff, 0xffff8000, 0xfffffffe, 0xffffffff};
    const u64 longs[] = {0, 1, 2, 63, 64, 0x7fffffff, 0x80000000, 0xffffffff, 1ULL << 32, (1ULL << 53) + 1,
                         ~0ULL >> 1, 1ULL << 63, (1ULL << 63) + 1, ~0ULL << 31, ~1ULL, ~0ULL};
    const u32 counts[] = {0, 1, 2, 3, 4, 7, 8, 15, 16, 17, 24, 31, 32, 33, 40, 63, 64, 65, 255, 256, 257, ~0U};
    const u32 floats[] = {0, 0x80000000, 1, 0x807fffff, 0x800000, 0x80800001, 0x33000000, 0x387fc000, 0x3f000000,
                          0x3f7fffff, 0x3f800000, 0xbf800000, 0x3f801000, 0x3f808000, 0x3fc00000, 0xc0200000,
                          0x43e80000, 0x477ff000, 0x4f000000, 0xcf000001, 0x5f800000, 0x7e800001, 0x7f7fffff,
                          0xff7ff000, 0x7f800000, 0xff800000, 0x7fc00000, 0xff800123};
    const u64 doubles[] = {0, 1ULL << 63, 1, 0x800fffffffffffff, 0x0010000000000000, 0x36a0000000000000,
                           0x380fffffffffffff, 0x3fe0000000000000, 0x3ff0000000000000, 0xbff0000000000001,
                           0x3ff0020000000001, 0xc004000000000000, 0x41dfffffffe00000, 0x43e0000000000000,
                           0x47efffffffffffff, 0x7fefffffffffffff, 0x7ff0000000000000, 0xfff0000000000000,
                           0x7ff8000000000000, 0xfff4000000000001};
    const u16 halves[] = {0, 0x8000, 1, 0x83ff, 0x400, 0x8401, 0x3800, 0x3bff, 0x3c00, 0xbc00, 0x3e00, 0xc100,
                          0x5f40, 0x7bff, 0xfbff, 0x7c00, 0xfc00, 0x7e00, 0xfc01};
    const u16 bfloats[] = {0, 0x8000, 1, 0x807f, 0x80, 0x8081, 0x3f00, 0x3f7f, 0x3f80, 0xbf80, 0x3fc0, 0xc020,
                           0x4f00, 0x7f7f, 0xff7f, 0x7f80, 0xff80, 0x7fc0, 0xff81};
    for (int i = 0; i < 3; ++i) {
      const u64 any = Sweep::random(i), other = Sweep::random(i + 3);
      // Most random floats are of middling size, so that their sums and conversions round.
      const bool is_wild = Sweep::input() % 4 == 0;
      h[i] = r[i] = Sweep::operand(i, words, u32(any));
      l[i] = Sweep::operand(i, longs, any >> (is_wild ? other % 64 : 0));
      n[i] = Sweep::operand(i, counts, u32(other % 40));
      f[i] = Sweep::operand(i, floats, u32(is_wild ? any : (any & 0x807fffff) | (112 + other % 32) << 23));
      d[i] = Sweep::operand(i, doubles, is_wild ? any : (any & 0x800fffffffffffff) | (1000 + other % 64) << 52);
      x[i] = Sweep::operand(i, halves, u16(any));
      y[i] = Sweep::operand(i, bfloats, u16(is_wild ? any : (any & 0x807f) | (120 + other % 16) << 7));
    }
    for (int i = 0; i < 3; ++i) X[i] = x[i] | x[(i + 1) % 3] << 16, Y[i] = y[i] | y[(i + 1) % 3] << 16;
  }
};

#define IN_h(i) "h"(in.h[i])
#define IN_x(i) "h"(in.x[i])
#define IN_y(i) "h"(in.y[i])
#define IN_r(i) "r"(in.r[i])
#define IN_n(i) "r"(in.n[i])
#define IN_X(i) "r"(in.X[i])
#define IN_Y(i) "r"(in.Y[i])
#define IN_l(i) "l"(in.l[i])
#define IN_f(i) "f"(__uint_as_float(in.f[i]))
#define IN_d(i) "d"(__longlong_as_double(in.d[i]))

#define RESULT_h u16, "=h"
#define RESULT_x RESULT_h
#define RESULT_y RESULT_h
#define RESULT_r u32, "=r"
#define RESULT_X RESULT_r
#define RESULT_Y RESULT_r
#define RESULT_l u64, "=l"
#define RESULT_f float, "=f"
#define RESULT_d double, "=d"

#define RECORD(name, text, Type, constraint, ...)               \
  {                                                             \
    Type result;                                                \
    asm volatile(text : constraint(result) : __VA_ARGS__);      \
    sweep.record(name, bits_of(result));                        \
  }
#define EXPANDED(...) RECORD(__VA_ARGS__)
#define FORM(name, text, to, ...) EXPANDED(name, text, RESULT_##to, __VA_ARGS__)

#define OP1(name, to, a) FORM(name, name " %0, %1;", to, IN_##a(0))
#define OP2(name, to, a, b) FORM(name, name " %0, %1, %2;", to, IN_##a(0), IN_##b(1))
#define OP3(name, to, a, b, c) FORM(name, name " %0, %1, %2, %3;", to, IN_##a(0), IN_##b(1), IN_##c(2))

#define UNARY(name, kind) OP1(name, kind, kind)
#define BINARY(name, kind) OP2(name, kind, kind, kind)
#define TERNARY(name, kind) OP3(name, kind, kind, kind, kind)

#define SIGNED(X, name) X(name ".s16", h) X(name ".s32", r) X(name ".s64", l)
#define INTEGERS(X, name) SIGNED(X, name) X(name ".u16", h) X(name ".u32", r) X(name ".u64", l)
#define BITS(X, name) X(name ".b16", h) X(name ".b32", r) X(name ".b64", l)
#define HALVES(Each, name) Each(name ".f16", x) Each(name ".f16x2", X)
#define BFLOATS(X, name) X(name ".bf16", y) X(name ".bf16x2", Y)
#define ROUNDED(X, name, rest, ...) \
  X(name ".rn" rest, __VA_ARGS__) X(name ".rz" rest, __VA_ARGS__) X(name ".rm" rest, __VA_ARGS__) X(name ".rp" rest, __VA_ARGS__)

template <class... Kernels>
int run_sweeps(int argc, char** argv, Kernels... kernels) {
  (run_sweep(kernels, argc > 1 ? argv[1] : nullptr), ...);
  return cudaDeviceSynchronize();
}
