#include "workloads/saxpy/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::saxpy {
namespace {

struct Saxpy {
  float factor;
  ig::View<const float, 1> x;
  ig::View<float, 1> y;

  ISOGRID_HD void operator()(ig::Index i) const { y(i) = factor * x(i) + y(i); }
};

template <Device device>
Trial with_for_each() {
  Data& d = data(device);
  const Saxpy step{a,
                   {d.x.data(device), {d.x.size()}, space_of(device)},
                   {d.y.data(device), {d.y.size()}, space_of(device)}};
  return trial(device, [step, exec = executor_for<device>()] { ig::for_each(exec, step.y.size(), step); });
}

struct Combine {
  float factor;

  ISOGRID_HD float operator()(float x, float y) const { return factor * x + y; }
};

template <Device device>
Trial with_zip() {
  Data& d = data(device);
  const ig::View<float, 1> x{d.x.data(device), {d.x.size()}, space_of(device)},
      y{d.y.data(device), {d.y.size()}, space_of(device)};
  return trial(device, [=, exec = executor_for<device>()] {
    ig::transform(exec, ig::zip(x, y) | Combine{a}, ig::write(y));
  });
}

const Case on_cpu[] = {{"saxpy/cpu/isogrid", with_for_each<Device::cpu>},
                       {"zip/cpu/isogrid", with_zip<Device::cpu>}};
#ifdef __CUDACC__
const Case on_gpu[] = {{"saxpy/cuda/isogrid", with_for_each<Device::cuda>},
                       {"zip/cuda/isogrid", with_zip<Device::cuda>}};
#endif

}  // namespace
}  // namespace bench::saxpy
