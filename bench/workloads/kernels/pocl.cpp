#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <dlfcn.h>

#include <CL/opencl.hpp>
#include <stdexcept>
#include <vector>

#include "workloads/kernels/opencl_source.hpp"
#include "workloads/kernels/workload.hpp"
#include "workloads/saxpy/workload.hpp"

// PoCL compiles the kernels for this processor and for their block size, and turns the
// code between barriers into loops over threads. The two styles of a workload share one peer.
namespace bench::kernels {
namespace {

cl::Device find_pocl() {
  // Halide has loaded another version of LLVM. Loaded this way, PoCL finds the symbols of its own first.
  dlopen("libpocl.so.2", RTLD_LAZY | RTLD_DEEPBIND);
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    if (platform.getInfo<CL_PLATFORM_NAME>() != "Portable Computing Language") continue;
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_CPU, &devices);
    return devices.at(0);
  }
  throw std::runtime_error("PoCL is not among the OpenCL platforms");
}

struct Pocl {
  cl::Context context{find_pocl()};
  cl::Program program{context, opencl_source, true};
  cl::CommandQueue queue{context};
};

Pocl& pocl() {
  static Pocl instance;
  return instance;
}

/// PoCL works in the host's memory itself; the check of each case would fail if it did not.
cl::Buffer borrow(Array<float>& array) {
  return {pocl().context, CL_MEM_USE_HOST_PTR, array.bytes(), array.data()};
}

template <class... Arguments>
std::function<void()> runner(const char* name, const cl::NDRange& all, const cl::NDRange& block,
                             const Arguments&... arguments) {
  // NOLINTNEXTLINE(bugprone-exception-escape): to copy a buffer only counts a reference
  return [=, kernel = cl::KernelFunctor<Arguments...>(pocl().program, name)]() mutable {
    kernel(cl::EnqueueArgs(pocl().queue, all, block), arguments...).wait();
  };
}

Trial run_saxpy() {
  saxpy::Data& d = saxpy::data(Device::cpu);
  const int size = static_cast<int>(d.y.size());
  return saxpy::trial(Device::cpu,
                      runner("saxpy", size, block_size, borrow(d.x), borrow(d.y), saxpy::a, size));
}

Trial run_tree() {
  Tree& d = tree();
  return d.sums.written_by(Device::cpu, 0,
                           runner("tree", d.size, block_size, borrow(d.values), borrow(d.sums)));
}

Trial run_matmul() {
  Matmul& d = matmul(Device::cpu);
  return d.computed_by(Device::cpu, runner("matmul", cl::NDRange(d.n, d.n), cl::NDRange(tile, tile),
                                           borrow(d.a), borrow(d.b), borrow(d.c), d.n));
}

const Case cases[] = {{"saxpy_thread/cpu/pocl", run_saxpy},  {"tree_thread/cpu/pocl", run_tree},
                      {"tree_block/cpu/pocl", run_tree},     {"matmul_thread/cpu/pocl", run_matmul},
                      {"matmul_block/cpu/pocl", run_matmul}, {"cc_saxpy/cpu/pocl", run_saxpy},
                      {"cc_tree/cpu/pocl", run_tree},        {"cc_shuffle/cpu/pocl", run_tree},
                      {"cc_matmul/cpu/pocl", run_matmul}};

}  // namespace
}  // namespace bench::kernels
