#include "workloads/kernels/kernels.hpp"
#include "workloads/saxpy/workload.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::kernels {
namespace {

Trial run_saxpy() {
  saxpy::Data& d = saxpy::data(Device::cpu);
  const SaxpyThread kernel{{d.x.data(), {d.x.size()}}, {d.y.data(), {d.y.size()}}, saxpy::a};
  const ig::Grid grid{.blocks = {d.y.size() / block_size}, .threads = {block_size}};
  return saxpy::trial(Device::cpu, [=, exec = ig::Cpu{}] { ig::launch(exec, grid, kernel); });
}

template <class Kernel>
Trial run_tree() {
  Tree& d = tree();
  const int blocks = d.size / block_size;
  const Kernel kernel{{{d.values.data(), {d.size}}, {d.sums.data(), {blocks}}}};
  return d.sums.written_by(Device::cpu, 0,
                           [=, exec = ig::Cpu{}] { ig::launch(exec, {blocks, block_size}, kernel); });
}

template <class Kernel, Device device>
Trial run_matmul() {
  const auto exec = executor_for<device>();
  Matmul& d = matmul(device);
  const auto view = [&](Array<float>& matrix) {
    return ig::View<float, 2>{matrix.data(device), {d.n, d.n}, exec.space()};
  };
  const Kernel kernel{{view(d.a), view(d.b), view(d.c)}};
  const ig::Grid grid{.blocks = {d.n / tile, d.n / tile}, .threads = {tile, tile}};
  return d.computed_by(device, [=] { ig::launch(exec, grid, kernel); });
}

const Case cases[] = {
    {"saxpy_thread/cpu/isogrid", run_saxpy},
    {"tree_thread/cpu/isogrid", run_tree<TreeThread>},
    {"tree_block/cpu/isogrid", run_tree<TreeBlock>},
    {"matmul_thread/cpu/isogrid", run_matmul<MatmulThread, Device::cpu>},
    {"matmul_block/cpu/isogrid", run_matmul<MatmulBlock, Device::cpu>},
#ifdef __CUDACC__
    {"matmul_block/cuda/isogrid", run_matmul<MatmulBlock, Device::cuda>},
#endif
};

}  // namespace
}  // namespace bench::kernels
