#pragma once

#include "stereo/pixels.hpp"
#include "stereo/winner.hpp"

// The cost of a match is the sum of absolute differences over 9 x 9 pixels. As in cv::StereoBM, it compares
// capped horizontal gradients, which a difference in brightness between the cameras leaves alone.
namespace examples::stereo {

constexpr int window = 9, window_margin = window / 2;
constexpr int gradient_cap = 31;

/// Both pictures' gradients, in margins of flat ones that spare the kernel all border tests. Element (0, 0)
/// is the corner of the first pixel's window: in the right picture, for slot 0.
struct Gradients {
  ig::View<std::uint8_t, 2> left, right;
};

/// Runs over all but the first and the last column, which count as flat, like all that is outside.
struct StoreGradients {
  /// What one call makes. Neighbouring rows share most of their loads.
  static constexpr int band_rows = 8;

  Grey left, right;
  Gradients gradients;

  /// Sobel's, raised by the cap so that none is negative.
  ISOGRID_HD ISOGRID_INLINE static ig::Vec<std::uint8_t, band_rows> sobel(const Grey& image, int top,
                                                                          ig::Index first_col) {
    int slopes[band_rows + 2];
    const int rows_left = static_cast<int>(image.extent(0)) - top;
    const std::uint8_t* pixels = &image(ig::max(top - 1, 0), first_col);
    for (int y = 0; y < band_rows + 2; ++y) {
      slopes[y] = pixels[2] - pixels[0];
      // The top and bottom rows repeat outwards.
      pixels += top + y > 0 && y < rows_left ? image.stride(0) : 0;
    }
    ig::Vec<std::uint8_t, band_rows> band;
    for (int y = 0; y < band_rows; ++y) {
      const int weight = y < rows_left ? 1 : 0;
      band[y] = ig::min(ig::max(weight * (slopes[y] + 2 * slopes[y + 1] + slopes[y + 2]) + gradient_cap, 0),
                        2 * gradient_cap);
    }
    return band;
  }

  ISOGRID_HD ISOGRID_INLINE void operator()(int band, int first_col) const {
    const int top = band * band_rows;
    const auto in_left = sobel(left, top, first_col), in_right = sobel(right, top, first_col);
    std::uint8_t* to_left = &gradients.left(top + window_margin, first_col + 1 + window_margin);
    std::uint8_t* to_right = &gradients.right(top + window_margin, first_col + slots + window_margin);
    for (int y = 0; y < band_rows;
         ++y, to_left += gradients.left.stride(0), to_right += gradients.right.stride(0)) {
      *to_left = in_left[y];
      *to_right = in_right[y];
    }
  }
};

/// A team slides down one tile of the picture. It keeps each column's sum over the last nine rows, so a cost
/// takes two differences and not 81, and no cost ever reaches main memory.
template <class Team>
struct MatchBlocks {
  using Word = typename Team::Word;

  static constexpr int max_threads = Team::threads;
  static constexpr bool starts_early = true;
  static constexpr int tile_cols = 32, tile_rows = Team::threads == 1 ? 128 : 32;
  static constexpr int summed_cols = tile_cols + window - 1;

  /// At least `summed_cols`, in whole turns of a team.
  static constexpr int staged_cols = 64;

  struct Shared {
    PixelCosts<Team> costs[tile_cols];
    /// In each half of a word, the low byte is the gradient that enters the window and the high byte is the
    /// one that leaves it. Word w of column x compares left[x] with right[x + w].
    Word left[staged_cols], right[staged_cols + Team::words];
  };
  using ColumnSums = Word[summed_cols][Team::own_words];

  Gradients gradients;
  ig::View<float, 2> disparity;
  int uniqueness_percent;

  /// Fills a row of Shared. Upper halves lie `gap` further right.
  template <int gap, int count>
  ISOGRID_HD ISOGRID_INLINE static void stage(const ig::Thread& t, const std::uint8_t* entering,
                                              const std::uint8_t* leaving, Word (&words)[count]) {
    const auto pair = [&](int x) { return static_cast<Word>(entering[x] | leaving[x] << 8); };
    ISOGRID_UNROLL
    for (int turn = 0; turn < count; turn += Team::threads) {
      const int x = turn + Team::rank(t);
      words[x] = Team::halves == 1 ? pair(x) : pair(x) | pair(x + gap) << 16;
    }
  }

  ISOGRID_HD ISOGRID_INLINE static void move_down(ColumnSums& sums, int first_word, const Shared& s) {
    ISOGRID_UNROLL
    for (int x = 0; x < summed_cols; ++x) {
      ISOGRID_UNROLL
      for (int w = 0; w < Team::own_words; ++w) {
        const Word both = ig::packed_abs_diff<std::uint8_t>(
            Team::template load<4>(s.left, x),
            Team::template load<Team::own_words>(s.right + first_word, x + w));
        // 256 times takes the leaving difference out of `both`, and once more takes it from the sum.
        sums[x][w] += both - 257 * ig::packed_shift_right<std::uint16_t, 8>(both);
      }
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
    const auto stage_for = [&](int y) {
      // Until the window is full, what leaves it is row 0: margin, with no differences.
      const int entering = top + y + window - 1, leaving = y > 0 ? top + y - 1 : 0;
      stage<0>(t, &gradients.left(entering, first_col), &gradients.left(leaving, first_col), s.left);
      stage<Team::words>(t, &gradients.right(entering, first_col), &gradients.right(leaving, first_col),
                         s.right);
    };

    alignas(64) ColumnSums sums = {};
    stage_for(1 - window);
    Team::sync(t);
    for (int y = 1 - window; y < rows; ++y) {
      move_down(sums, first_word, s);
      Team::sync(t);
      stage_for(y + 1);
      if (y >= 0) sum_across(sums, first_word, s);
      Team::sync(t);
      if (y < 0) continue;
      for (int x = Team::rank(t); x < cols; x += Team::threads)
        disparity(top + y, first_col + x) = s.costs[x].disparity(first_col + x, uniqueness_percent);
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
        gradients_{exec,
                   {2, size[0] + window + StoreGradients::band_rows,
                    (size[1] + Kernel::staged_cols + slots + 31) / 32 * 32}} {
    ig::fill(exec, gradients_.view(), std::uint8_t{gradient_cap});
  }

  void operator()(Grey left, Grey right, ig::View<float, 2> disparity) {
    check_sizes(size_, left, right, disparity);
    const ig::Index rows = size_[0], cols = size_[1];
    const Gradients gradients{gradients_.view()[0], gradients_.view()[1]};
    constexpr int band_rows = StoreGradients::band_rows;
    each_column(exec_, (rows + band_rows - 1) / band_rows, cols - 2, StoreGradients{left, right, gradients});
    const ig::Grid grid{.blocks = {(cols + Kernel::tile_cols - 1) / Kernel::tile_cols,
                                   (rows + Kernel::tile_rows - 1) / Kernel::tile_rows},
                        .threads = {Team::threads}};
    ig::launch(exec_, grid, Kernel{gradients, disparity, settings_.uniqueness_percent});
  }

 private:
  Exec exec_;
  ig::Extents<2> size_;
  Settings settings_;
  ig::Buffer<std::uint8_t, 3> gradients_;
};

}  // namespace examples::stereo
