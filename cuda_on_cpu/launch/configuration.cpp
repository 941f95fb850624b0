#include "isogrid_cc/language/configuration.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "launch/launch.hpp"

namespace isogrid::cc {
namespace {

/// An argument of one launch may make another, so they form a stack.
thread_local Configuration* innermost = nullptr;

/// For what nvcc refuses at compile time, but shows here only once the program runs.
[[noreturn]] void refuse(Site site, const char* mistake) {
  std::fprintf(stderr, "%s:%d: isogrid: %s\n", site.file, site.line, mistake);
  std::abort();
}

/// A template can call a kernel as a plain function. On a GPU that only leaves an error, so the program goes
/// on.
void pass_over(const Kernel& kernel) {
  constexpr const char* mistake = "this __global__ function is called without <<<>>>, and does not run";
  if (on_device()) fail_kernel(Fault::launch_failure, mistake, {kernel.file, kernel.line});
  static std::atomic_flag is_said;
  if (!is_said.test_and_set())
    std::fprintf(stderr, "%s:%d: isogrid: %s\n", kernel.file, kernel.line, mistake);
  note_missing_configuration();
}

}  // namespace

Configuration::Configuration(Site site, bool per_thread_stream, dim3 blocks, dim3 threads,
                             std::size_t dynamic_shared_bytes, CUstream_st* stream)
    : shape_{blocks, threads, dynamic_shared_bytes, stream}, site_(site), outer_(innermost) {
  if (on_device()) fail_kernel(Fault::launch_failure, "a device-side launch is not supported", site);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the handle cudaStreamPerThread
  if (per_thread_stream && stream == nullptr) shape_.stream = reinterpret_cast<CUstream_st*>(2);
  innermost = this;
}

Configuration::~Configuration() {
  if (innermost != this) return;
  innermost = outer_;
  if (std::uncaught_exceptions() == 0) refuse(site_, "<<<>>> is used on a function that is not __global__");
}

void Configuration::launch(const Kernel& kernel, void* const* arguments) {
  const Configuration* const own = innermost;
  if (own == nullptr) {
    pass_over(kernel);
    return;
  }
  innermost = own->outer_;
  if (kernel.code == nullptr) {
    std::fprintf(stderr,
                 "%s:%d: isogrid: kernel %s has no device side; it must also be instantiated, with the same "
                 "types, where __CUDA_ARCH__ is defined\n",
                 own->site_.file, own->site_.line, kernel.name);
  }
  submit_launch(kernel, own->shape_, arguments);
}

}  // namespace isogrid::cc
