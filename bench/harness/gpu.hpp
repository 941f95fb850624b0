#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

// The harness calls the CUDA runtime itself: what measures and checks the library must not rest on it.
// gpu.cpp implements this, or no_gpu.cpp in a build without CUDA.

struct CUstream_st;  // NOLINT(readability-identifier-naming): CUDA's name for what cudaStream_t points to

namespace bench::gpu {

/// Why the `cuda` cases cannot run; empty if they can.
std::string why_absent();
std::string name();

/// The non-blocking stream on which every contender launches.
CUstream_st* stream();

std::shared_ptr<void> allocate(std::size_t bytes);

/// Copies in either direction after all that is on the stream, and waits.
void copy(const void* from, void* to, std::size_t bytes);

/// The time between two events around `launches` calls of `launch`.
double seconds_for(int launches, const std::function<void()>& launch);

}  // namespace bench::gpu
