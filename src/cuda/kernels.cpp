// Loads and launches the kernels that are compiled at run time.

#include "cuda/context.hpp"
#include "cuda/driver.hpp"
#include "cuda/errors.hpp"
#include "jit/launch.hpp"

namespace isogrid::detail {

GpuTarget target_of(int device) {
  return {10 * attribute_of(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
              attribute_of(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
          driver().version / 1000};
}

void* load_gpu_kernel(const std::string& cubin) {
  const ContextScope scope{Context::current()};
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  check(driver().cuLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "Pipeline");
  check(driver().cuLibraryGetKernel(&kernel, library, "isogrid_kernel"), "Pipeline");
  // A first launch would do this too, but there it spoils a graph that is being captured.
  CUfunction in_context = nullptr;
  check(driver().cuKernelGetFunction(&in_context, kernel), "Pipeline");
  return kernel;
}

void launch_gpu_kernel(const Cuda& exec, std::string_view call, const Grid& grid, void* kernel,
                       const void* body) {
  constexpr std::size_t allowed_unasked = 48 * 1024;
  const ProfilerRange range{call};
  if (grid.dynamic_shared_bytes > allowed_unasked) {
    // It asks for all there is, so that launches from several host threads cannot undo each other's request.
    const std::size_t limit = shared_limit_of(exec);
    check_shared(call, 0, grid.dynamic_shared_bytes, limit);
    check(
        driver().cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                      static_cast<int>(limit), static_cast<CUkernel>(kernel), exec.device()),
        call);
  }
  CUlaunchAttribute start_early{};
  start_early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  start_early.value.programmaticStreamSerializationAllowed = 1;
  const auto side = [](int length) { return static_cast<unsigned>(length); };
  const CUlaunchConfig config{side(grid.blocks.x),
                              side(grid.blocks.y),
                              side(grid.blocks.z),
                              side(grid.threads.x),
                              side(grid.threads.y),
                              side(grid.threads.z),
                              static_cast<unsigned>(grid.dynamic_shared_bytes),
                              exec.stream(),
                              &start_early,
                              target_of(exec.device()).capability >= 90 ? 1U : 0U};
  void* arguments[] = {const_cast<void*>(body)};
  check(driver().cuLaunchKernelEx(&config, static_cast<CUfunction>(kernel), arguments, nullptr), call);
}

}  // namespace isogrid::detail
