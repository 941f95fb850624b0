#pragma once

// What a compiled file tells the emulated device about its kernels and variables.

#include <cstddef>

#include "isogrid_cc/language/marks.h"
#include "vector_types.h"

struct CUstream_st;

namespace isogrid::cc {

struct Parameter {
  std::size_t bytes;
  std::size_t alignment;
};

// The device compiler writes the next two records, in which each field is one word.

struct SharedVariable {
  /// The calling OS thread's pointer to the variable, which a launch sets.
  void** (*slot)();
  const char* name;  ///< Null for one that stands for the dynamic shared memory.
  std::size_t bytes;
  std::size_t alignment;
};

struct DeviceCode {
  enum Trait : std::size_t {
    /// It may spin until the host or another stream acts, so it must not run on the thread that launches it.
    may_wait = 1,
    /// It may use the shared variables that other files export.
    reaches_other_files = 2,
    /// `run_block` takes each gang for a warp, so a row of a block must not end within one.
    gangs_are_warps = 4,
    /// Nor may the block's only row.
    needs_whole_warps = 8,
    needs_avx512 = 16,
  };

  /// Runs the thread `threadIdx`, on a fiber.
  void (*run_thread)(void* const* arguments);
  /// Runs all the threads of the block `blockIdx`, one *gang* after another: a run of threads along x that
  /// are the lanes of vectors. Null if the kernel needs fibers.
  void (*run_block)(void* const* arguments, void* frames);
  std::size_t gang_threads;
  std::size_t frame_bytes;  ///< What `run_block` needs for each gang.
  std::size_t traits;
  const SharedVariable* const* shared;
  std::size_t shared_count;
};

struct Kernel {
  const void* address;  ///< What the program knows it by.
  const char* name;     ///< As written, without scope or template arguments.
  const char* file;
  int line;
  int max_threads;   ///< From `__launch_bounds__`, or 0.
  dim3 cluster;      ///< From `__cluster_dims__`, or zeros.
  int architecture;  ///< `__CUDA_ARCH__` / 10.
  const Parameter* parameters;
  int parameter_count;
  const DeviceCode* code;  ///< Null if the kernel has no device side.
};

enum class Space : int { device, constant, managed };

struct Variable {
  void* address;
  std::size_t bytes;
  Space space;
  const char* name;
};

/// What stands between `<<<` and `>>>`.
struct LaunchShape {
  dim3 blocks;
  dim3 threads;
  std::size_t dynamic_shared_bytes;
  CUstream_st* stream;
  dim3 cluster{0, 0, 0};         ///< Zeros for a launch without clusters.
  bool may_start_early = false;  ///< By programmatic dependent launch.
};

// Called as files are loaded, before the program's own static initialisers, and as they are unloaded.
void add(const Kernel& kernel);
void add(const Variable& variable);
void remove(const Kernel& kernel);
void remove(const Variable& variable);

/// Under -rdc, for each shared variable that another file's kernel may reach.
void add(const SharedVariable& variable) ISOGRID_CC_PRIMITIVE(add_shared);
void remove(const SharedVariable& variable) ISOGRID_CC_PRIMITIVE(remove_shared);

}  // namespace isogrid::cc
