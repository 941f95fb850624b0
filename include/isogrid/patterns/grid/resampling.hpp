#pragma once

#include "isogrid/patterns/grid/patches.hpp"
#include "isogrid/planner/resampling_room.hpp"
#include "isogrid/steps/geometry/filters_definition.hpp"
#include "isogrid/steps/geometry/nearest_definition.hpp"
#include "isogrid/steps/stencils/convolve_definition.hpp"

// A separable resampling in two passes through shared memory. A block works out the weights of its tile once,
// filters the columns under it down to the tile's rows, and then filters those along their length.
namespace isogrid::detail {

/// The input positions of one output pixel along an axis.
struct TapRange {
  int first, length;
};

/// An image as two passes. Each form has
///
///   source()                             the input
///   room()                               see ResamplingRoom
///   weigh_down(row, weights)             write a window's weights, and give its TapRange
///   weigh_across(col, weights)
///   row(position), col(position)         what stands for any position: one of the input, or -1 for
///   outside(), outside_columns()         a constant pixel, and what the first pass gives there
template <class Image>
struct Passes;

template <class Input, class Filter>
struct Passes<Filtered<Input, Filter>> {
  const Filtered<Input, Filter>& image;

  ISOGRID_HD ISOGRID_INLINE const Input& source() const { return image.input; }

  ISOGRID_HD ISOGRID_INLINE ResamplingRoom room() const {
    return room_for_filter(channels_of<typename Input::Value>, Filter::radius, 2 * image.y.reach(),
                           2 * image.x.reach());
  }

  ISOGRID_HD ISOGRID_INLINE TapRange weigh_down(int index, float* weights) const {
    return weigh(image.y, index, weights);
  }
  ISOGRID_HD ISOGRID_INLINE TapRange weigh_across(int index, float* weights) const {
    return weigh(image.x, index, weights);
  }

  ISOGRID_HD ISOGRID_INLINE int row(int position) const { return image.y.clamped(position); }
  ISOGRID_HD ISOGRID_INLINE int col(int position) const { return image.x.clamped(position); }
  ISOGRID_HD ISOGRID_INLINE static typename Input::Value outside() { return {}; }
  ISOGRID_HD ISOGRID_INLINE static typename Filtered<Input, Filter>::Value outside_columns() { return {}; }

  /// `FilterWeights`, for a short window.
  ISOGRID_HD ISOGRID_INLINE static TapRange weigh(const AxisScale& scale, int index, float* weights) {
    const FilterWindow window = Filter::window(scale, index);
    const int length = window.last + 1 - window.first;
    float total = 0;
    for (int i = 0; i < length; ++i)
      total =
          unfused_sum(total, weights[i] = Filter::weight(window.argument(window.first + i), scale.reach()));
    for (int i = 0; i < length; ++i) weights[i] = rounded_quotient(weights[i], total);
    return {window.first, length};
  }
};

/// A separable filter of which only some pixels are picked, as in a pyramid.
template <class Input, int Rows, class Above, int Cols, class Beside, bool Centered>
using PickedFromFilter = Picked<
    Windowed<Windowed<Input, WeightedSum<Rows, 1>, Rows, 1, Above>, WeightedSum<1, Cols>, 1, Cols, Beside>,
    Centered>;

template <class Input, int Rows, class Above, int Cols, class Beside, bool Centered>
struct Passes<PickedFromFilter<Input, Rows, Above, Cols, Beside, Centered>> {
  using Down = Windowed<Input, WeightedSum<Rows, 1>, Rows, 1, Above>;

  const PickedFromFilter<Input, Rows, Above, Cols, Beside, Centered>& image;

  ISOGRID_HD ISOGRID_INLINE const Down& down() const { return image.input.input; }
  ISOGRID_HD ISOGRID_INLINE const Input& source() const { return down().input; }

  ISOGRID_HD ISOGRID_INLINE ResamplingRoom room() const {
    return {channels_of<typename Input::Value>, 2 * image.x.reach(), Rows, Cols + 2};
  }

  ISOGRID_HD ISOGRID_INLINE TapRange weigh_down(int index, float* weights) const {
    unrolled<Rows>([&](int i) { weights[i] = down().function.weights[i]; });
    return {image.input_row(index) - Rows / 2, Rows};
  }

  ISOGRID_HD ISOGRID_INLINE TapRange weigh_across(int index, float* weights) const {
    unrolled<Cols>([&](int i) { weights[i] = image.input.function.weights[i]; });
    return {image.input_col(index) - Cols / 2, Cols};
  }

  ISOGRID_HD ISOGRID_INLINE int row(int position) const {
    return place(position, source().rows(), down().border);
  }
  ISOGRID_HD ISOGRID_INLINE int col(int position) const {
    return place(position, source().cols(), image.input.border);
  }
  ISOGRID_HD ISOGRID_INLINE auto outside() const { return blank<typename Input::Value>(down().border); }
  ISOGRID_HD ISOGRID_INLINE auto outside_columns() const {
    return blank<typename Down::Value>(image.input.border);
  }

  template <class B>
  ISOGRID_HD ISOGRID_INLINE static int place(int position, Index length, const B& border) {
    if constexpr (std::same_as<B, Border>)
      return static_cast<int>(fold(position, length, border));
    else
      return position >= 0 && position < length ? position : -1;
  }
};

/// Some columns of a tile, which `room` holds a band of rows at a time.
template <class Image>
class ResampledPart {
  using Value = typename Image::Value;
  using Floats = Run<Value, tile_run>;

  /// For the widest load that divides it.
  struct alignas(std::gcd(sizeof(Value), std::size_t{16})) Aligned {
    Value value;
  };

 public:
  /// The width of `band` is a multiple of a run.
  ISOGRID_HD ISOGRID_INLINE ResampledPart(const Image& image, const ResamplingRoom& room, PatchSize band,
                                          int tile_rows, Thread& t)
      : passes_{image},
        room_{room},
        band_{band},
        tile_rows_{tile_rows},
        runs_{room.span(band.width) / tile_run},
        columns_{t.dynamic_shared<AlignedRun<Value>>()},
        results_{columns_ + band.height * runs_},
        ranges_{reinterpret_cast<TapRange*>(results_ + band.height * band.width / tile_run)},
        weights_{reinterpret_cast<float*>(ranges_ + tile_rows + band.width)} {}

  /// The last pass over a band reads only its results, so what comes next may start before all have ended it.
  template <class Output>
  ISOGRID_HD ISOGRID_INLINE void put(const Output& output, int top, int left, Thread& t) const {
    const int thread = t.thread_idx().x, all_rows = min(tile_rows_, passes_.image.height - top),
              cols = min(band_.width, passes_.image.width - left);
    // The first warp takes the rows, and the last ones the columns.
    if (thread < all_rows) ranges_[thread] = passes_.weigh_down(top + thread, weights_down(thread));
    if (const int x = tile_threads - 1 - thread; x < cols)
      across(x) = passes_.weigh_across(left + x, weights_across(x));
    t.block().sync();

    const int first = across(0).first & -tile_run;
    const Places columns{thread,
                         divide_up(across(cols - 1).first + across(cols - 1).length - first, tile_run)};
    const int shift = lowest_bit(band_.width);
    ISOGRID_NO_UNROLL
    for (int above = 0; above < all_rows; above += band_.height) {
      const int rows = min(band_.height, all_rows - above);
      columns.each(rows, [&](int y, int i) {
        columns_[y * runs_ + i] = {filter_down(above + y, first + i * tile_run)};
      });
      t.block().sync();

      // The lanes take adjacent pixels, which keeps their taps on few banks. Whole runs then store best.
      const int x = min(thread & (band_.width - 1), cols - 1);
      ISOGRID_NO_UNROLL
      for (int i = thread; i < rows << shift; i += tile_threads)
        reinterpret_cast<Aligned*>(results_)[i] = {filter_across(i >> shift, x, first)};
      t.block().sync();
      ISOGRID_NO_UNROLL
      for (int i = thread * tile_run; i < rows << shift; i += tile_threads * tile_run) {
        const Floats run = AlignedRun<Value>{results_[i / tile_run]};
        put_run_up_to(passes_.image.cols(), output, top + above + (i >> shift),
                      left + (i & (band_.width - 1)), run);
      }
    }
  }

 private:
  /// A thread's share of the places of a small grid, with no division for each.
  class Places {
   public:
    ISOGRID_HD ISOGRID_INLINE Places(int thread, int cols)
        : cols_{cols},
          y_{thread / cols},
          x_{thread - y_ * cols},
          down_{tile_threads / cols},
          right_{tile_threads - down_ * cols} {}

    template <class Visit>
    ISOGRID_HD ISOGRID_INLINE void each(int rows, const Visit& visit) const {
      ISOGRID_NO_UNROLL
      for (int y = y_, x = x_; y < rows; y += down_) {
        visit(y, x);
        x += right_;
        if (x >= cols_) x -= cols_, ++y;
      }
    }

   private:
    int cols_, y_, x_, down_, right_;
  };

  ISOGRID_HD ISOGRID_INLINE TapRange& across(int x) const { return ranges_[tile_rows_ + x]; }
  ISOGRID_HD ISOGRID_INLINE float* weights_down(int y) const { return weights_ + y * room_.longest_down; }
  ISOGRID_HD ISOGRID_INLINE float* weights_across(int x) const {
    return weights_down(tile_rows_) + x * room_.longest_across;
  }

  ISOGRID_HD ISOGRID_INLINE Floats filter_down(int y, int col) const {
    const auto [first, length] = ranges_[y];
    const float* const weights = weights_down(y);
    const auto& source = passes_.source();
    Floats sums{};
    const auto add = [&](int tap, const auto& run) {
      unrolled<tile_run>([&](int i) { sums[i] = add_weighted(sums[i], run[i], weights[tap]); });
    };
    if (has_runs_inside(source, {first, col, first + length - 1, col + tile_run - 1})) {
      [[maybe_unused]] constexpr int together =
          std::remove_cvref_t<decltype(source)>::lineage.in_memory ? 4 : 1;
      ISOGRID_UNROLL_BY(together)
      for (int tap = 0; tap < length; ++tap) add(tap, floats_of<tile_run>(source, first + tap, col));
      return sums;
    }
    const auto cols = make_run<tile_run>([&](int i) { return passes_.col(col + i); });
    ISOGRID_NO_UNROLL
    for (int tap = 0; tap < length; ++tap) {
      const int row = passes_.row(first + tap);
      add(tap, make_run<tile_run>(
                   [&](int i) { return row < 0 ? passes_.outside() : source.at(row, max(cols[i], 0)); }));
    }
    return make_run<tile_run>([&](int i) { return cols[i] < 0 ? passes_.outside_columns() : sums[i]; });
  }

  ISOGRID_HD ISOGRID_INLINE Value filter_across(int y, int x, int first_col) const {
    const auto [first, length] = across(x);
    const Aligned* const taps = reinterpret_cast<const Aligned*>(columns_ + y * runs_) + (first - first_col);
    const float* const weights = weights_across(x);
    Value sum{};
    ISOGRID_UNROLL_BY(2)
    for (int tap = 0; tap < length; ++tap) sum = add_weighted(sum, Aligned{taps[tap]}.value, weights[tap]);
    return sum;
  }

  Passes<Image> passes_;
  ResamplingRoom room_;
  PatchSize band_;
  int tile_rows_, runs_;
  AlignedRun<Value>*columns_, *results_;
  TapRange* ranges_;
  float* weights_;
};

/// For windows that shared memory cannot hold.
template <class Image, class Output>
ISOGRID_HD ISOGRID_INLINE void put_one_by_one(const Image& image, const Output& output, const Area& tile,
                                              Thread& t) {
  const auto cols = static_cast<int>(tile.right + 1 - tile.left);
  ISOGRID_NO_UNROLL
  for (int i = t.thread_idx().x; i < (tile.bottom + 1 - tile.top) * cols; i += tile_threads)
    output.put(tile.top + i / cols, tile.left + i % cols,
               image.at(tile.top + i / cols, tile.left + i % cols));
}

/// The sides of the tile are powers of two, up to `tile_threads`.
template <class Image, class Output>
ISOGRID_HD ISOGRID_INLINE void put_resampled(const Image& image, const Output& output, int top, int left,
                                             PatchSize tile, Thread& t) {
  const int rows = min(tile.height, image.height - top), cols = min(tile.width, image.width - left);
  const ResamplingRoom room = Passes<Image>{image}.room();
  const PatchSize band = room.band_of(tile);
  if (!room.holds(band, tile.height) || max(room.longest_down, room.longest_across) > taps_in_float_sum)
    return put_one_by_one(image, output, {top, left, top + rows - 1, left + cols - 1}, t);
  // There are several parts only if the host could not know the size of the input.
  const ResampledPart<Image> part{image, room, band, tile.height, t};
  ISOGRID_NO_UNROLL
  for (int x = 0; x < cols; x += band.width) part.put(output, top, left + x, t);
}

}  // namespace isogrid::detail
