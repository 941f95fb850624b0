#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <functional>

#include "harness/gpu.hpp"
#include "workloads/reductions/workload.hpp"

namespace bench::reductions {
namespace {

constexpr Device gpu_side = Device::cuda;

/// Asks a CUB call how much scratch it needs, and gives it that on every run.
std::function<void()> with_scratch(const std::function<void(void*, std::size_t&)>& call) {
  std::size_t bytes = 0;
  call(nullptr, bytes);
  return [call, bytes, scratch = gpu::allocate(bytes)]() mutable { call(scratch.get(), bytes); };
}

Trial sum_of_first(std::size_t length) {
  static Array<float> total{1};
  const float* const input = values(gpu_side).data(gpu_side);
  const auto sum = [=, result = total.data(gpu_side)](void* scratch, std::size_t& bytes) {
    cub::DeviceReduce::Sum(scratch, bytes, input, result, static_cast<int>(length), gpu::stream());
  };
  return summing(gpu_side, length, total, with_scratch(sum));
}

/// CUB has no call that finds both in one pass.
Trial minmaxloc() {
  static Array<Winner<std::int64_t>> both{2};
  const float* const input = values(gpu_side).data(gpu_side);
  const auto length = static_cast<std::int64_t>(values(gpu_side).size());
  auto* const found = both.data(gpu_side);
  const auto two_passes = [=](void* scratch, std::size_t& bytes) {
    cub::DeviceReduce::ArgMin(scratch, bytes, input, &found[0].key, &found[0].index, length, gpu::stream());
    cub::DeviceReduce::ArgMax(scratch, bytes, input, &found[1].key, &found[1].index, length, gpu::stream());
  };
  return locating_extremes(
      gpu_side, both, [](std::size_t which) { return both.host()[which]; }, with_scratch(two_passes));
}

struct RowStart {
  int width;
  __host__ __device__ int operator()(int row) const { return row * width; }
};

template <int width>
Trial row_argmin() {
  static Array<cub::KeyValuePair<int, float>> winners{values(gpu_side).size() / width};
  const float* const input = values(gpu_side).data(gpu_side);
  const auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0), RowStart{width});
  const auto argmin = [=, results = winners.data(gpu_side)](void* scratch, std::size_t& bytes) {
    cub::DeviceSegmentedReduce::ArgMin(scratch, bytes, input, results, static_cast<int>(winners.size()),
                                       starts, starts + 1, gpu::stream());
  };
  const auto found = [](std::size_t row) {
    return Winner<std::int64_t>{winners.host()[row].value, winners.host()[row].key};
  };
  return locating_in_rows(gpu_side, width, winners, found, with_scratch(argmin));
}

const Case cases[] = {{"sum/cuda/cub", [] { return sum_of_first(values(gpu_side).size()); }},
                      {"sum_small/cuda/cub", [] { return sum_of_first(small_length); }},
                      {"minmaxloc/cuda/cub", minmaxloc},
                      {"row_argmin64/cuda/cub", row_argmin<64>},
                      {"row_argmin4096/cuda/cub", row_argmin<4096>}};

}  // namespace
}  // namespace bench::reductions
