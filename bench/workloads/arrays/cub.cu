#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "harness/gpu.hpp"
#include "workloads/arrays/workload.hpp"

namespace bench::arrays {
namespace {

constexpr Device device = Device::cuda;

/// `call(scratch, bytes)` is one of CUB's, which gets its scratch before the timing.
template <class T, class Call>
Trial trial_of(Output<T>& output, Call call) {
  std::size_t needed = 0;
  call(nullptr, needed);
  const auto scratch = std::make_shared<Memory>(needed);
  return output.written_by(device, 0, [=] {
    std::size_t size = needed;
    call(scratch->on(device), size);
  });
}

Trial scan() {
  return trial_of(sums(device), [](void* scratch, std::size_t& size) {
    cub::DeviceScan::InclusiveSum(scratch, size, terms(device).data(device), sums(device).data(device),
                                  static_cast<int>(terms(device).size()), gpu::stream());
  });
}

Trial sort() {
  return trial_of(sorted_pairs(device), [](void* scratch, std::size_t& size) {
    const auto length = static_cast<int>(pairs(device).size() / 2);
    std::uint32_t *const from = pairs(device).data(device), *const to = sorted_pairs(device).data(device);
    cub::DeviceRadixSort::SortPairs(scratch, size, from, to, from + length, to + length, length, 0, 32,
                                    gpu::stream());
  });
}

Trial histogram() {
  return trial_of(counts(device), [](void* scratch, std::size_t& size) {
    cub::DeviceHistogram::HistogramEven(scratch, size, bytes(device).data(device),
                                        counts(device).data(device), 257, 0, 256,
                                        static_cast<int>(bytes(device).size()), gpu::stream());
  });
}

const Case cases[] = {{"scan/cuda/cub", scan}, {"sort/cuda/cub", sort}, {"histogram/cuda/cub", histogram}};

}  // namespace
}  // namespace bench::arrays
