#include <cub/device/device_transform.cuh>

#include "harness/gpu.hpp"
#include "workloads/saxpy/workload.hpp"

namespace bench::saxpy {
namespace {

struct Combine {
  __device__ float operator()(float x, float y) const { return a * x + y; }
};

Trial transform() {
  Data& d = data(Device::cuda);
  return trial(Device::cuda, [x = d.x.data(Device::cuda), y = d.y.data(Device::cuda),
                              size = static_cast<int>(d.y.size())] {
    cub::DeviceTransform::Transform(cuda::std::make_tuple(x, y), y, size, Combine{}, gpu::stream());
  });
}

const Case on_gpu{"zip/cuda/cub", transform};

}  // namespace
}  // namespace bench::saxpy
