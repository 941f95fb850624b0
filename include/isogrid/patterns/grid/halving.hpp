#pragma once

#include "isogrid/patterns/grid/resampling.hpp"

// Resampling of memory to exactly half its size, as for a pyramid. Every tap then lies at a place that is
// known when the kernel is compiled.
namespace isogrid::detail {

/// For the images to which the planner gives a `halving_kernel`. It has a block's `shared_bytes`, and `put`.
template <class Image>
struct Halving;

/// The mean of each 2 x 2 pixels, as `area` gives it.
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

template <class Input>
  requires(Input::lineage.in_memory)
struct Halving<Filtered<Input, AreaFilter>> {
  static constexpr std::size_t shared_bytes = 0;

  template <class Output>
  ISOGRID_HD ISOGRID_INLINE static void put(const Filtered<Input, AreaFilter>& image, const Output& output,
                                            Index top, Index left, Thread& t) {
    const unsigned thread = t.thread_idx().x;
    put_patch<1, tile_run>(Halved<Input>{image.input}, output, {image.rows(), image.cols()},
                           top + thread / 32, left + thread % 32 * tile_run);
  }
};

/// Rows `First`, `First + 2` and so on.
template <class Input, int First>
struct EveryOtherRow {
  using Value = typename Input::Value;
  static constexpr Lineage lineage = [] {
    Lineage own = Input::lineage;
    own.patch_rows = 4;
    return own;
  }();
  static constexpr Offers offers = Offers::runs;

  const Input& input;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return input.rows() / 2; }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return input.cols(); }
  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const { return input.at(2 * row + First, col); }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const {
    return input.has_runs({2 * area.top + First, area.left, 2 * area.bottom + First, area.right});
  }
};

/// The compiler drops the work for the rows between.
template <int Rows, class Input, int First>
ISOGRID_HD ISOGRID_INLINE auto patch_of(const EveryOtherRow<Input, First>& image, Index top, Index left) {
  const auto all = patch_of<2 * Rows - 1>(image.input, 2 * top + First, left);
  return make_run<Rows>([&](int down) { return all[2 * down]; });
}

template <class Input, int Rows, class Above, int Cols, class Beside, bool Centered>
  requires(Input::lineage.in_memory && Rows > 1 && channels_of<typename Input::Value> <= 4)
struct Halving<PickedFromFilter<Input, Rows, Above, Cols, Beside, Centered>> {
  using Image = PickedFromFilter<Input, Rows, Above, Cols, Beside, Centered>;
  static constexpr int first = Centered ? 1 : 0;
  using Across =
      Windowed<EveryOtherRow<typename Passes<Image>::Down, first>, WeightedSum<1, Cols>, 1, Cols, Beside>;

  static constexpr int tile_rows = halving_tile(Cols).height,
                       runs_across = halving_tile(Cols).width / tile_run;
  using Tile = Tiled<Across, tile_rows, 2 * runs_across * tile_run>;
  static constexpr std::size_t shared_bytes = Tile::shared_bytes;

  template <class Output>
  ISOGRID_HD ISOGRID_INLINE static void put(const Image& image, const Output& output, Index top, Index left,
                                            Thread& t) {
    const Across across{{image.input.input}, image.input.function, image.input.border};
    const auto staged = Tile::stage(across, {top, 2 * left, Tile::is_clear(across, top, 2 * left)}, t);
    constexpr unsigned runs = tile_rows * runs_across;
    ISOGRID_NO_UNROLL
    for (unsigned i = t.thread_idx().x; i < runs; i += tile_threads) {
      const Index row = top + i / runs_across, col = left + i % runs_across * tile_run;
      if (row >= image.rows() || col >= image.cols()) continue;
      const auto all =
          make_run<2>([&](int half) { return run_of<tile_run>(staged, row, 2 * col + half * tile_run); });
      put_run_up_to(image.cols(), output, row, col,
                    make_run<tile_run>([&](int x) { return all[x / 2][x % 2 * 2 + first]; }));
    }
  }
};

}  // namespace isogrid::detail
