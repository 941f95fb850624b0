#include "plain_cuda/kernels.hpp"
#include "workloads/kernels/workload.hpp"
#include "workloads/saxpy/workload.hpp"

namespace bench {
namespace {

Trial run_saxpy() {
  saxpy::Data& d = saxpy::data(Device::cpu);
  return saxpy::trial(Device::cpu, [&d] {
    plain_cuda::saxpy(d.x.data(), d.y.data(), saxpy::a, static_cast<int>(d.y.size()));
  });
}

template <auto sum>
Trial run_sum() {
  kernels::Tree& d = kernels::tree();
  return d.sums.written_by(Device::cpu, 0, [&d] { sum(d.values.data(), d.sums.data(), d.size); });
}

Trial run_matmul() {
  kernels::Matmul& d = kernels::matmul(Device::cpu);
  return d.computed_by(Device::cpu, [&d] { plain_cuda::matmul(d.a.data(), d.b.data(), d.c.data(), d.n); });
}

const Case cases[] = {
    {"cc_saxpy/cpu/isogrid", run_saxpy},
    {"cc_tree/cpu/isogrid", run_sum<plain_cuda::tree>},
    {"cc_shuffle/cpu/isogrid", run_sum<plain_cuda::shuffle>},
    {"cc_matmul/cpu/isogrid", run_matmul},
};

}  // namespace
}  // namespace bench
