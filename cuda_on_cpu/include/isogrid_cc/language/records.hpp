#pragma once

// What a compiled file tells the emulated device about its kernels and variables.

#include <cstddef>

#include "vector_types.h"

struct CUstream_st;

namespace isogrid::cc {

struct Parameter {
  std::size_t bytes;
  std::size_t alignment;
};

struct Kernel {
  const void* address;  ///< What the program knows it by.
  const char* name;     ///< As written, without scope or template arguments.
  const char* file;
  int line;
  int max_threads;   ///< From `__launch_bounds__`, or 0.
  int architecture;  ///< `__CUDA_ARCH__` / 10.
  const Parameter* parameters;
  int parameter_count;
  /// Runs `count` threads along x, from `threadIdx` on. Null if the kernel has no device side.
  void (*run)(void* const* arguments, int count);
  bool wide = false;  ///< `run` uses registers that an inlined barrier would not keep.
  /// It may spin until the host or another stream acts, so it must not run on the thread that launches it.
  bool may_wait = false;
};

enum class Space : int { device, constant, managed, shared };

struct Variable {
  void* (*locate)();  ///< A shared variable has an address for each OS thread: this gives the caller's.
  std::size_t bytes;
  Space space;
  const char* name;
  const char* file;
  int line;
  const void* kernel;  ///< The address of the kernel whose body declares it, or null.
};

/// What stands between `<<<` and `>>>`.
struct LaunchShape {
  dim3 blocks;
  dim3 threads;
  std::size_t dynamic_shared_bytes;
  CUstream_st* stream;
};

// Called as files are loaded, before the program's own static initialisers, and as they are unloaded.
void add(const Kernel& kernel);
void add(const Variable& variable);
void remove(const Kernel& kernel);
void remove(const Variable& variable);

}  // namespace isogrid::cc
