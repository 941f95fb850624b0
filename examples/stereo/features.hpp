#pragma once

#include <cstdint>
#include <stdexcept>

#include "stereo/team.hpp"

namespace examples::stereo {

using Grey = ig::View<const std::uint8_t, 2>;

/// A 16-bit feature for each pixel of both pictures, laid out for a team: left(row, col) and
/// right(row, col + w) are what word w of that pixel compares. A margin spares the kernels all border tests.
template <class Team>
struct Features {
  using Word = typename Team::Word;

  ig::View<Word, 2> left, right;

  ISOGRID_HD ISOGRID_INLINE void store(int row, int col, std::uint16_t in_left,
                                       std::uint16_t in_right) const {
    left(row, col) = Team::all(in_left);
    for (int half = 0; half < Team::halves; ++half)
      reinterpret_cast<std::uint16_t*>(&right(row, col + slots - 1 - half * Team::words))[half] = in_right;
  }
};

/// Calls `visit(row, col)` over a rectangle. Unlike those of `for_each`, the calls of a block's step are
/// known not to overlap, so they vectorise however many rows they read and write.
template <class Visit>
struct EachColumn {
  static constexpr int max_threads = 128;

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

/// The nearest row that the picture has.
ISOGRID_HD ISOGRID_INLINE const std::uint8_t* row_of(const Grey& image, int row) {
  return &image(ig::min(ig::max(row, 0), static_cast<int>(image.extent(0)) - 1), 0);
}

/// Owns Features. What is never stored stays `blank`.
template <class Team>
class FeatureBuffer {
 public:
  FeatureBuffer(const ig::Executor& exec, ig::Index rows, ig::Index cols, std::uint16_t blank)
      : left_{exec, {rows, whole_lines(cols)}}, right_{exec, {rows, whole_lines(cols + slots)}} {
    ig::fill(exec, left_.view(), Team::all(blank));
    ig::fill(exec, right_.view(), Team::all(blank));
  }

  Features<Team> view() { return {left_.view(), right_.view()}; }

 private:
  static ig::Index whole_lines(ig::Index words) { return (words + 31) / 32 * 32; }

  ig::Buffer<typename Team::Word, 2> left_, right_;
};

inline void check_sizes(ig::Extents<2> size, Grey left, Grey right, ig::View<float, 2> disparity) {
  if (left.extents() != size || right.extents() != size || disparity.extents() != size)
    throw std::invalid_argument(
        "stereo: both pictures and the result must have the size that the matcher was made for");
}

}  // namespace examples::stereo
