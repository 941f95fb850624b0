#include <thread>

#include "workloads/threading/workload.hpp"

namespace bench::threading {
namespace {

void with_openmp(int rows, const Band& band) {
  static const int cores = static_cast<int>(std::thread::hardware_concurrency());
#pragma omp parallel for schedule(static)
  for (int core = 0; core < cores; ++core) band(rows * core / cores, rows * (core + 1) / cores);
}

const std::vector<Case> cases = cases_of("openmp", with_openmp);

}  // namespace
}  // namespace bench::threading
