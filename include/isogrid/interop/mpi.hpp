#pragma once

// Several processes, on MPI. Link MPI yourself. All ranks of the communicator make the same calls in the same
// order, each with an executor of any kind. Data goes through host memory, so MPI need not know of CUDA.

#include "isogrid/isogrid.hpp"

#include "isogrid/core/strict_math_begin.hpp"

#include "isogrid/interop/mpi/reduce.hpp"
#include "isogrid/interop/mpi/split.hpp"
#include "isogrid/interop/mpi/together.hpp"

#include "isogrid/core/strict_math_end.hpp"
