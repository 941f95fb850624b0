#pragma once

#include "isogrid/chain/map_definition.hpp"
#include "isogrid/chain/packed_image.hpp"
#include "isogrid/core/bits.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/kernel/thread.hpp"
#include "isogrid/patterns/grid/window_patch.hpp"

// Stencils at the end of a chain, with only point operations between and after them, work on tiles. A block
// puts the input of each stencil into shared memory once, border and all, starting with the first.
namespace isogrid::detail {

inline constexpr int tile_threads = 128;

/// Aligned for the widest load that divides it.
template <class T>
struct alignas(T) alignas(std::gcd(tile_run * sizeof(T), std::size_t{16})) AlignedRun : Run<T, tile_run> {};

template <class T>
struct PaddedRun : AlignedRun<T> {
  std::byte padding[tile_run_bytes(sizeof(T)) - tile_run * sizeof(T)];
};

template <class T>
using TileRun =
    std::conditional_t<tile_run_bytes(sizeof(T)) == tile_run * sizeof(T), AlignedRun<T>, PaddedRun<T>>;

// On a GPU these two move words, where the compiler would take a run of bytes apart and put it together
// again.

template <class T>
ISOGRID_HD ISOGRID_INLINE RawRun<T> load_raw(const AlignedRun<T>& run) {
  if constexpr (!SmallUnsigned<ChannelOf<T>>) {
    return run;
  } else {
#ifdef __CUDA_ARCH__
    struct alignas(AlignedRun<T>) Words : RawRun<T> {};
    return reinterpret_cast<const Words&>(run);
#else
    return bit_cast<RawRun<T>>(run);
#endif
  }
}

template <class T>
ISOGRID_HD ISOGRID_INLINE void store_in_tile(AlignedRun<T>& place, const Run<T, tile_run>& run) {
#ifdef __CUDA_ARCH__
  if constexpr (SmallUnsigned<ChannelOf<T>>) {
    struct alignas(AlignedRun<T>) Words : RawRun<T> {};
    reinterpret_cast<Words&>(place) = {bit_cast<RawRun<T>>(run)};
    return;
  }
#endif
  place = {run};
}

template <class T>
ISOGRID_HD ISOGRID_INLINE RawRun<T> load_raw(const std::byte* address) {
  if constexpr (SmallUnsigned<ChannelOf<T>>)
    return load_wide<std::uint32_t, sizeof(T)>(address);
  else
    return load_wide<T, tile_run>(address);
}

/// A run of each of a few rows. Only where the image has runs.
template <int Rows, class Image>
ISOGRID_HD ISOGRID_INLINE auto patch_of(const Image& image, Index top, Index left) {
  return make_run<Rows>([&](int down) { return run_of<tile_run>(image, top + down, left); });
}

/// A window down a column of memory.
template <int PatchRows, class Input, class F, int Rows, class B>
  requires(Rows > 1 && !Windowed<Input, F, Rows, 1, B>::needs_tile)
ISOGRID_HD ISOGRID_INLINE auto patch_of(const Windowed<Input, F, Rows, 1, B>& image, Index top, Index left) {
  using T = typename Input::Value;
  const std::byte* const first = image.input.memory.address(top, left);
  const auto pitch = static_cast<int>(image.input.memory.pitch);
  const RowMirror mirror = image.mirror_at(top);
  return window_patch<T, Rows, 1, PatchRows>(image.function, top, left, [&](int down, int) {
    return load_raw<T>(first + mirror(down - Rows / 2) * pitch);
  });
}

template <int Rows, class T>
  requires SmallUnsigned<ChannelOf<T>>
ISOGRID_HD ISOGRID_INLINE auto patch_of(const Packed<T>& image, Index top, Index left) {
  return make_run<Rows>([&](int down) {
    return bit_cast<Run<T, tile_run>>(load_raw<T>(image.memory.address(top + down, left)));
  });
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
    return make_run<tile_run>(
        [&](int i) { return call_at(image.op, values[down][i], top + down, left + i); });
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
/// has runs for, and `single(y, x)` for each other pixel inside it; both count from the tile's corner. The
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
    const Index top = place.top + y_of(own), left = place.left + x_of(own);
    const bool meets_image =
        top > -PatchRows && top < image.rows() && left > -tile_run && left < image.cols();
    const std::uint32_t broken = warp.ballot(own < patches && meets_image && !is_whole(own));
    ISOGRID_NO_UNROLL
    for (std::uint32_t pending = without_lowest(broken, lane / patch_pixels); pending != 0;
         pending = without_lowest(pending, warp_size / patch_pixels)) {
      const unsigned patch = first + lowest_bit(pending) * warps, pixel = lane % patch_pixels;
      const int y = y_of(patch) + static_cast<int>(pixel / tile_run),
                x = x_of(patch) + static_cast<int>(pixel % tile_run);
      if (is_inside(image, {place.top + y, place.left + x, place.top + y, place.left + x})) single(y, x);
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
  requires(Windowed<Input, F, Rows, Cols, B>::needs_tile)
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
  HeldByImage<F> function;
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
              [&](int down) { store_in_tile<T>(tile[(y + down) * runs_across + x / tile_run], runs[down]); });
        },
        [&](int y, int x) { cell(tile, y, x) = input.at(wider.top + y, wider.left + x); });
    t.block().sync();
    if (!place.clear) fill_border(image, tile, wider, t);
    return {tile, image.function, place.top, place.left, image.rows(), image.cols()};
  }

  template <class Runs>
  ISOGRID_HD ISOGRID_INLINE static auto& cell(Runs* runs, unsigned y, unsigned x) {
    return runs[y * runs_across + x / tile_run][x % tile_run];
  }

  /// What a window reaches outside the image repeats a pixel of the same tile. The rest is never used.
  ISOGRID_HD ISOGRID_INLINE static void fill_border(const Image& image, TileRun<T>* runs,
                                                    const TilePlace& place, Thread& t) {
    constexpr int tile_cols = runs_across * tile_run;
    const Index rows = image.rows(), cols = image.cols();
    // The part of the tile that is inside.
    const auto top = static_cast<int>(clamp(-place.top, 0, tile_rows)),
               bottom = static_cast<int>(clamp(rows - place.top, top, tile_rows)),
               left = static_cast<int>(clamp(-place.left, 0, tile_cols)),
               right = static_cast<int>(clamp(cols - place.left, left, tile_cols));
    const auto fill = [&](int y, int x) {
      T value = blank<T>(image.border);
      if constexpr (std::same_as<B, Border>)
        if (y >= top - Rows / 2 && y < bottom + Rows / 2 && x >= left - Cols / 2 && x < right + Cols / 2) {
          const Index twin_y = fold(place.top + y, rows, image.border) - place.top,
                      twin_x = fold(place.left + x, cols, image.border) - place.left;
          if (twin_y >= top && twin_y < bottom && twin_x >= left && twin_x < right)
            value = cell(runs, static_cast<unsigned>(twin_y), static_cast<unsigned>(twin_x));
        }
      cell(runs, y, x) = value;
    };
    const auto skipping = [](int i, int begin, int end) { return i < begin ? i : i + end - begin; };
    const int whole_rows = (tile_rows - (bottom - top)) * tile_cols;
    ISOGRID_NO_UNROLL
    for (int i = t.thread_idx().x; i < whole_rows + (tile_cols - (right - left)) * tile_rows;
         i += tile_threads) {
      const int beside = i - whole_rows;
      const int y = beside < 0 ? skipping(i / tile_cols, top, bottom) : beside % tile_rows,
                x = beside < 0 ? i % tile_cols : skipping(beside / tile_rows, left, right);
      if (beside < 0 || (y >= top && y < bottom)) fill(y, x);
    }
    t.block().sync();
  }

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return height; }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return width; }
  ISOGRID_HD ISOGRID_INLINE static bool has_runs(const Area&) { return true; }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    const auto y = static_cast<int>(row - top), x = static_cast<int>(col - left);
    return call_at(function, make_window<T, Rows, Cols>([&](int down, int right) {
                     return cell(tile, y + down, x + right);
                   }),
                   row, col);
  }

  template <int N>
    requires(N == tile_run)
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    return patch<1>(row, col)[0];
  }

  template <int PatchRows>
  ISOGRID_HD ISOGRID_INLINE auto patch(Index row, Index col) const {
    const TileRun<T>* const corner =
        tile + static_cast<int>(row - top) * runs_across + static_cast<unsigned>(col - left) / tile_run;
    return window_patch<T, Rows, Cols, PatchRows>(
        function, row, col, [&](int down, int i) { return load_raw<T>(corner[down * runs_across + i]); });
  }
};

}  // namespace isogrid::detail
