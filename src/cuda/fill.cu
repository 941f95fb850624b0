// Compiled to a fat binary, which fill.cpp holds and hands to the driver; or by NVRTC, in a build without
// nvcc.
#include "cuda/fill_job.hpp"

using isogrid::detail::FillJob;

template <class Word>
static __device__ void fill_rows(const FillJob& job) {
  const std::int64_t words = job.row_bytes / std::int64_t{sizeof(Word)};
  const std::int64_t first = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  // The step is a multiple of the period, so each thread writes one value only.
  const std::int64_t step = std::int64_t{gridDim.x} * blockDim.x;
  const Word word = reinterpret_cast<const Word*>(job.pattern)[first % job.period];
  for (std::int64_t row = blockIdx.y; row < job.rows; row += gridDim.y)
    for (std::int64_t i = first; i < words; i += step)
      reinterpret_cast<Word*>(job.first + row * job.pitch)[i] = word;
}

extern "C" __global__ void isogrid_fill_16(const __grid_constant__ FillJob job) { fill_rows<uint4>(job); }
extern "C" __global__ void isogrid_fill_4(const __grid_constant__ FillJob job) { fill_rows<unsigned>(job); }
extern "C" __global__ void isogrid_fill_1(const __grid_constant__ FillJob job) { fill_rows<char>(job); }
