#pragma once

#include <cstddef>
#include <numeric>

#include "isogrid/chain/stencils/stencil.hpp"
#include "isogrid/kernel/thread.hpp"

// Stencils at the end of a chain, with only point operations between and after them, work on tiles. A block
// puts the input of each stencil into shared memory once, border and all, starting with the first.
namespace isogrid::detail {

/// A tile is filled and read in runs of this many.
inline constexpr int tile_run = 4;

/// Aligned for the widest load that divides it.
template <class T>
struct alignas(T) alignas(std::gcd(tile_run * sizeof(T), std::size_t{16})) TileRun : Run<T, tile_run> {};

/// `Tiled<Image, Height, Width>::stage` gives an image with the same values in that area, and only there. Its
/// runs start at multiples of `tile_run` from the area's left.
template <class Image, int Height, int Width>
struct Tiled {
  static constexpr std::size_t shared_bytes = 0;

  ISOGRID_HD ISOGRID_INLINE static Image stage(const Image& image, Index, Index, Thread&) { return image; }
};

template <class Input, class Op, int Height, int Width>
struct Tiled<Mapped<Input, Op>, Height, Width> {
  using Inner = Tiled<Input, Height, Width>;
  static constexpr std::size_t shared_bytes = Inner::shared_bytes;

  ISOGRID_HD ISOGRID_INLINE static auto stage(const Mapped<Input, Op>& image, Index top, Index left,
                                              Thread& t) {
    return Mapped<decltype(Inner::stage(image.input, top, left, t)), Op>{
        Inner::stage(image.input, top, left, t), image.op};
  }
};

template <class Input, class F, int Rows, int Cols, class B, int Height, int Width>
struct Tiled<Windowed<Input, F, Rows, Cols, B>, Height, Width> {
  using Image = Windowed<Input, F, Rows, Cols, B>;
  using T = typename Input::Value;
  using Value = typename Image::Value;
  static constexpr int tile_rows = Height + Rows - 1, runs_across = divide_up(Width + Cols - 1, tile_run);
  using Inner = Tiled<Input, tile_rows, runs_across * tile_run>;
  static constexpr std::size_t shared_bytes =
      Inner::shared_bytes + round_up(tile_rows * runs_across * sizeof(TileRun<T>), 16);

  const TileRun<T>* tile;
  const F& function;
  Index top, left, height, width;

  ISOGRID_HD ISOGRID_INLINE static Tiled stage(const Image& image, Index top, Index left, Thread& t) {
    const auto input = Inner::stage(image.input, top - Rows / 2, left - Cols / 2, t);
    auto* const tile = reinterpret_cast<TileRun<T>*>(t.dynamic_shared<std::byte>() + Inner::shared_bytes);
    for (int i = t.thread_idx().x; i < tile_rows * runs_across; i += t.block_dim().x) {
      const Index row = top - Rows / 2 + i / runs_across, col = left - Cols / 2 + i % runs_across * tile_run;
      const Area area{row, col, row, col + tile_run - 1};
      if (row >= 0 && row < image.rows() && col >= 0 && area.right < image.cols() &&
          detail::has_runs(input, area)) {
        tile[i] = {run_of<tile_run>(input, row, col)};
        continue;
      }
      // Further out than any window reaches, the border could stand for a pixel that is in no tile.
      const bool row_needed = row >= -(Rows / 2) && row < image.rows() + Rows / 2;
      ISOGRID_NO_UNROLL
      for (int k = 0; k < tile_run; ++k) {
        const bool needed = row_needed && col + k >= -(Cols / 2) && col + k < image.cols() + Cols / 2;
        tile[i][k] = needed ? bordered_at(input, row, col + k, image.border) : T{};
      }
    }
    t.block().sync();
    return {tile, image.function, top, left, image.rows(), image.cols()};
  }

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return height; }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return width; }
  ISOGRID_HD ISOGRID_INLINE static bool has_runs(const Area&) { return true; }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    const auto y = static_cast<int>(row - top), x = static_cast<int>(col - left);
    return call_user(function, make_window<T, Rows, Cols>([&](int down, int right) {
                       return tile[(y + down) * runs_across + (x + right) / tile_run][(x + right) % tile_run];
                     }));
  }

  template <int N>
    requires(N == tile_run)
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    constexpr int runs = divide_up(N + Cols - 1, tile_run);
    const TileRun<T>* const corner =
        tile + static_cast<int>(row - top) * runs_across + static_cast<unsigned>(col - left) / tile_run;
    const auto loaded =
        make_run<Rows * runs>([&](int i) { return corner[i / runs * runs_across + i % runs]; });
    return make_run<N>([&](int i) {
      return call_user(function, make_window<T, Rows, Cols>([&](int down, int right) {
                         return loaded[down * runs + (i + right) / tile_run][(i + right) % tile_run];
                       }));
    });
  }
};

}  // namespace isogrid::detail
