// Every shape and type of `mma` and `wmma`, and the instructions that move matrices. Each warp has numbers of
// another style, such as tiny, huge, mostly zero or not finite.
#include <cuda_bf16.h>
#include <mma.h>

#include "forms.cuh"

struct Format {
  int bits, exponent_bits, fraction_bits;
};
constexpr Format INTEGER{32, 0, 0}, E4M3{8, 4, 3}, E5M2{8, 5, 2}, F16{16, 5, 10}, BF16{16, 8, 7}, F32{32, 8, 23},
    F64{64, 11, 52};

/// `power` is 2 for a sum, which is about as large as a product.
__device__ __noinline__ u64 number(Format format, int power, u64 seed) {
  const u64 any = mixed(seed), other = mixed(any);
  const int style = Sweep::input() / 32 % 8;
  if (format.exponent_bits == 0) return power == 2 && style % 2 == 0 ? (any & 0x1fff) - 0x1000 + 0x80000000 : u32(any);
  const int highest = (1 << format.exponent_bits) - 1, bias = highest / 2, spread = int(other % 256) - 128;
  const int exponents[] = {bias + spread % 2,  bias + spread % 8,  int(other % highest), int(other % 3), bias + spread % 3,
                           bias + spread % 3, bias + power * (bias / 2 - 1) + spread % 2, bias - power * (bias / 2 + 5) + spread % 6};
  u64 exponent = min(max(exponents[style], 0), highest - 1), fraction = any & ((1ULL << format.fraction_bits) - 1);
  if (style == 4 && other >> 32 & 7) exponent = fraction = 0;
  if (style % 4 == 3 && power == 2 && Sweep::input() >= 512) exponent = fraction = 0;
  if (style == 5 && (other >> 32 & 63) == 0) exponent = highest, fraction = other >> 63 ? 0 : (1ULL << format.fraction_bits) - 1;
  return any >> 63 << (format.bits - 1) | exponent << format.fraction_bits | fraction;
}

template <class Word, int count>
__device__ void fill(Word (&words)[count], Format format, int power, int which) {
  for (int i = 0; i < count; ++i) {
    u64 bits = 0;
    for (int at = 0; at < 8 * int(sizeof(Word)); at += format.bits)
      bits |= number(format, power, Sweep::random(which) + i * 64 + at) << at;
    memcpy(&words[i], &bits, sizeof(Word));
  }
}

// Operands 0 to 3 are C and D, 4 to 11 are A, and 12 to 15 are B.
#define C2 "{%0,%1}"
#define C4 "{%0,%1,%2,%3}"
#define A1 "{%4}"
#define A2 "{%4,%5}"
#define A4 "{%4,%5,%6,%7}"
#define A8 "{%4,%5,%6,%7,%8,%9,%10,%11}"
#define B1 "{%12}"
#define B2 "{%12,%13}"
#define B4 "{%12,%13,%14,%15}"
#define PRODUCT(Word, kind, shape, types, left, right, sum, A, B, C)                                                \
  {                                                                                                                 \
    Word a[8], b[4], c[4];                                                                                          \
    fill(a, left, 1, 0), fill(b, right, 1, 1), fill(c, sum, 2, 2);                                                  \
    asm volatile("mma.sync.aligned." shape ".row.col." types " " C ", " A ", " B ", " C ";"                         \
                 : "+" kind(c[0]), "+" kind(c[1]), "+" kind(c[2]), "+" kind(c[3])                                   \
                 : kind(a[0]), kind(a[1]), kind(a[2]), kind(a[3]), kind(a[4]), kind(a[5]), kind(a[6]), kind(a[7]),  \
                   kind(b[0]), kind(b[1]), kind(b[2]), kind(b[3]));                                                 \
    for (const Word result : c) sweep.record(shape " " types, bits_of(result));                                     \
  }
#define MMA(shape, types, left, right, sum, A, B, C) PRODUCT(u32, "r", shape, types, left, right, sum, A, B, C)
#define DOUBLES(shape, types, A, B, C) PRODUCT(double, "d", shape, types, F64, F64, F64, A, B, C)
#define WHOLE(shape, types, A, B, C) MMA(shape, types, INTEGER, INTEGER, INTEGER, A, B, C)

__global__ void floats(Sweep sweep) {
  MMA("m16n8k8", "f32.f16.f16.f32", F16, F16, F32, A2, B1, C4) MMA("m16n8k16", "f32.f16.f16.f32", F16, F16, F32, A4, B2, C4)
  MMA("m16n8k8", "f16.f16.f16.f16", F16, F16, F16, A2, B1, C2) MMA("m16n8k16", "f16.f16.f16.f16", F16, F16, F16, A4, B2, C2)
  MMA("m16n8k8", "f32.bf16.bf16.f32", BF16, BF16, F32, A2, B1, C4) MMA("m16n8k16", "f32.bf16.bf16.f32", BF16, BF16, F32, A4, B2, C4)
  MMA("m16n8k4", "f32.tf32.tf32.f32", F32, F32, F32, A2, B1, C4) MMA("m16n8k8", "f32.tf32.tf32.f32", F32, F32, F32, A4, B2, C4)
  MMA("m16n8k32", "f32.e4m3.e4m3.f32", E4M3, E4M3, F32, A4, B2, C4) MMA("m16n8k32", "f32.e5m2.e4m3.f32", E5M2, E4M3, F32, A4, B2, C4)
  MMA("m16n8k16", "f32.e5m2.e5m2.f32", E5M2, E5M2, F32, A2, B1, C4) MMA("m16n8k32", "f16.e4m3.e5m2.f16", E4M3, E5M2, F16, A4, B2, C2)
  MMA("m16n8k16", "f16.e4m3.e4m3.f16", E4M3, E4M3, F16, A2, B1, C2)
  DOUBLES("m8n8k4", "f64.f64.f64.f64", A1, B1, C2) DOUBLES("m8n8k4", "rz.f64.f64.f64.f64", A1, B1, C2)
  DOUBLES("m16n8k4", "f64.f64.f64.f64", A2, B1, C4) DOUBLES("m16n8k8", "f64.f64.f64.f64", A4, B2, C4)
  DOUBLES("m16n8k16", "f64.f64.f64.f64", A8, B4, C4)
}

#define QUAD_PAIRS(layouts, type, sum, registers)                                                                 \
  {                                                                                                               \
    u32 a[2], b[2], c[8];                                                                                         \
    fill(a, F16, 1, 0), fill(b, F16, 1, 1), fill(c, sum, 2, 2);                                                   \
    asm volatile("mma.sync.aligned.m8n8k4" layouts type ".f16.f16" type " " registers ", {%8,%9}, {%10,%11}, " registers ";" \
                 : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3]), "+r"(c[4]), "+r"(c[5]), "+r"(c[6]), "+r"(c[7]) \
                 : "r"(a[0]), "r"(a[1]), "r"(b[0]), "r"(b[1]));                                                   \
    for (int i = 0; i < 8; i += 2) sweep.record("m8n8k4" layouts type, c[i] | u64(c[i + 1]) << 32);               \
  }
#define C8 "{%0,%1,%2,%3,%4,%5,%6,%7}"

__global__ void quad_pairs(Sweep sweep) {
  QUAD_PAIRS(".row.col", ".f32", F32, C8) QUAD_PAIRS(".col.row", ".f32", F32, C8)
  QUAD_PAIRS(".row.row", ".f16", F16, C4) QUAD_PAIRS(".col.col", ".f16", F16, C4)
}

__global__ void integers(Sweep sweep) {
  WHOLE("m8n8k16", "s32.s8.u8.s32", A1, B1, C2) WHOLE("m16n8k16", "satfinite.s32.u8.s8.s32", A2, B1, C4)
  WHOLE("m16n8k32", "s32.u8.u8.s32", A4, B2, C4) WHOLE("m16n8k32", "satfinite.s32.s8.s8.s32", A4, B2, C4)
  WHOLE("m8n8k32", "s32.s4.u4.s32", A1, B1, C2) WHOLE("m16n8k32", "s32.u4.u4.s32", A2, B1, C4) WHOLE("m16n8k64", "s32.s4.s4.s32", A4, B2, C4)
  WHOLE("m8n8k128", "s32.b1.b1.s32.xor.popc", A1, B1, C2) WHOLE("m16n8k128", "s32.b1.b1.s32.and.popc", A2, B1, C4)
  WHOLE("m16n8k256", "s32.b1.b1.s32.and.popc", A4, B2, C4)
}

#define MOVES(form, registers)                                                                                       \
  {                                                                                                                  \
    u32 w[4] = {};                                                                                                   \
    asm volatile("ldmatrix.sync.aligned.m8n8" form ".shared.b16 " registers ", [%4];"                                \
                 : "+r"(w[0]), "+r"(w[1]), "+r"(w[2]), "+r"(w[3]) : "r"(u32(__cvta_generic_to_shared(rows + lane * 5 % 32))) : "memory"); \
    sweep.record("ldmatrix" form, mixed(w[0] | u64(w[1]) << 32) + (w[2] | u64(w[3]) << 32));                         \
    __syncwarp();                                                                                                    \
    asm volatile("stmatrix.sync.aligned.m8n8" form ".b16 [%4], " registers ";"                                       \
                 :: "r"(~w[0]), "r"(w[1] + lane), "r"(w[2] * 3), "r"(w[3] * 5), "l"(rows + lane * 3 % 32) : "memory"); \
    __syncwarp();                                                                                                    \
    sweep.record("stmatrix" form, mixed(rows[lane].x) + rows[lane].y);                                               \
  }

__global__ void moves(Sweep sweep) {
  __shared__ ulonglong2 all_rows[128];
  ulonglong2* const rows = all_rows + threadIdx.x / 32 * 32;
  const int lane = threadIdx.x % 32;
  rows[lane] = {Sweep::random(0), Sweep::random(1)};
  __syncwarp();
  MOVES(".x1", "{%0}") MOVES(".x2", C2) MOVES(".x4", C4) MOVES(".x1.trans", "{%0}") MOVES(".x2.trans", C2) MOVES(".x4.trans", C4)
  FORM("movmatrix", "movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;", r, "r"(u32(Sweep::random(2))))
}

namespace wmma = nvcuda::wmma;

/// Each warp has room for three matrices.
__device__ __align__(32) u64 memory[32][3][32][8];

template <class Fragment>
__device__ u64 hash_of(const Fragment& fragment, int count = Fragment::num_storage_elements) {
  u64 hash = Fragment::num_elements;
  for (int i = 0; i < count; ++i) hash = mixed(hash + bits_of(fragment.x[i]));
  return hash;
}

/// Records what each lane holds of the factors and of the sum, and the matrix that is stored.
template <int m, int n, int k, class Factor, class Sum, class Left, class Right, class Stored = Factor>
__device__ __noinline__ void multiply(Sweep& sweep, const char* name, Format of_factors, Format of_sum, wmma::layout_t layout) {
  auto& own = memory[Sweep::input() / 32];
  const int lane = threadIdx.x % 32;
  for (int i = 0; i < 3; ++i) fill(own[i][lane], i < 2 ? of_factors : of_sum, i < 2 ? 1 : 2, i);
  __syncwarp();
  wmma::fragment<wmma::matrix_a, m, n, k, Factor, Left> a;
  wmma::fragment<wmma::matrix_b, m, n, k, Factor, Right> b;
  wmma::fragment<wmma::accumulator, m, n, k, Sum> c;
  const unsigned padding = sizeof(Stored) == 1 ? 16 : 0, stride = layout == wmma::mem_row_major ? n : m;
  wmma::load_matrix_sync(a, reinterpret_cast<const Stored*>(own[0]), std::is_same<Left, wmma::row_major>::value ? k + padding : max(m, int(padding)));
  wmma::load_matrix_sync(b, reinterpret_cast<const Stored*>(own[1]), std::is_same<Right, wmma::col_major>::value ? k + padding : max(n, int(padding)));
  wmma::load_matrix_sync(c, reinterpret_cast<const Sum*>(own[2]), stride, layout);
  sweep.record(name, hash_of(a, m * k / 32 * a.num_storage_elements / a.num_elements));
  sweep.record(name, hash_of(b, n * k / 32 * b.num_storage_elements / b.num_elements));
  sweep.record(name, hash_of(c));
  if constexpr (k == 128) wmma::bmma_sync(c, a, b, c);
  else wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(reinterpret_cast<Sum*>(own[2]), c, stride, layout);
  __syncwarp();
  u64 hash = 0;
  for (int i = lane; i < m * n; i += 32) hash = mixed(hash + bits_of(reinterpret_cast<Sum*>(own[2])[i]));
  sweep.record(name, hash);
  __syncwarp();
}

#define WMMA(m, n, k, Factor, Sum, Left, Right, layout, of_factors, of_sum, ...)                  \
  multiply<m, n, k, Factor, Sum, wmma::Left##_major, wmma::Right##_major, ##__VA_ARGS__>(          \
      sweep, "wmma " #m " " #n " " #k " " #Factor " " #Sum, of_factors, of_sum, wmma::mem_##layout##_major);
#define SHAPES(Factor, Sum, of_factors, of_sum)                   \
  WMMA(16, 16, 16, Factor, Sum, row, col, row, of_factors, of_sum) \
  WMMA(32, 8, 16, Factor, Sum, col, col, col, of_factors, of_sum) WMMA(8, 32, 16, Factor, Sum, row, row, row, of_factors, of_sum)

__global__ void fragments(Sweep sweep) {
  using tf32 = wmma::precision::tf32;
  using s4 = wmma::experimental::precision::s4;
  using b1 = wmma::experimental::precision::b1;
  SHAPES(half, float, F16, F32) SHAPES(half, half, F16, F16) SHAPES(nv_bfloat16, float, BF16, F32) SHAPES(signed char, int, INTEGER, INTEGER)
  WMMA(16, 16, 16, unsigned char, int, col, row, col, INTEGER, INTEGER) WMMA(16, 16, 8, tf32, float, row, row, col, F32, F32, float)
  WMMA(8, 8, 4, double, double, col, row, row, F64, F64)
  WMMA(8, 8, 32, s4, int, row, col, row, INTEGER, INTEGER, int) WMMA(8, 8, 128, b1, int, row, col, col, INTEGER, INTEGER, int)
  SHOW(wmma::__float_to_tf32(__uint_as_float(Sweep::random(0))))
}

int main(int argc, char** argv) { return run_sweeps(argc, argv, floats, quad_pairs, integers, moves, fragments); }
