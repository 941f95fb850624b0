#pragma once

#include <cstddef>
#include <string_view>

#include "isogrid/memory/executor.hpp"

/// cudaStream_t is a pointer to this, so files that only pass executors around need no CUDA header.
struct CUstream_st;  // NOLINT(readability-identifier-naming)

namespace isogrid {

/// Runs asynchronously, on one stream of one GPU, whichever GPU is current at a later call. Any file may
/// allocate, copy and fill with it; a launch has to be compiled by nvcc.
class Cuda : public Executor {
 public:
  /// With a non-blocking stream of its own, on the current GPU. Throws DeviceError, with the reason, if there
  /// is no usable GPU.
  Cuda();
  /// On the caller's stream and its GPU. The stream has to outlive this executor and its buffers. Null is the
  /// legacy default stream, however the calling file was compiled.
  explicit Cuda(CUstream_st* stream);
  explicit Cuda(detail::SameStream same) : Executor{same.exec} {}

  /// Whether the constructors would find a GPU.
  static bool available();

  CUstream_st* stream() const;
  int device() const;
};

namespace detail {

/// As `Cuda{stream}`, but a default stream is that of the GPU named, whichever is current.
Cuda cuda_on(int device, CUstream_st* stream);

/// Makes an executor's GPU current for a scope, and then puts the caller's back.
class DeviceScope {
 public:
  explicit DeviceScope(const Cuda& exec);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();
};

/// Names the GPU work of a scope for Nsight: an NVTX range in the domain "isogrid".
class ProfilerRange {
 public:
  explicit ProfilerRange(std::string_view call);
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange();
};

/// The most shared memory that a block may have on the executor's GPU.
std::size_t shared_limit_of(const Cuda& exec);

/// Throws OutOfMemory or DeviceError for a failure of CUDA's runtime or driver, with advice if there is any.
[[noreturn]] void throw_cuda_error(int error, const char* name, const char* description,
                                   std::string_view call);

}  // namespace detail

}  // namespace isogrid
