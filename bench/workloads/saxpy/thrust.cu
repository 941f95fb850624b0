#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include "harness/gpu.hpp"
#include "workloads/saxpy/workload.hpp"

namespace bench::saxpy {
namespace {

struct Update {
  const float* x;
  float* y;

  __device__ void operator()(int i) const { y[i] = a * x[i] + y[i]; }
};

/// `par_nosync` spares Thrust the wait that it would make after each launch.
Trial for_each() {
  Data& d = data(Device::cuda);
  const Update update{d.x.data(Device::cuda), d.y.data(Device::cuda)};
  return trial(Device::cuda, [update, size = static_cast<int>(d.y.size())] {
    thrust::for_each_n(thrust::cuda::par_nosync.on(gpu::stream()), thrust::counting_iterator<int>(0), size,
                       update);
  });
}

const Case on_gpu{"saxpy/cuda/thrust", for_each};

}  // namespace
}  // namespace bench::saxpy
