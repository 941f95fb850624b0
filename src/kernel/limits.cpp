#include <algorithm>

#include "core/text.hpp"
#include "isogrid/core/error.hpp"
#include "isogrid/kernel/grid.hpp"
#include "isogrid/kernel/warp.hpp"
#include "kernel/sides.hpp"

namespace isogrid::detail {

bool check_shape(std::string_view call, const Grid& grid, int kernel_max_threads) {
  const Dim3 blocks = grid.blocks, threads = grid.threads;
  const int shortest = std::min({blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z});
  if (shortest < 0)
    throw LaunchError{
        text(call, ": ", sides(blocks), " blocks of ", sides(threads), " threads; no side may be negative")};
  if (blocks.y > max_blocks_yz || blocks.z > max_blocks_yz)
    throw LaunchError{text(call, ": a grid of ", sides(blocks), " blocks is over the limit of ",
                           max_blocks_yz, " along y and z; put the long side on x")};
  // The sides come first, as their product could overflow.
  if (std::max({threads.x, threads.y, threads.z}) > max_block_threads || threads.count() > max_block_threads)
    throw LaunchError{text(call, ": a block of ", sides(threads), " threads is over the limit of ",
                           max_block_threads, " in all; use smaller blocks, and more of them")};
  if (threads.z > max_threads_z)
    throw LaunchError{text(call, ": a block of ", sides(threads), " threads is over the limit of ",
                           max_threads_z, " along z; put the long side on x or y")};
  if (kernel_max_threads > 0 && threads.count() > kernel_max_threads)
    throw LaunchError{text(call, ": a block of ", sides(threads),
                           " threads is over the kernel's max_threads of ", kernel_max_threads,
                           "; use smaller blocks, or raise it")};
  return shortest > 0;
}

void check_shared(std::string_view call, std::size_t static_bytes, std::size_t dynamic_bytes,
                  std::size_t limit) {
  if (static_bytes <= limit && dynamic_bytes <= limit - static_bytes) return;
  throw LaunchError{text(call, ": ", static_bytes > 0 ? text(static_bytes, " + ") : "", dynamic_bytes,
                         " bytes of shared memory are over the limit of ", limit,
                         " for a block; use smaller tiles")};
}

void throw_bad_shuffle_width(int width, Site site) {
  throw LaunchError{
      text("shuffle: a width of ", width, " at ", site.file, ":", site.line, "; give 1, 2, 4, 8, 16 or 32")};
}

void throw_too_many_registers(std::string_view call, const Grid& grid, int registers, int limit) {
  throw LaunchError{text(call, ": a block of ", sides(grid.threads), " threads is over the limit of ", limit,
                         " for a kernel with ", registers,
                         " registers; use smaller blocks, or give the kernel ",
                         "`static constexpr int max_threads = ", grid.threads.count(), ";`")};
}

}  // namespace isogrid::detail
