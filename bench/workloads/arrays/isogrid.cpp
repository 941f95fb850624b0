#include "workloads/arrays/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::arrays {
namespace {

template <class T>
ig::View<T, 1> view_of(Array<T>& array, Device device) {
  return {array.data(device), {array.size()}, space_of(device)};
}

template <Device device>
Trial scan() {
  return sums(device).written_by(
      device, 0,
      [exec = executor_for<device>(), from = view_of(terms(device), device),
       to = view_of(sums(device), device)] { ig::inclusive_scan(exec, ig::read(from), to); });
}

template <Device device>
Trial sort() {
  const ig::Extents halves{2, pairs(device).size() / 2};
  const auto from = view_of(pairs(device), device).reshape(halves),
             to = view_of(sorted_pairs(device), device).reshape(halves);
  return sorted_pairs(device).written_by(
      device, 0, [=, exec = executor_for<device>()] { ig::sort(exec, from[0], from[1], to[0], to[1]); });
}

template <Device device>
Trial histogram() {
  return counts(device).written_by(
      device, 0,
      [exec = executor_for<device>(), from = view_of(bytes(device), device),
       to = view_of(counts(device), device)] { ig::histogram(exec, ig::read(from), to); });
}

const Case on_cpu[] = {{"scan/cpu/isogrid", scan<Device::cpu>},
                       {"sort/cpu/isogrid", sort<Device::cpu>},
                       {"histogram/cpu/isogrid", histogram<Device::cpu>}};
#ifdef __CUDACC__
const Case on_gpu[] = {{"scan/cuda/isogrid", scan<Device::cuda>},
                       {"sort/cuda/isogrid", sort<Device::cuda>},
                       {"histogram/cuda/isogrid", histogram<Device::cuda>}};
#endif

}  // namespace
}  // namespace bench::arrays
