#include <isogrid/isogrid.hpp>

#include "workloads/block_argmin/workload.hpp"
#include "workloads/with_isogrid.hpp"

#ifdef __CUDACC__
namespace bench::block_argmin {
namespace {

struct Select {
  ig::View<const float, 2> keys;
  ig::View<int, 2> winners;

  ISOGRID_HD void operator()(ig::Thread& t) const {
    const int block = t.block_idx().x, rank = t.thread_idx().x;
    float key = keys(block, rank);
    for (int round = 0; round < rounds; ++round) {
      if (ig::reduce_key_value(t.block(), key, rank, ig::less).value != rank) continue;
      winners(block, round) = rank;
      key = dropped_out;
    }
  }
};

Trial with_reduce_key_value() {
  Data& d = data();
  const Select select{{d.keys.data(Device::cuda), {blocks, threads}, ig::Space::device},
                      {d.winners.data(Device::cuda), {blocks, rounds}, ig::Space::device}};
  return d.winners.written_by(Device::cuda, 0, [select, exec = executor_for<Device::cuda>()] {
    ig::launch(exec, {.blocks = {blocks}, .threads = {threads}}, select);
  });
}

const Case on_gpu{"block_argmin/cuda/isogrid", with_reduce_key_value};

}  // namespace
}  // namespace bench::block_argmin
#endif
