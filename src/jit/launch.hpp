#pragma once

#include <string>
#include <vector>

#include "isogrid/executors/cuda.hpp"
#include "isogrid/kernel/grid.hpp"
#include "isogrid/pipeline/device_value.hpp"

namespace isogrid::detail {

/// `launch_grid`, for a body whose type is known only now. Each type is compiled once.
void launch_compiled(const Executor& exec, std::string_view call, const Grid& grid, const DeviceValue& body);

/// The source of each kernel that has been launched so far. Any of them compiles for a GPU and for the
/// emulator.
std::vector<std::string> launched_sources();

// What the back end of `Cuda` does for it, while the GPU's context is current.

struct GpuTarget {
  int capability;  ///< Such as 90.
  int driver;      ///< The major version of CUDA.
};

GpuTarget target_of(int device);

/// The kernel `isogrid_kernel` of a cubin. It stays loaded, and serves every GPU that can run it.
void* load_gpu_kernel(const std::string& cubin);

/// The kernel's one parameter is `body`, which starts early.
void launch_gpu_kernel(const Cuda& exec, std::string_view call, const Grid& grid, void* kernel,
                       const void* body);

}  // namespace isogrid::detail
