#pragma once

// Every copy and fill comes down to a box of bytes in pitched memory.

#include <cstddef>

#include "runtime/queue.hpp"

namespace isogrid::cc::runtime {

/// Where a box starts, and how its rows and slices are spaced.
struct Corner {
  const void* data;
  std::size_t pitch = 0;
  std::size_t slice_pitch = 0;
  bool is_symbol = false;  ///< The call names a variable, in place of a pointer.
};

/// The width of its extent counts bytes.
struct Copy {
  Corner to, from;
  cudaExtent extent;
  cudaMemcpyKind kind;
};

struct Fill {
  Corner to;
  cudaExtent extent;
  unsigned value;
  std::size_t value_bytes = 1;
};

/// How a call takes part in its stream.
struct Timing {
  cudaStream_t stream;
  bool may_block;  ///< Set for a call with no Async in its name.
};

// These refuse a box that leaves its allocation, or lies on the wrong side.
Work checked_work(const Copy& copy);
Work checked_work(const Fill& fill);

/// Reads the source now, so that the program may reuse it. A GPU's driver does so with pageable memory.
Work staged_work(Copy copy);

// These also make the host wait where CUDA does.
void carry_out(const Copy& copy, Timing timing);
void carry_out(const Fill& fill, Timing timing);

Copy copy_of(const cudaMemcpy3DParms& parameters);

}  // namespace isogrid::cc::runtime
