// The example's block matching, written for one GPU and one size: intrinsics, word-wide loads, a fixed pitch,
// a fast division, and a second launch that overlaps the first. Tiles of 16 and 32 rows were slower, and so
// was reading ready-made words through L1 instead of staging them.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>

#include "harness/gpu.hpp"
#include "workloads/stereo/workload.hpp"

namespace bench::stereo {
namespace {

using Word = std::uint32_t;

constexpr int cap = 31, tile_cols = 32, tile_rows = 42, summed_cols = tile_cols + 8;
constexpr Word ones = 0x00010001;
/// Of the gradients, in words of four. Column 0 is byte 4 of a left row, and byte 132 of a right one.
constexpr int pitch = 544;
constexpr int rows_per_thread = 4;

/// Capped Sobel gradients of four columns, two to a word, from the rows' differences.
struct Slopes {
  Word low, high;

  /// Each is raised by 256, to stay in its half.
  __device__ static Slopes of(const Word* __restrict__ row, int quad, int quads) {
    const Word before = row[max(quad - 1, 0)], own = row[quad], after = row[min(quad + 1, quads - 1)];
    const Word first = __byte_perm(before, own, 0x0403) & 0x00FF00FF, middle = __byte_perm(own, 0, 0x4241);
    const Word last = __byte_perm(own, after, 0x0403) & 0x00FF00FF;
    return {middle + 256 * ones - first, last + 256 * ones - middle};
  }
};

__device__ Word capped(Word above, Word own, Word below) {
  return __viaddmin_s16x2_relu(above + 2 * own + below, ((cap - 1024) & 0xFFFF) * ones, 2 * cap * ones);
}

/// Four columns of four rows to a thread; blockIdx.z picks the picture. The width is a multiple of four.
__global__ void __launch_bounds__(128)
    gradients(const Word* __restrict__ left, const Word* __restrict__ right, Word* __restrict__ left_words,
              Word* __restrict__ right_words, int quads, int height) {
  cudaTriggerProgrammaticLaunchCompletion();
  const int quad = blockIdx.x * 128 + threadIdx.x, top = blockIdx.y * rows_per_thread;
  if (quad >= quads) return;
  const Word* const image = blockIdx.z == 0 ? left : right;
  Slopes slopes[rows_per_thread + 2];
#pragma unroll
  for (int y = 0; y < rows_per_thread + 2; ++y)
    slopes[y] = Slopes::of(image + min(max(top + y - 1, 0), height - 1) * quads, quad, quads);
#pragma unroll
  for (int y = 0; y < rows_per_thread; ++y) {
    if (top + y >= height) return;
    Word low = capped(slopes[y].low, slopes[y + 1].low, slopes[y + 2].low);
    Word high = capped(slopes[y].high, slopes[y + 1].high, slopes[y + 2].high);
    if (quad == 0) low = (low & 0xFFFF0000) | cap;
    if (quad == quads - 1) high = (high & 0xFFFF) | cap << 16;
    Word* const first = blockIdx.z == 0 ? left_words + 1 : right_words + 33;
    first[(top + y + 4) * pitch + quad] = __byte_perm(low, high, 0x6420);
  }
}

__device__ int lower_half(Word word) { return __vminu2(word, word >> 16); }

/// A bit for each of 16 costs that `bias` leaves below 2^15.
__device__ Word close_ones(const Word (&words)[8], Word bias) {
  Word mask = 0;
#pragma unroll
  for (int w = 0; w < 8; ++w) mask |= ~(words[w] + bias) >> (15 - w) & ones << w;
  return __byte_perm(mask, 0, 0x4420);
}

__device__ void load_group(const Word* costs, int group, Word (&words)[8]) {
  reinterpret_cast<uint4*>(words)[0] = reinterpret_cast<const uint4*>(costs)[2 * group];
  reinterpret_cast<uint4*>(words)[1] = reinterpret_cast<const uint4*>(costs)[2 * group + 1];
}

/// Word w holds the costs of disparities 127 - w and 63 - w.
__device__ float pick(const Word* costs, int col) {
  Word lows[8], lowest = ~0U;
  alignas(16) Word words[8];
#pragma unroll
  for (int g = 0; g < 8; ++g) {
    load_group(costs, g, words);
    lows[g] = __vimin3_u16x2(__vimin3_u16x2(words[0], words[1], words[2]),
                             __vimin3_u16x2(words[3], words[4], words[5]), __vminu2(words[6], words[7]));
    lowest = __vminu2(lowest, lows[g]);
  }
  const int best = lower_half(lowest);
  const Word bias = (0x7FFF - best - best * uniqueness_percent / 100U) * ones;
  const Word groups = close_ones(lows, bias);
  const auto close_in = [&](int group) {
    load_group(costs, group & 7, words);
    return close_ones(words, bias) >> (group & 8) & 0xFF;
  };
  const int first_group = __ffs(groups) - 1, last_group = 31 - __clz(groups);
  const int first = 8 * first_group + __ffs(close_in(first_group)) - 1;
  const int last = 8 * last_group + 31 - __clz(close_in(last_group));

  const auto at = [&](int slot) -> int {
    return reinterpret_cast<const std::uint16_t*>(costs)[(slot & 63) * 2 + (slot >> 6 & 1)];
  };
  const int winner = at(last) == best ? last : last - 1, whole = disparities - 1 - winner;
  const int below = at(winner + 1), above = at(winner - 1);
  const float fraction =
      winner == 0 || whole == 0 ? 0 : __fdividef(below - above, 2 * (below + above - 2 * best));
  return at(winner) != best || first < winner - 1 || whole > col ? -1 : whole + fraction;
}

/// Four words, each with one column's bytes of `a`, `b`, `c` and `d`.
__device__ uint4 transpose(Word a, Word b, Word c, Word d) {
  const Word ab_low = __byte_perm(a, b, 0x5140), ab_high = __byte_perm(a, b, 0x7362);
  const Word cd_low = __byte_perm(c, d, 0x5140), cd_high = __byte_perm(c, d, 0x7362);
  return {__byte_perm(ab_low, cd_low, 0x5410), __byte_perm(ab_low, cd_low, 0x7632),
          __byte_perm(ab_high, cd_high, 0x5410), __byte_perm(ab_high, cd_high, 0x7632)};
}

/// A warp to a tile. A lane sums four disparities of every pixel in a row, then picks the winner of one.
/// A staged word has the gradients that enter and leave the window, for two disparities.
__global__ void __launch_bounds__(32, 12)
    match(const Word* left, const Word* right, float* __restrict__ disparity, int width, int height) {
  __shared__ __align__(16) Word costs[tile_cols][disparities / 2 + 4], staged_left[128], staged_right[128];
  const int lane = threadIdx.x, col = blockIdx.x * tile_cols + lane, top = blockIdx.y * tile_rows;
  left += blockIdx.x * (tile_cols / 4) + lane;
  right += blockIdx.x * (tile_cols / 4) + lane;
  const auto stage = [&](int y) {
    const int in = (top + y + 8) * pitch, out = y > 0 ? in - 9 * pitch : 0;
    reinterpret_cast<uint4*>(staged_right)[lane] =
        transpose(right[in], right[out], right[in + 16], right[out + 16]);
    if (lane < summed_cols / 4)
      reinterpret_cast<uint4*>(staged_left)[lane] = transpose(left[in], left[out], left[in], left[out]);
  };

  uint2 sums[summed_cols] = {};
  cudaGridDependencySynchronize();
  stage(-8);
  __syncwarp();
#pragma unroll 1
  for (int y = -8; y < min(tile_rows, height - top); ++y) {
#pragma unroll
    for (int x = 0; x < summed_cols; ++x) {
      const auto* const pairs = reinterpret_cast<const uint2*>(staged_right) + lane;
      const uint2 a = pairs[(x + 1) / 2], b = pairs[(x + 2) / 2];
      const Word first = __vabsdiffu4(staged_left[x], x % 2 ? a.x : a.y);
      const Word second = __vabsdiffu4(staged_left[x], x % 2 ? b.y : b.x);
      sums[x].x += first - 257 * __byte_perm(first, 0, 0x4341);
      sums[x].y += second - 257 * __byte_perm(second, 0, 0x4341);
    }
    __syncwarp();
    stage(y + 1);
    if (y >= 0) {
      uint2 running{};
#pragma unroll
      for (int x = 0; x < summed_cols; ++x) {
        running.x += sums[x].x - (x > 8 ? sums[x - 9].x : 0);
        running.y += sums[x].y - (x > 8 ? sums[x - 9].y : 0);
        if (x >= 8) reinterpret_cast<uint2*>(costs[x - 8])[lane] = running;
      }
    }
    __syncwarp();
    if (y >= 0 && col < width) disparity[(top + y) * width + col] = pick(costs[lane], col);
  }
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

Trial packed() {
  Data& d = data(Device::cuda);
  const int plane = (d.height + 9) * pitch;
  const auto words = std::make_shared<Array<Word>>(2 * plane);
  std::ranges::fill(words->host(), cap * 0x01010101);
  return d.matched_by(Device::cuda, [&d, words, plane] {
    Word *const left = words->data(Device::cuda), *const right = left + plane;
    const int quads = d.width / 4;
    gradients<<<dim3((quads + 127) / 128, (d.height + rows_per_thread - 1) / rows_per_thread, 2), 128, 0,
                gpu::stream()>>>(static_cast<const Word*>(d.left.on(Device::cuda)),
                                 static_cast<const Word*>(d.right.on(Device::cuda)), left, right, quads,
                                 d.height);
    check(cudaGetLastError());
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const dim3 tiles((d.width + tile_cols - 1) / tile_cols, (d.height + tile_rows - 1) / tile_rows);
    const cudaLaunchConfig_t launch{tiles, 32, 0, gpu::stream(), &early, 1};
    check(cudaLaunchKernelEx(&launch, match, left, right, d.disparity.data(Device::cuda), d.width, d.height));
  });
}

const Case raw_cuda{"stereo/cuda/raw_cuda", packed};

}  // namespace
}  // namespace bench::stereo
