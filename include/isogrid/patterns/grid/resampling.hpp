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
struct Passes<Picked<
    Windowed<Windowed<Input, WeightedSum<Rows, 1>, Rows, 1, Above>, WeightedSum<1, Cols>, 1, Cols, Beside>,
    Centered>> {
  using Down = Windowed<Input, WeightedSum<Rows, 1>, Rows, 1, Above>;

  const Picked<Windowed<Down, WeightedSum<1, Cols>, 1, Cols, Beside>, Centered>& image;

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

/// One part of a tile, which `room` holds.
template <class Image>
class ResampledPart {
  using Value = typename Image::Value;
  using Floats = Run<Value, tile_run>;

 public:
  /// The width of `size` is a multiple of a run.
  ISOGRID_HD ISOGRID_INLINE ResampledPart(const Image& image, const ResamplingRoom& room, PatchSize size,
                                          Thread& t)
      : passes_{image},
        room_{room},
        size_{size},
        runs_{room.span(size.width) / tile_run},
        columns_{t.dynamic_shared<TileRun<Value>>()},
        results_{columns_ + size.height * runs_},
        ranges_{reinterpret_cast<TapRange*>(results_ + size.height * size.width / tile_run)},
        weights_{reinterpret_cast<float*>(ranges_ + size.height + size.width)} {}

  template <class Output>
  ISOGRID_HD ISOGRID_INLINE void put(const Output& output, int top, int left, Thread& t) const {
    const int thread = t.thread_idx().x, rows = min(size_.height, passes_.image.height - top),
              cols = min(size_.width, passes_.image.width - left);
    // The first warp takes the rows, and the last ones the columns.
    if (thread < rows) ranges_[thread] = passes_.weigh_down(top + thread, weights_down(thread));
    if (const int x = tile_threads - 1 - thread; x < cols)
      across(x) = passes_.weigh_across(left + x, weights_across(x));
    t.block().sync();

    const int first = across(0).first & -tile_run;
    const int runs = divide_up(across(cols - 1).first + across(cols - 1).length - first, tile_run);
    each_place(thread, rows, runs,
               [&](int y, int i) { columns_[y * runs_ + i] = {filter_down(y, first + i * tile_run)}; });
    t.block().sync();

    // The lanes take adjacent pixels, which keeps their taps on few banks. Whole runs then store best.
    each_place(thread, rows, round_up(cols, tile_run), [&](int y, int x) {
      reinterpret_cast<Value*>(results_)[y * size_.width + x] = filter_across(y, min(x, cols - 1), first);
    });
    t.block().sync();
    each_place(thread, rows, divide_up(cols, tile_run), [&](int y, int i) {
      const Floats run = TileRun<Value>{results_[y * size_.width / tile_run + i]};
      put_run_up_to(passes_.image.cols(), output, top + y, left + i * tile_run, run);
    });
  }

 private:
  ISOGRID_HD ISOGRID_INLINE TapRange& across(int x) const { return ranges_[size_.height + x]; }
  ISOGRID_HD ISOGRID_INLINE float* weights_down(int y) const { return weights_ + y * room_.longest_down; }
  ISOGRID_HD ISOGRID_INLINE float* weights_across(int x) const {
    return weights_down(size_.height) + x * room_.longest_across;
  }

  /// Shares out the places of a small grid among the threads, with one division for each.
  template <class Visit>
  ISOGRID_HD ISOGRID_INLINE static void each_place(unsigned thread, int rows, unsigned cols,
                                                   const Visit& visit) {
    const unsigned down = tile_threads / cols, right = tile_threads - down * cols;
    ISOGRID_NO_UNROLL
    for (unsigned y = thread / cols, x = thread - y * cols; y < static_cast<unsigned>(rows); y += down) {
      visit(static_cast<int>(y), static_cast<int>(x));
      if ((x += right) >= cols) x -= cols, ++y;
    }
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
    const Value* const taps = reinterpret_cast<const Value*>(columns_ + y * runs_) + (first - first_col);
    const float* const weights = weights_across(x);
    Value sum{};
    ISOGRID_UNROLL_BY(2)
    for (int tap = 0; tap < length; ++tap) sum = add_weighted(sum, taps[tap], weights[tap]);
    return sum;
  }

  Passes<Image> passes_;
  ResamplingRoom room_;
  PatchSize size_;
  int runs_;
  TileRun<Value>*columns_, *results_;
  TapRange* ranges_;
  float* weights_;
};

/// `area` at a ratio of exactly 2, whose pixels share no taps and so need no shared memory.
template <class Input>
struct Halved {
  using Value = WithChannel<typename Input::Value, float>;
  static constexpr Lineage lineage = Input::lineage.after(Footprint::resample);
  static constexpr Offers offers = Offers::runs;

  const Input& input;

  template <class P>
  ISOGRID_HD ISOGRID_INLINE static Value mean(const P& a, const P& b) {
    return add_weighted(add_weighted(Value{}, a, 0.5f), b, 0.5f);
  }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    const auto column = [&](Index x) { return mean(input.at(2 * row, x), input.at(2 * row + 1, x)); };
    return mean(column(2 * col), column(2 * col + 1));
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const {
    return detail::has_runs(input, {2 * area.top, 2 * area.left, 2 * area.bottom + 1, 2 * area.right + 1});
  }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    const auto upper = floats_of<2 * N>(input, 2 * row, 2 * col),
               lower = floats_of<2 * N>(input, 2 * row + 1, 2 * col);
    return make_run<N>([&](int i) {
      return mean(mean(upper[2 * i], lower[2 * i]), mean(upper[2 * i + 1], lower[2 * i + 1]));
    });
  }
};

template <class Image>
inline constexpr bool halves_memory = false;

template <class Input>
inline constexpr bool halves_memory<Filtered<Input, AreaFilter>> = Input::lineage.in_memory;

/// The sides of the tile are powers of two, up to `tile_threads`.
template <class Image, class Output>
ISOGRID_HD ISOGRID_INLINE void put_resampled(const Image& image, const Output& output, int top, int left,
                                             PatchSize tile, Thread& t) {
  const Bounds bounds{image.rows(), image.cols()};
  if constexpr (halves_memory<Image>)
    if (image.input.rows() == 2 * bounds.rows && image.input.cols() == 2 * bounds.cols) {
      const int runs = tile.width / tile_run, shift = lowest_bit(runs);
      for (int i = t.thread_idx().x; i < tile.height * runs; i += tile_threads)
        put_patch<1, tile_run>(Halved<decltype(image.input)>{image.input}, output, bounds, top + (i >> shift),
                               left + (i & (runs - 1)) * tile_run);
      return;
    }

  const int rows = min(tile.height, image.height - top), cols = min(tile.width, image.width - left);
  const ResamplingRoom room = Passes<Image>{image}.room();
  const PatchSize size = room.part_of(tile);
  if (!room.holds(size) || max(room.longest_down, room.longest_across) > taps_in_float_sum) {
    ISOGRID_NO_UNROLL
    for (int i = t.thread_idx().x; i < rows * cols; i += tile_threads)
      output.put(top + i / cols, left + i % cols, image.at(top + i / cols, left + i % cols));
    return;
  }
  // There are several parts only if the host could not know the size of the input. Each writes nothing that
  // the last pass of the one before it reads, until the block has met again.
  const ResampledPart<Image> part{image, room, size, t};
  ISOGRID_NO_UNROLL
  for (int y = 0; y < rows; y += size.height) {
    ISOGRID_NO_UNROLL
    for (int x = 0; x < cols; x += size.width) part.put(output, top + y, left + x, t);
  }
}

}  // namespace isogrid::detail
