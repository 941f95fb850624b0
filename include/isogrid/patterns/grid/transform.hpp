#pragma once

#include "isogrid/chain/image.hpp"
#include "isogrid/core/standard.hpp"

#include "isogrid/patterns/grid/divisor.hpp"
#include "isogrid/patterns/grid/geometry.hpp"
#include "isogrid/patterns/grid/halving.hpp"
#include "isogrid/patterns/grid/pillow.hpp"
#include "isogrid/patterns/grid/stored.hpp"
#include "isogrid/steps/sinks/fork_definition.hpp"

namespace isogrid::detail {

class Shape;

/// Gives each thread a patch: the same run of adjacent values in a few rows. The patches of an image are
/// numbered in row-major order along x, so that no lanes idle at the end of a row; the items of a batch lie
/// along y and z.
struct PatchLayout {
  Items items;
  Bounds bounds;  ///< Of the largest image.
  PatchSize patch;
  std::uint32_t patches_per_image;
  Divisor patches_across;
  std::uint32_t threads_per_image;

  /// For a shape that is not empty. Throws ShapeError past 2^31 - 1 threads for an image, or 65535^2 items.
  PatchLayout(const Shape& shape, Items part, PatchSize of_patch, int threads_per_patch);

  Grid grid() const;

  /// Another order of the patches. Those on a border are slow, and a whole row of them should not come last.
  ISOGRID_HD std::uint32_t bottom_row_first(std::uint32_t turn) const {
    const std::uint32_t across = patches_across.value();
    return turn < across ? patches_per_image - across + turn : turn - across;
  }
};

/// A warp stores best if each of its rows is a single store, or else if it has only a few rows.
constexpr int stacked_lanes(Scheme scheme, int element_bytes) {
  if (scheme != Scheme::stacks && scheme != Scheme::turning && scheme != Scheme::sampling) return 1;
  return element_bytes == 4 ? 8 : 4;
}

constexpr bool has_blocks(Scheme scheme) { return scheme >= Scheme::tiles && scheme <= Scheme::halving; }

template <class Fusion>
using ImageOf = decltype(std::declval<const Fusion&>().image(0));

/// What comes before the point operations that end an image.
template <class Image>
struct Core : std::type_identity<Image> {};

template <class Input, class Op>
struct Core<Mapped<Input, Op>> : Core<Input> {};

template <class Fusion>
using CoreOf = typename Core<ImageOf<Fusion>>::type;

/// Calls `use(core, output)`, with an output that applies those operations.
template <class Image, class Output, class Use>
ISOGRID_HD ISOGRID_INLINE void with_core(const Image& image, const Output& output, const Use& use) {
  use(image, output);
}

template <class Input, class Op, class Output, class Use>
ISOGRID_HD ISOGRID_INLINE void with_core(const Mapped<Input, Op>& image, const Output& output,
                                         const Use& use) {
  with_core(image.input, MappedOutput<Op, Output>{image.op, output}, use);
}

/// `Rows` and `Cols` are those of a `Kernel`.
template <class Fusion, class Sink, int Rows, int Cols, Scheme How>
struct TransformBody {
  static constexpr bool starts_early = true;
  static constexpr std::uint32_t levels = stacked_lanes(How, sizeof(typename ImageOf<Sink>::Element));

  /// What its blocks use of their shared memory. The planner has to give them as much.
  static constexpr std::size_t shared_bytes() {
    if constexpr (How == Scheme::tiles) return Tiled<ImageOf<Fusion>, Rows, Cols>::shared_bytes;
    if constexpr (How == Scheme::halving) return Halving<CoreOf<Fusion>>::shared_bytes;
    return How == Scheme::resampling ? resampling_bytes : 0;
  }

  PatchLayout layout;
  Sink sink;
  Fusion fusion;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    constexpr std::uint32_t beside = warp_size / levels;
    const auto block = static_cast<std::uint32_t>(t.block_idx().x);
    const std::uint32_t thread = block * t.block_dim().x + t.thread_idx().x, level = thread / beside % levels;
    std::uint32_t index = thread;
    if constexpr (levels > 1) index = thread / warp_size * beside + thread % beside;
    if constexpr (has_blocks(How)) index = layout.bottom_row_first(block);
    const Index place = static_cast<std::uint32_t>(t.block_idx().z) * t.grid_dim().y + t.block_idx().y;
    if (index >= layout.patches_per_image || place >= layout.items.count) return;
    const Index item = layout.items.first + place;
    const std::uint32_t down = layout.patches_across.quotient(index),
                        across = index - down * layout.patches_across.value();
    const PatchSize patch =
        How >= Scheme::resampling ? layout.patch : PatchSize{.width = Cols, .height = Rows * levels};
    const Index top = Index{down} * patch.height + level * Rows,
                left = Index{across} * (has_blocks(How) ? patch.width : Cols);

    const auto image = fusion.image(item);
    const auto output = sink.image(item);
    Bounds bounds = layout.bounds;
    if constexpr (stores_ragged<Sink>) {
      bounds = {image.rows(), image.cols()};
      if (thread == 0) sink.images.note_size(item, bounds.rows, bounds.cols);
      if (top >= bounds.rows || left >= bounds.cols) return;
    }
    if constexpr (How == Scheme::tiles)
      put_tile<Rows, Cols>(image, output, bounds, top, left, t);
    else if constexpr (How < Scheme::tiles)
      put_patch<Rows, Cols>(image, output, bounds, top, left);
    else
      with_core(image, output,
                [&](const auto& core, const auto& rest) { put_core(core, rest, top, left, t); });
  }

  template <class Image, class Output>
  ISOGRID_HD ISOGRID_INLINE void put_core(const Image& image, const Output& output, Index top, Index left,
                                          [[maybe_unused]] Thread& t) const {
    if constexpr (How == Scheme::resampling) {
      put_resampled(image, output, static_cast<int>(top), static_cast<int>(left), layout.patch, t);
    } else if constexpr (How == Scheme::halving) {
      Halving<Image>::put(image, output, top, left, t);
    } else if constexpr (How == Scheme::cubic) {
      put_cubic(image, output, top, left, layout.patch.height);
    } else if constexpr (How == Scheme::turning) {
      put_turned<Rows>(image, output, top, left);
    } else {
      const auto end = static_cast<unsigned>(min(top + layout.patch.height, image.rows()));
      ISOGRID_NO_UNROLL
      for (auto row = static_cast<unsigned>(top); row < end; row += levels)
        put_sampled(image, output, row, left);
    }
  }
};

}  // namespace isogrid::detail
