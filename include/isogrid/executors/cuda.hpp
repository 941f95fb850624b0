#pragma once

#include <string_view>

#include "isogrid/memory/executor.hpp"

/// cudaStream_t is a pointer to this, so files that only pass executors around need no CUDA header.
struct CUstream_st;  // NOLINT(readability-identifier-naming)

namespace isogrid {

/// Runs on the GPU that is current when it is made, asynchronously and on one stream. Any file may allocate,
/// copy and fill with it; a launch has to be compiled by nvcc.
class Cuda : public Executor {
 public:
  /// With a non-blocking stream of its own. Throws DeviceError, with the reason, if there is no usable GPU.
  Cuda();
  /// On the caller's stream, which has to outlive this executor and its buffers.
  explicit Cuda(CUstream_st* stream);
  explicit Cuda(detail::SameStream same) : Executor{same.exec} {}

  /// Whether the constructors would find a GPU.
  static bool available();

  CUstream_st* stream() const;
  int device() const;
};

namespace detail {

/// Makes a GPU current for a scope, and then puts the caller's back.
class DeviceScope {
 public:
  explicit DeviceScope(int device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  [[maybe_unused]] int device_, previous_;  // Unused in a build without CUDA.
};

/// Throws if `status`, a cudaError_t, is a failure.
void check_cuda(int status, std::string_view call);

}  // namespace detail

}  // namespace isogrid
