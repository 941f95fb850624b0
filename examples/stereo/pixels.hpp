#pragma once

#include <cstdint>
#include <stdexcept>

#include "stereo/team.hpp"

namespace examples::stereo {

using Grey = ig::View<const std::uint8_t, 2>;

/// Calls `visit(row, col)` over a rectangle. Unlike those of `for_each`, the calls of a block's step are
/// known not to overlap, so they vectorise however many rows they read and write.
template <class Visit>
struct EachColumn {
  static constexpr int max_threads = 128;
  static constexpr bool starts_early = true;

  Visit visit;
  int cols;

  ISOGRID_HD ISOGRID_INLINE void operator()(ig::Block& b) const {
    const int row = b.block_idx().x, start = b.block_idx().y * max_threads;
    b.first_threads(cols - start,
                    [&](ig::Dim3 t) __attribute__((always_inline)) { visit(row, start + t.x); });
  }
};

template <class Exec, class Visit>
void each_column(const Exec& exec, ig::Index rows, ig::Index cols, const Visit& visit) {
  constexpr int threads = EachColumn<Visit>::max_threads;
  if (cols > 0)
    ig::launch(exec, {.blocks = {rows, (cols + threads - 1) / threads}, .threads = {threads}},
               EachColumn<Visit>{visit, static_cast<int>(cols)});
}

inline void check_sizes(ig::Extents<2> size, Grey left, Grey right, ig::View<float, 2> disparity) {
  if (left.extents() != size || right.extents() != size || disparity.extents() != size)
    throw std::invalid_argument(
        "stereo: both pictures and the result must have the size that the matcher was made for");
}

}  // namespace examples::stereo
