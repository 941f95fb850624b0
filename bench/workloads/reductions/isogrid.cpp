#include <isogrid/isogrid.hpp>

#include "workloads/reductions/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::reductions {
namespace {

using Located = ig::Located<float>;

template <Device device, class T>
ig::View<T, 1> view_of(Array<T>& array) {
  return {array.data(device), {array.size()}, space_of(device)};
}

template <Device device>
Trial sum_of_first(std::size_t length) {
  static Array<float> total{1};
  const auto input = view_of<device>(values(device)).slice(0, 0, static_cast<ig::Index>(length));
  return summing(device, length, total,
                 [input, result = view_of<device>(total), exec = executor_for<device>()] {
                   ig::reduce_into(exec, ig::read(input), result, ig::sum);
                 });
}

template <Device device>
Trial sum() {
  return sum_of_first<device>(values(device).size());
}

template <Device device>
Trial minmaxloc() {
  static Array<ig::Tuple<Located, Located>> both{1};
  const auto found = [](std::size_t which) {
    const auto [lo, hi] = both.host()[0];
    return which == 0 ? Winner<std::int64_t>{lo.key, lo.index} : Winner<std::int64_t>{hi.key, hi.index};
  };
  const auto input = view_of<device>(values(device));
  return locating_extremes(device, both, found,
                           [input, result = view_of<device>(both), exec = executor_for<device>()] {
                             ig::reduce_into(exec, ig::read(input), result, ig::argmin, ig::argmax);
                           });
}

template <Device device, int width>
Trial row_argmin() {
  static Array<Located> winners{values(device).size() / width};
  const auto found = [](std::size_t row) {
    return Winner<std::int64_t>{winners.host()[row].key, winners.host()[row].index};
  };
  const auto rows = view_of<device>(values(device)).reshape(ig::Extents{winners.size(), width});
  return locating_in_rows(device, width, winners, found,
                          [rows, results = view_of<device>(winners), exec = executor_for<device>()] {
                            ig::reduce_into(exec, ig::read(rows), results, ig::along(1), ig::argmin);
                          });
}

const Case on_cpu[] = {{"sum/cpu/isogrid", sum<Device::cpu>},
                       {"minmaxloc/cpu/isogrid", minmaxloc<Device::cpu>},
                       {"row_argmin64/cpu/isogrid", row_argmin<Device::cpu, 64>},
                       {"row_argmin4096/cpu/isogrid", row_argmin<Device::cpu, 4096>}};
#ifdef __CUDACC__
const Case on_gpu[] = {{"sum/cuda/isogrid", sum<Device::cuda>},
                       {"sum_small/cuda/isogrid", [] { return sum_of_first<Device::cuda>(small_length); }},
                       {"minmaxloc/cuda/isogrid", minmaxloc<Device::cuda>},
                       {"row_argmin64/cuda/isogrid", row_argmin<Device::cuda, 64>},
                       {"row_argmin4096/cuda/isogrid", row_argmin<Device::cuda, 4096>}};
#endif

}  // namespace
}  // namespace bench::reductions
