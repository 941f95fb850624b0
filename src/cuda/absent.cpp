// Stands in for this folder in a library built without the CUDA toolkit. A program that offers the GPU still
// links, and learns at run time that there is none.
#include "isogrid/core/error.hpp"
#include "isogrid/executors/cuda.hpp"
#include "jit/launch.hpp"

namespace isogrid {

namespace {

[[noreturn]] std::shared_ptr<detail::Backend> refuse() {
  throw DeviceError{"Cuda: no usable GPU: isogrid was built without CUDA; rebuild it with nvcc on the PATH"};
}

}  // namespace

Cuda::Cuda() : Executor{refuse()} {}
Cuda::Cuda(CUstream_st*) : Cuda{} {}
bool Cuda::available() { return false; }

// No Cuda can exist, so nothing reaches these.
// NOLINTBEGIN(readability-convert-member-functions-to-static)
CUstream_st* Cuda::stream() const { refuse(); }
int Cuda::device() const { refuse(); }
// NOLINTEND(readability-convert-member-functions-to-static)
Cuda detail::cuda_on(int, CUstream_st*) { refuse(); }
detail::GpuTarget detail::target_of(int) { refuse(); }
void* detail::load_gpu_kernel(const std::string&) { refuse(); }
void detail::launch_gpu_kernel(const Cuda&, std::string_view, const Grid&, void*, const void*) { refuse(); }

std::size_t detail::shared_limit_of(const Cuda&) { refuse(); }
void detail::throw_cuda_error(int, const char*, const char*, std::string_view) { refuse(); }
detail::DeviceScope::DeviceScope(const Cuda&) { refuse(); }
// NOLINTNEXTLINE(modernize-use-equals-default): the real one is not trivial either
detail::DeviceScope::~DeviceScope() {}
detail::ProfilerRange::ProfilerRange(std::string_view) { refuse(); }
// NOLINTNEXTLINE(modernize-use-equals-default): the real one is not trivial either
detail::ProfilerRange::~ProfilerRange() {}

}  // namespace isogrid
