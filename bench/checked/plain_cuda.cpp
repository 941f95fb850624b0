#include "checked/workload.hpp"
#include "plain_cuda/kernels.hpp"

namespace bench::kernels {
namespace {

float* on_device(Array<float>& array) { return plain_cuda::copy_to_device(array.data(), array.size()); }

Trial run_tree() {
  prove_that_it_checks(plain_cuda::racy_tree);
  Tree& d = small_tree();
  return d.sums.written_by(Device::cpu, 0, [&d, values = on_device(d.values), sums = on_device(d.sums)] {
    plain_cuda::tree(values, sums, d.size);
    plain_cuda::copy_to_host(d.sums.data(), sums, d.sums.size());
  });
}

Trial run_matmul() {
  prove_that_it_checks(plain_cuda::racy_tree);
  Matmul& d = small_matmul();
  return d.computed_by(Device::cpu, [&d, a = on_device(d.a), b = on_device(d.b), c = on_device(d.c)] {
    plain_cuda::matmul(a, b, c, d.n);
    plain_cuda::copy_to_host(d.c.data(), c, d.c.size());
  });
}

const Case cases[] = {{"tree_checked/emulator/isogrid", run_tree},
                      {"matmul_checked/emulator/isogrid", run_matmul}};

}  // namespace
}  // namespace bench::kernels
