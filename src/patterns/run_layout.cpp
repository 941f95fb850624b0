#include <algorithm>
#include <limits>

#include "core/text.hpp"
#include "isogrid/patterns/grid/transform.hpp"

namespace isogrid::detail {

namespace {

std::uint32_t count_runs(const Shape& shape, int run_length) {
  constexpr Index most_runs = std::numeric_limits<int>::max(),
                  most_items = Index{max_blocks_yz} * max_blocks_yz;
  const Index runs = shape.rows() * divide_up(shape.cols(), run_length);
  if (runs > most_runs || shape.items() > most_items)
    throw ShapeError{text("transform: ", shape_text(shape.extents()), " is over a launch's limits of ",
                          most_items, " images, each of ", most_runs, " runs of ", run_length,
                          " values; transform it in slices")};
  return static_cast<std::uint32_t>(runs);
}

}  // namespace

RunLayout::RunLayout(const Shape& shape, int run_length)
    : items{shape.items()},
      cols{shape.cols()},
      runs_per_image{count_runs(shape, run_length)},
      runs_per_row{static_cast<std::uint32_t>(runs_per_image / shape.rows())} {}

Grid RunLayout::grid() const {
  const Index threads = std::min<Index>(128, round_up(Index{runs_per_image}, warp_size));
  const Index layers = divide_up(items, max_blocks_yz);
  return {.blocks = {divide_up(Index{runs_per_image}, threads), divide_up(items, layers), layers},
          .threads = {threads}};
}

}  // namespace isogrid::detail
