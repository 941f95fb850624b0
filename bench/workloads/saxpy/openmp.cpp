#include <cstddef>

#include "workloads/saxpy/workload.hpp"

namespace bench::saxpy {
namespace {

/// The widest vectors that the processor has, as `-march=native` would give.
#ifdef __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
void update(const float* x, float* y, std::size_t count) {
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) y[i] = a * x[i] + y[i];
}

Trial parallel_for() {
  Data& d = data(Device::cpu);
  return trial(Device::cpu, [x = d.x.data(), y = d.y.data(), size = d.y.size()] {
    constexpr std::size_t chunk = 1 << 14;
#pragma omp parallel for schedule(static)
    for (std::size_t first = 0; first < size; first += chunk) update(x + first, y + first, chunk);
  });
}

const Case openmp{"saxpy/cpu/openmp", parallel_for};

}  // namespace
}  // namespace bench::saxpy
