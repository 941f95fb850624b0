#pragma once

#include <cstddef>
#include <string_view>

#include "isogrid/core/function_ref.hpp"
#include "isogrid/kernel/grid.hpp"

namespace isogrid {

/// What the caller of `for_each` fixes of its launch shape. x runs along the last axis of the work, y along
/// the one before, z along the rest.
struct Schedule {
  Dim3 blocks{0};   ///< Automatic if 0. More than the work fills are cut down.
  Dim3 threads{0};  ///< In each block. Automatic if 0.
  detail::SharedBytes dynamic_shared_bytes = 0;
  bool warn = true;  ///< Whether to say, once in a process, that blocks were cut down.
};

/// One thread does all the work, in index order.
inline constexpr Schedule sequential{.blocks = 1, .threads = 1};

namespace detail {

inline constexpr Dim3 automatic{0};

constexpr Schedule to_schedule(const Schedule& schedule) { return schedule; }
constexpr Schedule to_schedule(const Grid& grid) {
  return {grid.blocks, grid.threads, grid.dynamic_shared_bytes};
}

/// Work of any rank, along the three axes of a grid.
template <class I>
struct Lengths {
  I x, y, z;
};

/// A block size, and how many blocks of that size a whole device holds at once.
struct Occupancy {
  int threads;
  Index blocks;
};

/// Of the schedule's block size, or else of the smallest good one that keeps the most threads resident.
/// `per_multiprocessor(threads)` gives the number of resident blocks.
Occupancy best_occupancy(const Schedule& schedule, int max_threads, int multiprocessors,
                         FunctionRef<int(int)> per_multiprocessor);

/// On an H100, of a kernel with no more than 32 registers.
Occupancy h100_occupancy(const Schedule& schedule, int max_threads);

/// The occupancies of one kernel. It has no destructor, since a static object's may still launch.
class OccupancyCache {
 public:
  /// Calls `look_up` only the first time that it sees this device, block size and shared memory.
  Occupancy get(int device, const Schedule& schedule, FunctionRef<Occupancy()> look_up);

 private:
  struct Table;
  Table* known_ = nullptr;
};

/// Throws LaunchError for a schedule past a GPU's limits. `max_threads` is the functor's own, or 0.
void check_schedule(std::string_view call, const Schedule& schedule, int max_threads);

/// The grid of a grid-stride loop. Empty work gets no blocks.
Grid plan_grid(Lengths<Index> work, const Schedule& schedule, Occupancy occupancy);

/// Whether an int holds every index that the loop reaches, the one that ends it included.
bool fits_int(Lengths<Index> work, const Grid& grid);

void warn_if_cut(const Schedule& schedule, const Grid& grid);

}  // namespace detail

}  // namespace isogrid
