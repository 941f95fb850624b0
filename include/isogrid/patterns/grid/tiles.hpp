#pragma once

#include "isogrid/chain/map_definition.hpp"
#include "isogrid/core/bits.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/kernel/thread.hpp"
#include "isogrid/steps/stencils/stencil_definition.hpp"

// Stencils at the end of a chain, with only point operations between and after them, work on tiles. A block
// puts the input of each stencil into shared memory once, border and all, starting with the first.
namespace isogrid::detail {

inline constexpr int tile_threads = 128;

/// Aligned for the widest load that divides it.
template <class T>
struct alignas(T) alignas(std::gcd(tile_run * sizeof(T), std::size_t{16})) TileRun : Run<T, tile_run> {};

/// A run of each of a few rows. Only where the image has runs.
template <int Rows, class Image>
ISOGRID_HD ISOGRID_INLINE auto patch_of(const Image& image, Index top, Index left) {
  return make_run<Rows>([&](int down) { return run_of<tile_run>(image, top + down, left); });
}

template <class Image, int Height, int Width>
struct Tiled;

template <int Rows, class Image, int Height, int Width>
ISOGRID_HD ISOGRID_INLINE auto patch_of(const Tiled<Image, Height, Width>& image, Index top, Index left) {
  return image.template patch<Rows>(top, left);
}

template <int Rows, class Input, class Op>
ISOGRID_HD ISOGRID_INLINE auto patch_of(const Mapped<Input, Op>& image, Index top, Index left) {
  const auto values = patch_of<Rows>(image.input, top, left);
  return make_run<Rows>([&](int down) {
    return make_run<tile_run>([&](int i) { return call_user(image.op, values[down][i]); });
  });
}

/// Where a block's tile lies. It is `clear` if no stage of it comes near a border, or lacks runs.
struct TilePlace {
  Index top, left;
  bool clear;
};

ISOGRID_HD ISOGRID_INLINE std::uint32_t without_lowest(std::uint32_t bits, unsigned count) {
  for (unsigned i = 0; i < count; ++i) bits &= bits - 1;
  return bits;
}

/// Shares out a tile among the threads of a block. Calls `whole(y, x, runs)` for each patch that the image
/// has runs for, and `single(y, x)` for each pixel of the others; both count from the tile's corner. The
/// second kind has a loop of its own, so that a clear tile pays nothing for it.
template <int Height, int RunsAcross, int PatchRows, class Image, class Whole, class Single>
ISOGRID_HD ISOGRID_INLINE void each_patch(const Image& image, const TilePlace& place, Thread& t,
                                          const Whole& whole, const Single& single) {
  constexpr unsigned patches = Height / PatchRows * RunsAcross, patch_pixels = PatchRows * tile_run;
  const auto y_of = [](unsigned patch) { return static_cast<int>(patch / RunsAcross * PatchRows); };
  const auto x_of = [](unsigned patch) { return static_cast<int>(patch % RunsAcross * tile_run); };
  const auto is_whole = [&](unsigned patch) {
    const Index top = place.top + y_of(patch), left = place.left + x_of(patch);
    return has_runs_inside(image, {top, left, top + PatchRows - 1, left + tile_run - 1});
  };
  ISOGRID_NO_UNROLL
  for (unsigned patch = t.thread_idx().x; patch < patches; patch += tile_threads) {
    if (!place.clear)
      if (!is_whole(patch)) continue;
    const int y = y_of(patch), x = x_of(patch);
    whole(y, x, patch_of<PatchRows>(image, place.top + y, place.left + x));
  }
  if (place.clear) return;

  // Single pixels are slow, so the warps take turns at the patches, and the lanes at the pixels of those.
  constexpr unsigned warps = tile_threads / warp_size;
  const Warp warp = t.warp();
  const unsigned lane = t.thread_idx().x % warp_size;
  ISOGRID_NO_UNROLL
  for (unsigned first = t.thread_idx().x / warp_size; first < patches; first += tile_threads) {
    const unsigned own = first + lane * warps;
    const std::uint32_t broken = warp.ballot(own < patches && !is_whole(own));
    ISOGRID_NO_UNROLL
    for (std::uint32_t pending = without_lowest(broken, lane / patch_pixels); pending != 0;
         pending = without_lowest(pending, warp_size / patch_pixels)) {
      const unsigned patch = first + lowest_bit(pending) * warps, pixel = lane % patch_pixels;
      single(y_of(patch) + static_cast<int>(pixel / tile_run),
             x_of(patch) + static_cast<int>(pixel % tile_run));
    }
  }
}

/// `Tiled<Image, Height, Width>::stage` gives an image with the same values in that area, and only there. Its
/// patches start at multiples of `tile_run` from the area's left.
template <class Image, int Height, int Width>
struct Tiled {
  static constexpr std::size_t shared_bytes = 0;

  ISOGRID_HD ISOGRID_INLINE static bool is_clear(const Image& image, Index top, Index left) {
    return has_runs_inside(image, {top, left, top + Height - 1, left + Width - 1});
  }

  ISOGRID_HD ISOGRID_INLINE static Image stage(const Image& image, const TilePlace&, Thread&) {
    return image;
  }
};

template <class Input, class Op, int Height, int Width>
struct Tiled<Mapped<Input, Op>, Height, Width> {
  using Inner = Tiled<Input, Height, Width>;
  static constexpr std::size_t shared_bytes = Inner::shared_bytes;

  ISOGRID_HD ISOGRID_INLINE static bool is_clear(const Mapped<Input, Op>& image, Index top, Index left) {
    return Inner::is_clear(image.input, top, left);
  }

  ISOGRID_HD ISOGRID_INLINE static auto stage(const Mapped<Input, Op>& image, const TilePlace& place,
                                              Thread& t) {
    return Mapped<decltype(Inner::stage(image.input, place, t)), Op>{Inner::stage(image.input, place, t),
                                                                     image.op};
  }
};

template <class Input, class F, int Rows, int Cols, class B, int Height, int Width>
  requires(Input::lineage.window_needs_tile(Rows, Cols))
struct Tiled<Windowed<Input, F, Rows, Cols, B>, Height, Width> {
  using Image = Windowed<Input, F, Rows, Cols, B>;
  using T = typename Input::Value;
  using Value = typename Image::Value;
  static constexpr Lineage lineage = Image::lineage;
  static constexpr Offers offers = Offers::runs;
  static constexpr int patch_rows = Input::lineage.patch_rows,
                       tile_rows = round_up(Height + Rows - 1, patch_rows),
                       runs_across = divide_up(Width + Cols - 1, tile_run);
  using Inner = Tiled<Input, tile_rows, runs_across * tile_run>;
  static constexpr std::size_t shared_bytes =
      Inner::shared_bytes + round_up(tile_rows * runs_across * sizeof(TileRun<T>), 16);

  const TileRun<T>* tile;
  const F& function;
  Index top, left, height, width;

  ISOGRID_HD ISOGRID_INLINE static bool is_clear(const Image& image, Index top, Index left) {
    return Inner::is_clear(image.input, top - Rows / 2, left - Cols / 2);
  }

  ISOGRID_HD ISOGRID_INLINE static Tiled stage(const Image& image, const TilePlace& place, Thread& t) {
    const TilePlace wider{place.top - Rows / 2, place.left - Cols / 2, place.clear};
    const auto input = Inner::stage(image.input, wider, t);
    auto* const tile = reinterpret_cast<TileRun<T>*>(t.dynamic_shared<std::byte>() + Inner::shared_bytes);
    each_patch<tile_rows, runs_across, patch_rows>(
        input, wider, t,
        [&](int y, int x, const auto& runs) {
          unrolled<patch_rows>(
              [&](int down) { tile[(y + down) * runs_across + x / tile_run] = {runs[down]}; });
        },
        [&](int y, int x) {
          tile[y * runs_across + x / tile_run][x % tile_run] =
              near_edge(input, wider.top + y, wider.left + x, image.border);
        });
    t.block().sync();
    return {tile, image.function, place.top, place.left, image.rows(), image.cols()};
  }

  /// Further out than any window reaches, the border could stand for a pixel that is in no tile.
  template <class Staged>
  ISOGRID_HD ISOGRID_INLINE static T near_edge(const Staged& input, Index row, Index col, const B& border) {
    const bool needed = row >= -(Rows / 2) && row < input.rows() + Rows / 2 && col >= -(Cols / 2) &&
                        col < input.cols() + Cols / 2;
    return needed ? bordered_at(input, row, col, border) : T{};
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
    return patch<1>(row, col)[0];
  }

  template <int PatchRows>
  ISOGRID_HD ISOGRID_INLINE auto patch(Index row, Index col) const {
    constexpr int runs = divide_up(tile_run + Cols - 1, tile_run);
    const TileRun<T>* const corner =
        tile + static_cast<int>(row - top) * runs_across + static_cast<unsigned>(col - left) / tile_run;
    const auto loaded = make_run<(PatchRows + Rows - 1) * runs>(
        [&](int i) { return corner[i / runs * runs_across + i % runs]; });
    return make_run<PatchRows>([&](int y) {
      return make_run<tile_run>([&](int x) {
        return call_user(function, make_window<T, Rows, Cols>([&](int down, int right) {
                           return loaded[(y + down) * runs + (x + right) / tile_run][(x + right) % tile_run];
                         }));
      });
    });
  }
};

}  // namespace isogrid::detail
