#pragma once

#include "stereo/features.hpp"
#include "stereo/winner.hpp"

// The cost of a match is the sum of absolute differences over 9 x 9 pixels. As in cv::StereoBM, it compares
// capped horizontal gradients, which a difference in brightness between the cameras leaves alone.
namespace examples::stereo {

constexpr int window = 9, window_margin = window / 2;
constexpr int gradient_cap = 31;

/// Runs over all but the first and the last column, which count as flat, like all that is outside.
template <class Team>
struct StoreGradients {
  /// What one call makes. Neighbouring rows share most of their loads.
  static constexpr int band_rows = 4;
  static_assert(band_rows <= window_margin + 1, "the last band may reach into the margin, but not past it");

  Grey left, right;
  Features<Team> gradients;

  /// Sobel's, raised by the cap so that none is negative.
  ISOGRID_HD ISOGRID_INLINE static ig::Vec<std::uint16_t, band_rows> sobel(const Grey& image, int top,
                                                                           ig::Index first_col) {
    int slopes[band_rows + 2];
    for (int y = 0; y < band_rows + 2; ++y) {
      const std::uint8_t* const pixels = row_of(image, top + y - 1) + first_col;
      slopes[y] = pixels[2] - pixels[0];
    }
    ig::Vec<std::uint16_t, band_rows> band;
    for (int y = 0; y < band_rows; ++y) {
      const int weight = top + y < image.extent(0) ? 1 : 0;
      band[y] = ig::min(ig::max(weight * (slopes[y] + 2 * slopes[y + 1] + slopes[y + 2]) + gradient_cap, 0),
                        2 * gradient_cap);
    }
    return band;
  }

  ISOGRID_HD ISOGRID_INLINE void operator()(int band, int first_col) const {
    const int top = band * band_rows;
    const auto in_left = sobel(left, top, first_col), in_right = sobel(right, top, first_col);
    for (int y = 0; y < band_rows; ++y)
      gradients.store(top + y + window_margin, first_col + 1 + window_margin, in_left[y], in_right[y]);
  }
};

/// A team slides down one tile of the picture. It keeps each column's sum over the last nine rows, so a cost
/// takes two differences and not 81, and no cost ever reaches main memory.
template <class Team>
struct MatchBlocks {
  using Word = typename Team::Word;
  /// A GPU has an instruction for the differences of bytes only, and gradients fit in one.
  using Gradient = std::conditional_t<Team::halves == 1, std::uint16_t, std::uint8_t>;

  static constexpr int max_threads = Team::threads;
  static constexpr int tile_cols = 32, tile_rows = Team::threads == 1 ? 128 : 32;
  static constexpr int summed_cols = tile_cols + window - 1;

  struct Shared {
    PixelCosts<Team> costs[tile_cols];
  };
  using ColumnSums = Word[summed_cols][Team::own_words];

  Features<Team> gradients;
  ig::View<float, 2> disparity;
  int uniqueness_percent;

  /// What a thread compares in one row of the tile.
  struct Row {
    const Word *left, *right;

    ISOGRID_HD ISOGRID_INLINE Word difference(int x, int w) const {
      return ig::packed_abs_diff<Gradient>(Team::template load<4>(left, x),
                                           Team::template load<Team::own_words>(right, x + w));
    }
  };

  ISOGRID_HD ISOGRID_INLINE static void move_down(ColumnSums& sums, Row entering, Row leaving) {
    ISOGRID_UNROLL
    for (int x = 0; x < summed_cols; ++x) {
      ISOGRID_UNROLL
      for (int w = 0; w < Team::own_words; ++w)
        sums[x][w] += entering.difference(x, w) - leaving.difference(x, w);
    }
  }

  ISOGRID_HD ISOGRID_INLINE static void sum_across(const ColumnSums& sums, int first_word, Shared& s) {
    Word running[Team::own_words] = {};
    ISOGRID_UNROLL
    for (int x = 0; x < window - 1; ++x)
      for (int w = 0; w < Team::own_words; ++w) running[w] += sums[x][w];
    ISOGRID_UNROLL
    for (int x = 0; x < tile_cols; ++x) {
      Word* const costs = Team::template aligned<Team::own_words>(s.costs[x].words() + first_word);
      for (int w = 0; w < Team::own_words; ++w) {
        running[w] += sums[x + window - 1][w] - (x > 0 ? sums[x - 1][w] : 0);
        costs[w] = running[w];
      }
    }
  }

  ISOGRID_HD ISOGRID_INLINE void operator()(ig::Thread& t, Shared& s) const {
    const int first_col = t.block_idx().x * tile_cols, top = t.block_idx().y * tile_rows;
    const int cols = ig::min(int{tile_cols}, static_cast<int>(disparity.extent(1)) - first_col);
    const int rows = ig::min(int{tile_rows}, static_cast<int>(disparity.extent(0)) - top);
    const int first_word = Team::first_word(t);
    const auto row_at = [&](int row) {
      return Row{&gradients.left(row, first_col), &gradients.right(row, first_col + first_word)};
    };

    alignas(64) ColumnSums sums = {};
    for (int y = 1 - window; y < rows; ++y) {
      // Until the window is full, what leaves it is row 0: margin, with no differences.
      move_down(sums, row_at(top + y + window - 1), row_at(y > 0 ? top + y - 1 : 0));
      if (y < 0) continue;
      sum_across(sums, first_word, s);
      Team::sync(t);
      for (int x = t.thread_idx().x; x < cols; x += Team::threads)
        disparity(top + y, first_col + x) = s.costs[x].disparity(first_col + x, uniqueness_percent);
      Team::sync(t);
    }
  }
};

/// Matches pairs of one size. All views are in the executor's memory, and a call only launches.
template <class Exec>
class BlockMatcher {
  using Team = TeamOn<Exec>;
  using Kernel = MatchBlocks<Team>;

 public:
  BlockMatcher(const Exec& exec, ig::Extents<2> size, Settings settings = {})
      : exec_(exec),
        size_(size),
        settings_(settings),
        gradients_(exec, size[0] + window - 1, size[1] + Kernel::summed_cols, gradient_cap) {}

  void operator()(Grey left, Grey right, ig::View<float, 2> disparity) {
    check_sizes(size_, left, right, disparity);
    const ig::Index rows = size_[0], cols = size_[1];
    constexpr int band_rows = StoreGradients<Team>::band_rows;
    each_column(exec_, (rows + band_rows - 1) / band_rows, cols - 2,
                StoreGradients<Team>{left, right, gradients_.view()});
    const ig::Grid grid{.blocks = {(cols + Kernel::tile_cols - 1) / Kernel::tile_cols,
                                   (rows + Kernel::tile_rows - 1) / Kernel::tile_rows},
                        .threads = {Team::threads}};
    ig::launch(exec_, grid, Kernel{gradients_.view(), disparity, settings_.uniqueness_percent});
  }

 private:
  Exec exec_;
  ig::Extents<2> size_;
  Settings settings_;
  FeatureBuffer<Team> gradients_;
};

}  // namespace examples::stereo
