#include <algorithm>
#include <limits>

#include "core/text.hpp"
#include "isogrid/patterns/grid/kernels.hpp"
#include "isogrid/planner/shape.hpp"

namespace isogrid::detail {

namespace {

Bounds bounds_of(const Shape& shape) {
  const Size largest = shape.largest().value_or(Size{});
  return shape.uniform() ? Bounds{shape.rows(), shape.cols()} : Bounds{largest.height, largest.width};
}

std::uint32_t count_patches(const Shape& shape, Bounds bounds, PatchSize patch, int threads_per_patch) {
  const Index most_patches = std::numeric_limits<int>::max() / threads_per_patch;
  constexpr Index most_items = Index{max_blocks_yz} * max_blocks_yz;
  const Index patches = divide_up(bounds.rows, patch.height) * divide_up(bounds.cols, patch.width);
  if (patches > most_patches || shape.items() > most_items)
    throw ShapeError{text("transform: ", shape_text(shape.extents()), " is over a launch's limits of ",
                          most_items, " images, each of ", most_patches, " patches of ", patch.height, " x ",
                          patch.width, "; transform it in slices")};
  return static_cast<std::uint32_t>(patches);
}

}  // namespace

PatchLayout::PatchLayout(const Shape& shape, Items part, PatchSize of_patch, int threads_per_patch)
    : items{part},
      bounds{bounds_of(shape)},
      patch{of_patch},
      patches_per_image{count_patches(shape, bounds, patch, threads_per_patch)},
      patches_across{static_cast<std::uint32_t>(divide_up(bounds.cols, patch.width))},
      threads_per_image{patches_per_image * threads_per_patch} {}

Grid PatchLayout::grid() const {
  const Index per_image = round_up(Index{threads_per_image}, warp_size);
  const Index threads = std::min<Index>(128, per_image);
  const Index layers = divide_up(items.count, max_blocks_yz);
  return {.blocks = {divide_up(per_image, threads), divide_up(items.count, layers), layers},
          .threads = {threads}};
}

PatchLaunch plan_patches(const Share& share, const Kernel& kernel, const Ending& ending) {
  const bool goes_down = kernel.scheme == Scheme::cubic || kernel.scheme == Scheme::sampling;
  const int rows = goes_down ? rows_for_thread(kernel.scheme, share.shape, share.items.count) : kernel.rows;
  const int lanes = stacked_lanes(kernel.scheme, ending.element_bytes);
  PatchLayout layout{share.shape, share.items, {.width = kernel.cols, .height = rows * lanes}, lanes};
  layout.bounds.in_place = share.in_place;
  Grid grid = layout.grid();
  if (has_blocks(kernel.scheme)) {
    grid.blocks.x = static_cast<int>(layout.patches_per_image);
    grid.threads = {tile_threads};
    grid.dynamic_shared_bytes = kernel.shared_bytes;
  }
  return {layout, grid};
}

}  // namespace isogrid::detail
