// Block matching with the same result as the example's, written for one GPU alone: SIMD-in-a-word intrinsics,
// 16-byte accesses, fixed pitches, and a second launch that overlaps the end of the first.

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
/// In words. A left word holds its gradient twice; right word p holds those of columns p - 131 and p - 67.
constexpr int pitch = 2112;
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
    const int at = (top + y + 4) * pitch + 4 * quad + 4;
    if (blockIdx.z == 0) {
      *reinterpret_cast<uint4*>(left_words + at) = {__byte_perm(low, 0, 0x1010), __byte_perm(low, 0, 0x3232),
                                                    __byte_perm(high, 0, 0x1010),
                                                    __byte_perm(high, 0, 0x3232)};
    } else {
      auto* const halves = reinterpret_cast<std::uint16_t*>(right_words + at + 63);
#pragma unroll
      for (int x = 0; x < 4; ++x)
        halves[2 * x + 1] = halves[2 * x + 128] = (x < 2 ? low : high) >> (x % 2 * 16);
    }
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

/// Adds one row to the sums of the columns, and takes away the ninth above it if `full`.
template <bool full>
__device__ void move_down(uint2 (&sums)[summed_cols], const Word* __restrict__ left,
                          const Word* __restrict__ right) {
  const auto differences = [&](int offset, int x, uint2& held, Word(&out)[8]) {
    const uint4 own = __ldca(reinterpret_cast<const uint4*>(left + offset + x));
    const auto* const pairs = reinterpret_cast<const uint2*>(right + offset + x);
    const uint2 next = __ldca(pairs + 1), last = __ldca(pairs + 2);
    const Word owns[] = {own.x, own.y, own.z, own.w}, others[] = {held.x, held.y, next.x, next.y, last.x};
#pragma unroll
    for (int i = 0; i < 8; ++i) out[i] = __vabsdiffu4(owns[i / 2], others[i / 2 + i % 2]);
    held = last;
  };
  constexpr int above = -9 * pitch;
  uint2 held = __ldca(reinterpret_cast<const uint2*>(right)), held_above{};
  if (full) held_above = __ldca(reinterpret_cast<const uint2*>(right + above));
#pragma unroll
  for (int x = 0; x < summed_cols; x += 4) {
    Word entering[8], leaving[8] = {};
    differences(0, x, held, entering);
    if (full) differences(above, x, held_above, leaving);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      sums[x + i].x += entering[2 * i] - leaving[2 * i];
      sums[x + i].y += entering[2 * i + 1] - leaving[2 * i + 1];
    }
  }
}

/// A warp to a tile. A lane sums four disparities of every pixel in a row, then picks the winner of one.
__global__ void __launch_bounds__(32, 12)
    match(const Word* left, const Word* right, float* __restrict__ disparity, int width, int height) {
  __shared__ __align__(16) Word costs[tile_cols][disparities / 2 + 4];
  const int lane = threadIdx.x, col = blockIdx.x * tile_cols + lane, top = blockIdx.y * tile_rows;
  left += top * pitch + blockIdx.x * tile_cols;
  right += top * pitch + col + lane;
  uint2 sums[summed_cols] = {};
  cudaGridDependencySynchronize();
#pragma unroll 1
  for (int y = 0; y < 9; ++y, left += pitch, right += pitch) move_down<false>(sums, left, right);
#pragma unroll 1
  for (int row = top;; left += pitch, right += pitch) {
    uint2 running{};
#pragma unroll
    for (int x = 0; x < summed_cols; ++x) {
      running.x += sums[x].x - (x > 8 ? sums[x - 9].x : 0);
      running.y += sums[x].y - (x > 8 ? sums[x - 9].y : 0);
      if (x >= 8) reinterpret_cast<uint2*>(costs[x - 8])[lane] = running;
    }
    __syncwarp();
    const float found = pick(costs[lane], col);
    if (col < width) disparity[row * width + col] = found;
    if (++row == min(top + tile_rows, height)) return;
    __syncwarp();
    move_down<true>(sums, left, right);
  }
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

Trial packed() {
  Data& d = data(Device::cuda);
  const int plane = (d.height + 8) * pitch;
  const auto words = std::make_shared<Array<Word>>(2 * plane);
  std::ranges::fill(words->host(), cap * ones);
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
