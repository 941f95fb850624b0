#include <memory>

#include "match/matcher.hpp"
#include "workloads/match/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::match {
namespace {

using examples::match::L2;
using examples::match::Match;

/// The matcher of examples/match, with the packing of both sets and the ratio test.
template <Device device>
Trial with_the_example() {
  Data& d = data(device);
  const auto found = std::make_shared<Array<Match>>(d.count);
  const ig::View<const float, 2> queries{d.queries.data(device), {d.count, length}, space_of(device)};
  const ig::View<const float, 2> candidates{d.candidates.data(device), {d.count, length}, space_of(device)};
  const ig::View<Match, 1> matches{found->data(device), {d.count}, space_of(device)};
  const auto run = [=, exec = executor_for<device>()] {
    examples::match::match<L2>(exec, queries, candidates, 0.75F, matches);
  };
  const auto check = [run, found, &d] {
    found->spoil(device);
    run();
    found->fetch(device);
    d.check([&](int query) {
      const auto [nearest, second, distinct] = found->data()[query];
      return TwoNearest{{nearest.index, second.index}, {nearest.distance, second.distance}};
    });
  };
  // The copy of `found` keeps the output alive for as long as the run.
  return {.run = [run, found] { run(); }, .check = check};
}

const Case on_cpu{"match/cpu/isogrid", with_the_example<Device::cpu>};
#ifdef __CUDACC__
const Case on_gpu{"match/cuda/isogrid", with_the_example<Device::cuda>};
#endif

}  // namespace
}  // namespace bench::match
