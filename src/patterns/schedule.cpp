#include "isogrid/patterns/schedule.hpp"

#include <algorithm>
#include <atomic>
#include <iostream>
#include <limits>
#include <map>
#include <mutex>
#include <tuple>

#include "core/environment.hpp"
#include "core/text.hpp"
#include "kernel/sides.hpp"

namespace isogrid::detail {

namespace {

// Both were the fastest for a loop bound by memory on an H100, from 2^21 to 2^28 elements: a block for every
// few positions spends its time starting, and a grid of one wave drifts apart.
constexpr int good_threads = 128;
constexpr Index good_rounds = 4;

int fixed_threads(const Schedule& schedule) { return static_cast<int>(schedule.threads.count()); }

/// About `threads` threads. A short row shares its block with the next; a long one is split evenly.
Dim3 block_for(Lengths<Index> work, Index threads) {
  if (work.x >= threads)
    return {std::min(threads, round_up(divide_up(work.x, divide_up(work.x, threads)), warp_size))};
  const Index y = std::min(work.y, threads / work.x);
  return {work.x, y, std::min({work.z, threads / (work.x * y), Index{max_threads_z}})};
}

/// A multiple of the resident blocks, which gives each thread `good_rounds` positions or a few more.
Index whole_waves(Lengths<Index> work, Dim3 threads, Index resident) {
  const Index tiles =
      divide_up(work.x, threads.x) * divide_up(work.y, threads.y) * divide_up(work.z, threads.z);
  return resident * std::max(tiles / (resident * good_rounds), Index{1});
}

}  // namespace

Occupancy best_occupancy(const Schedule& schedule, int max_threads, int multiprocessors,
                         FunctionRef<int(int)> per_multiprocessor) {
  // A block that does not fit counts as one, and is refused by its launch, which can say why.
  const auto of = [&](int threads) {
    return Occupancy{threads, std::max(Index{per_multiprocessor(threads)} * multiprocessors, Index{1})};
  };
  if (schedule.threads != automatic) return of(fixed_threads(schedule));
  Occupancy best = of(std::min(good_threads, max_threads));
  for (int threads = 2 * good_threads; threads <= max_threads; threads *= 2)
    if (const Occupancy other = of(threads); other.threads * other.blocks > best.threads * best.blocks)
      best = other;
  return best;
}

Occupancy h100_occupancy(const Schedule& schedule, int max_threads) {
  constexpr int multiprocessors = 132, resident_threads = 2048, resident_blocks = 32;
  constexpr std::size_t reserved_bytes = 1024, resident_bytes = h100_shared_bytes + reserved_bytes;
  const std::size_t block_bytes = round_up(schedule.dynamic_shared_bytes + reserved_bytes, shared_alignment);
  return best_occupancy(schedule, max_threads > 0 ? max_threads : max_block_threads, multiprocessors,
                        [&](int threads) {
                          return std::min({resident_blocks, resident_threads / round_up(threads, warp_size),
                                           static_cast<int>(resident_bytes / block_bytes)});
                        });
}

struct OccupancyCache::Table : std::map<std::tuple<int, int, std::size_t>, Occupancy> {};

Occupancy OccupancyCache::get(int device, const Schedule& schedule, FunctionRef<Occupancy()> look_up) {
  static std::mutex mutex;
  const std::tuple key{device, fixed_threads(schedule), std::size_t{schedule.dynamic_shared_bytes}};
  const std::scoped_lock lock{mutex};
  if (known_ == nullptr) known_ = new Table;
  if (const auto found = known_->find(key); found != known_->end()) return found->second;
  return known_->emplace(key, look_up()).first->second;
}

void check_schedule(std::string_view call, const Schedule& schedule, int max_threads) {
  const auto fixed = [](Dim3 shape) { return shape == automatic ? Dim3{} : shape; };
  check_shared(call, 0, schedule.dynamic_shared_bytes, h100_shared_bytes);
  if (!check_shape(call, {fixed(schedule.blocks), fixed(schedule.threads)}, max_threads))
    throw LaunchError{text(call, ": ", sides(schedule.blocks), " blocks of ", sides(schedule.threads),
                           " threads would do no work; give sides of 1 or more, or leave the field out")};
}

Grid plan_grid(Lengths<Index> work, const Schedule& schedule, Occupancy occupancy) {
  Grid grid{.blocks = 0, .threads = schedule.threads, .dynamic_shared_bytes = schedule.dynamic_shared_bytes};
  const bool empty = work.x * work.y * work.z == 0;
  if (grid.threads == automatic)
    grid.threads = empty ? occupancy.threads : block_for(work, occupancy.threads);
  if (empty) return grid;

  const bool fixed = schedule.blocks != automatic;
  const Dim3 most = fixed ? schedule.blocks : Dim3{max_blocks_x, max_blocks_yz, max_blocks_yz};
  Index room = fixed ? std::numeric_limits<Index>::max() : whole_waves(work, grid.threads, occupancy.blocks);
  const auto along = [&](Index length, int threads, int limit) {
    const Index blocks = std::min({divide_up(length, threads), Index{limit}, room});
    room /= blocks;
    return blocks;
  };
  grid.blocks = {along(work.x, grid.threads.x, most.x), along(work.y, grid.threads.y, most.y),
                 along(work.z, grid.threads.z, most.z)};
  return grid;
}

bool fits_int(Lengths<Index> work, const Grid& grid) {
  const auto fits = [](Index length, Index blocks, Index threads) {
    return length + blocks * threads <= std::numeric_limits<int>::max();
  };
  return fits(work.x, grid.blocks.x, grid.threads.x) && fits(work.y, grid.blocks.y, grid.threads.y) &&
         fits(work.z, grid.blocks.z, grid.threads.z);
}

void warn_if_cut(const Schedule& schedule, const Grid& grid) {
  static std::atomic_flag warned;
  if (schedule.blocks == automatic || schedule.blocks == grid.blocks || !schedule.warn) return;
  if (warned.test_and_set() || switched_on("ISOGRID_NO_WARNINGS")) return;
  std::cerr << text("isogrid: warning: for_each: ", sides(schedule.blocks), " blocks of ",
                    sides(grid.threads), " threads are more than the work fills, so ", sides(grid.blocks),
                    " run. This is said once; `.warn = false` or ISOGRID_NO_WARNINGS=1 silences it.\n");
}

}  // namespace isogrid::detail
