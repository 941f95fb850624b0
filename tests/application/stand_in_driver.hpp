#pragma once

#include <cuda.h>

#include <set>
#include <vector>

// A libcuda that pretends to two GPUs, runs no kernel, and reuses handles and addresses as soon as it can. It
// aborts on what a real driver would crash on: the use of a stream, an event or memory that has gone.
namespace stand_in {

struct Model {
  int major = 7, minor = 5;
  bool has_pools = true;
};

struct Copy {
  bool as_peer;
  int from_gpu, to_gpu;  ///< Those that a peer copy names.

  bool operator==(const Copy&) const = default;
};

/// What the tests set, and what the library has done.
struct Record {
  Model models[2];
  std::set<int> gpus_called;
  std::vector<Copy> copies;
  int live_allocations = 0;
};

Record& record();

// What a program would do through the CUDA runtime.
void set_device(int gpu);
int current_gpu();
CUstream create_stream();
void destroy_stream(CUstream stream);
void reset_device();

/// Work is in flight until a stream is waited for, or until this call.
void finish_all_work();

}  // namespace stand_in
