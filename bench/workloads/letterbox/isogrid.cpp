#include <vector>

#include "workloads/letterbox/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::letterbox {
namespace {

template <Device device, int side, bool at_run_time = false>
Trial fused() {
  std::vector<ig::Nv12> batch;
  for (int n = 0; n < frame_count(device); ++n) {
    const std::uint8_t* const luma = frames(device).data(device) + n * frame_bytes;
    batch.push_back({{luma, {height, width}, space_of(device)},
                     {luma + height * width, {height / 2, width / 2}, space_of(device)}});
  }
  Output<float>& output = tensor(device, side);
  const ig::View<float, 4> planes{output.data(device), {batch.size(), 3, side, side}, space_of(device)};
  const auto steps = erased_if<at_run_time>(ig::letterbox({.width = side, .height = side}, padding) |
                                            ig::multiply(1 / 255.0f));
  return output.written_by(device, float_tolerance, [=, exec = executor_for<device>()] {
    ig::transform(exec, ig::read(batch) | steps, ig::planar(planes));
  });
}

const Case on_cpu[] = {{"letterbox608/cpu/isogrid", fused<Device::cpu, 608>},
                       {"letterbox640/cpu/isogrid", fused<Device::cpu, 640>},
                       {"pipeline_letterbox/cpu/compiled", fused<Device::cpu, 608>},
                       {"pipeline_letterbox/cpu/isogrid", fused<Device::cpu, 608, true>}};
#ifdef __CUDACC__
const Case on_gpu[] = {{"letterbox608/cuda/isogrid", fused<Device::cuda, 608>},
                       {"letterbox640/cuda/isogrid", fused<Device::cuda, 640>},
                       {"pipeline_letterbox/cuda/compiled", fused<Device::cuda, 608>},
                       {"pipeline_letterbox/cuda/isogrid", fused<Device::cuda, 608, true>}};
#endif

}  // namespace
}  // namespace bench::letterbox
