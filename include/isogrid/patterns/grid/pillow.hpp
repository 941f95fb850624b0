#pragma once

#include "isogrid/patterns/grid/resampling.hpp"
#include "isogrid/steps/geometry/pillow_definition.hpp"

// Pillow's resize under `Scheme::resampling`. A block works out the weights of its tile, keeps the bytes of
// the first pass in shared memory, and makes the second from those.
namespace isogrid::detail {

/// What a part of a tile takes of shared memory.
struct PillowRoom {
  PatchSize ratio;    ///< Input pixels for 16 of the output, rounded up.
  PatchSize longest;  ///< Of the windows, in whole runs.
  bool starts_down;
  int pixel_bytes;

  template <class Image>
  ISOGRID_HD ISOGRID_INLINE static PillowRoom of(const Image& image, int radius) {
    const auto sixteen = [](const PillowAxis& axis) {
      return static_cast<int>(min(16 * axis.scale, 1e5)) + 1;
    };
    const auto window = [&](int of_sixteen) {
      return round_up(2 * radius * max(of_sixteen, 16) / 16 + 1, tile_run);
    };
    const PatchSize ratio{sixteen(image.across()), sixteen(image.down())};
    return {ratio,
            {window(ratio.width), window(ratio.height)},
            image.starts_down(),
            sizeof(typename Image::Value)};
  }

  /// Of the first pass's results.
  ISOGRID_HD ISOGRID_INLINE PatchSize middle(PatchSize part) const {
    const auto span = [](int count, int of_sixteen, int window) {
      return (count - 1) * of_sixteen / 16 + 1 + window;
    };
    if (starts_down)
      return {round_up(span(part.width, ratio.width, longest.width) + tile_run, tile_run), part.height};
    return {part.width, span(part.height, ratio.height, longest.height)};
  }

  ISOGRID_HD ISOGRID_INLINE bool holds(PatchSize part) const {
    const Index numbers = Index{part.width} * (longest.width + 2) + Index{part.height} * (longest.height + 2);
    return numbers * Index{sizeof(int)} + Index{middle(part).width} * middle(part).height * pixel_bytes <=
           resampling_bytes;
  }

  /// The largest part that fits, if any does.
  ISOGRID_HD ISOGRID_INLINE PatchSize part_of(PatchSize tile) const {
    while (!holds(tile) && (tile.height > 1 || tile.width > tile_run)) {
      if (tile.height > 1 && 2 * tile.height >= tile.width)
        tile.height /= 2;
      else
        tile.width /= 2;
    }
    return tile;
  }
};

/// The windows of a part along one axis.
struct PillowWindows {
  AlignedRun<int>* weights;
  TapRange* ranges;
  int runs;  ///< From one window's weights to the next's.

  template <class Window>
  ISOGRID_HD ISOGRID_INLINE void set(int place, const PillowAxis& axis, int index) const {
    const Window window{axis, index};
    window.weigh(reinterpret_cast<int*>(weights + place * runs));
    ranges[place] = {window.first, window.length};
  }

  /// The input positions under the first `count` windows.
  ISOGRID_HD ISOGRID_INLINE TapRange cover(int count) const {
    return {ranges[0].first, ranges[count - 1].first + ranges[count - 1].length - ranges[0].first};
  }

  /// One pixel of each of `N` rows from `top` on. Rows past `bottom` repeat that one.
  template <int N, class Image>
  ISOGRID_HD ISOGRID_INLINE auto across(int place, const Image& image, int top, int bottom) const {
    const TapRange range = ranges[place];
    Run<PillowSum<typename Image::Value>, N> sums;
    const AlignedRun<int>* const own = weights + place * runs;
    int tap = 0;
    if (has_runs(image, {top, range.first, bottom, range.first + range.length - 1})) {
      ISOGRID_NO_UNROLL
      for (; tap + tile_run <= range.length; tap += tile_run) {
        const Run<int, tile_run> four = AlignedRun<int>{own[tap / tile_run]};
        unrolled<N>([&](int y) {
          const auto pixels = run_of<tile_run>(image, min(top + y, bottom), range.first + tap);
          unrolled<tile_run>([&](int i) { sums[y].add(pixels[i], four[i]); });
        });
      }
    }
    ISOGRID_NO_UNROLL
    for (; tap < range.length; ++tap)
      unrolled<N>([&](int y) {
        sums[y].add(image.at(min(top + y, bottom), range.first + tap),
                    reinterpret_cast<const int*>(own)[tap]);
      });
    return make_run<N>([&](int y) { return sums[y].bytes(); });
  }

  /// A run from `left` on. Columns past `right` repeat that one.
  template <class Image>
  ISOGRID_HD ISOGRID_INLINE auto down(int place, const Image& image, int left, int right) const {
    const TapRange range = ranges[place];
    Run<PillowSum<typename Image::Value>, tile_run> sums;
    const auto add = [&](int tap, const auto& pixels) {
      const int weight = reinterpret_cast<const int*>(weights + place * runs)[tap];
      unrolled<tile_run>([&](int i) { sums[i].add(pixels[i], weight); });
    };
    if (left + tile_run - 1 <= right &&
        has_runs(image, {range.first, left, range.first + range.length - 1, left + tile_run - 1})) {
      ISOGRID_UNROLL_BY(2)
      for (int tap = 0; tap < range.length; ++tap) add(tap, run_of<tile_run>(image, range.first + tap, left));
    } else {
      ISOGRID_NO_UNROLL
      for (int tap = 0; tap < range.length; ++tap)
        add(tap,
            make_run<tile_run>([&](int i) { return image.at(range.first + tap, min(left + i, right)); }));
    }
    return make_run<tile_run>([&](int i) { return sums[i].bytes(); });
  }
};

/// The results of the first pass, whose first lies at `top` and `left`.
template <class T>
struct PillowMiddle {
  using Value = T;
  static constexpr Offers offers = Offers::single_values;

  T* values;
  int pitch, top, left;

  ISOGRID_HD ISOGRID_INLINE T& at(Index row, Index col) const {
    return values[(static_cast<int>(row) - top) * pitch + (static_cast<int>(col) - left)];
  }
};

/// The first warp takes the rows of a part, and the last ones its columns.
template <class Image>
ISOGRID_HD ISOGRID_INLINE void set_pillow_windows(const Image& image, const PillowWindows& across,
                                                  const PillowWindows& down, int top, int left,
                                                  PatchSize size, int thread) {
  ISOGRID_NO_UNROLL
  for (int i = thread; i < warp_size + size.width; i += tile_threads) {
    const bool is_row = i < warp_size;
    const int place = is_row ? i : i - warp_size;
    if (place < (is_row ? size.height : size.width))
      select(is_row, down, across)
          .set<typename Image::Window>(place, is_row ? image.down() : image.across(),
                                       (is_row ? top : left) + place);
  }
}

template <class Image, class Output>
ISOGRID_HD ISOGRID_INLINE void put_pillow_part(const Image& image, const Output& output,
                                               const PillowRoom& room, PatchSize part, int top, int left,
                                               Thread& t) {
  using Value = typename Image::Value;
  const int thread = t.thread_idx().x, rows = min(part.height, image.height - top),
            cols = min(part.width, image.width - left);
  auto* const weights = t.dynamic_shared<AlignedRun<int>>();
  const PatchSize runs{room.longest.width / tile_run, room.longest.height / tile_run};
  auto* const ranges =
      reinterpret_cast<TapRange*>(weights + part.width * runs.width + part.height * runs.height);
  const PillowWindows across{weights, ranges, runs.width},
      down{weights + part.width * runs.width, ranges + part.width, runs.height};
  set_pillow_windows(image, across, down, top, left, {cols, rows}, thread);
  t.block().sync();

  PillowMiddle<Value> middle{reinterpret_cast<Value*>(ranges + part.width + part.height),
                             room.middle(part).width, 0, 0};
  const int shift = lowest_bit(part.width), input_cols = static_cast<int>(image.input.cols());
  if (room.starts_down) {
    const TapRange covered = across.cover(cols);
    middle.left = covered.first & -tile_run;
    const int runs_in_row = divide_up(covered.first + covered.length - middle.left, tile_run);
    ISOGRID_NO_UNROLL
    for (int i = thread; i < rows * runs_in_row; i += tile_threads) {
      const int y = i / runs_in_row, col = middle.left + (i - y * runs_in_row) * tile_run;
      const auto pixels = down.down(y, image.input, col, input_cols - 1);
      unrolled<tile_run>([&](int k) { middle.at(y, col + k) = pixels[k]; });
    }
  } else {
    constexpr int together = decltype(image.input)::lineage.converts ? 1 : 4;
    const TapRange covered = down.cover(rows);
    middle.top = covered.first;
    const int x = thread & (part.width - 1), end = covered.first + covered.length;
    ISOGRID_NO_UNROLL
    for (int row = middle.top + (thread >> shift) * together; row < end && x < cols;
         row += (tile_threads >> shift) * together) {
      const auto pixels = across.across<together>(x, image.input, row, min(row + together, end) - 1);
      unrolled<together>([&](int y) {
        if (row + y < end) middle.at(row + y, x) = pixels[y];
      });
    }
  }
  t.block().sync();

  ISOGRID_NO_UNROLL
  for (int i = thread * tile_run; i < rows << shift; i += tile_threads * tile_run) {
    const int y = i >> shift, x = i & (part.width - 1);
    if (x >= cols) continue;
    const auto pixels = room.starts_down ? make_run<tile_run>([&](int k) {
      return across.across<1>(min(x + k, cols - 1), middle, y, y)[0];
    })
                                         : down.down(y, middle, x, cols - 1);
    put_run_up_to(image.cols(), output, top + y, left + x, pixels);
  }
}

/// The sides of the tile are powers of two: up to `tile_threads` across, and up to a warp down.
template <class Input, int Radius, bool MayStartDown, class Output>
ISOGRID_HD ISOGRID_INLINE void put_resampled(const PillowResized<Input, Radius, MayStartDown>& image,
                                             const Output& output, int top, int left, PatchSize tile,
                                             Thread& t) {
  const int rows = min(tile.height, image.height - top), cols = min(tile.width, image.width - left);
  const PillowRoom room = PillowRoom::of(image, Radius);
  const PatchSize part = room.part_of(tile);
  if (!room.holds(part))
    return put_one_by_one(image, output, {top, left, top + rows - 1, left + cols - 1}, t);
  ISOGRID_NO_UNROLL
  for (int y = 0; y < rows; y += part.height) {
    ISOGRID_NO_UNROLL
    for (int x = 0; x < cols; x += part.width) {
      if (x + y > 0) t.block().sync();
      put_pillow_part(image, output, room, part, top + y, left + x, t);
    }
  }
}

}  // namespace isogrid::detail
