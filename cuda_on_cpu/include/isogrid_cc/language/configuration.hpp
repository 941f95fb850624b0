#pragma once

#include "isogrid_cc/language/records.hpp"
#include "isogrid_cc/language/thread.hpp"

namespace isogrid::cc {

/// Whether stream 0 is the calling thread's own in this file's launches.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
constexpr bool file_has_per_thread_streams = true;
#else
constexpr bool file_has_per_thread_streams = false;
#endif

/// `kernel<<<shape>>>(arguments)` becomes `(Configuration(..., shape), kernel(arguments))`, and the kernel's
/// own function calls `launch`. So overloads, deduction and conversions work as in any call.
class Configuration {
 public:
  Configuration(Site site, bool per_thread_stream, dim3 blocks, dim3 threads,
                std::size_t dynamic_shared_bytes = 0, CUstream_st* stream = nullptr);
  Configuration(const Configuration&) = delete;
  Configuration& operator=(const Configuration&) = delete;
  ~Configuration();

  static void launch(const Kernel& kernel, void* const* arguments);

 private:
  LaunchShape shape_;
  Site site_;
  Configuration* outer_;
};

}  // namespace isogrid::cc
