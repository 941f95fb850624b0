#include <memory>

#include "stereo/block_matching.hpp"
#include "stereo/semi_global.hpp"
#include "workloads/stereo/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::stereo {
namespace {

using examples::stereo::BlockMatcher;
using examples::stereo::SemiGlobalMatcher;

template <template <class> class Matcher, Device device>
Trial match() {
  auto exec = executor_for<device>();
  Data& d = data(device);
  const ig::Extents<2> size{d.height, d.width};
  const ig::View<const std::uint8_t, 2> left{d.left.data(device), size, exec.space()};
  const ig::View<const std::uint8_t, 2> right{d.right.data(device), size, exec.space()};
  const ig::View<float, 2> disparity{d.disparity.data(device), size, exec.space()};
  const auto matcher = std::make_shared<Matcher<decltype(exec)>>(
      exec, size, examples::stereo::Settings{.uniqueness_percent = uniqueness_percent});
  return d.matched_by(device, [=] { (*matcher)(left, right, disparity); });
}

const Case cases[] = {
    {"stereo/cpu/isogrid", match<BlockMatcher, Device::cpu>},
    {"sgm/cpu/isogrid", match<SemiGlobalMatcher, Device::cpu>},
#ifdef __CUDACC__
    {"stereo/cuda/isogrid", match<BlockMatcher, Device::cuda>},
    {"sgm/cuda/isogrid", match<SemiGlobalMatcher, Device::cuda>},
#endif
};

}  // namespace
}  // namespace bench::stereo
