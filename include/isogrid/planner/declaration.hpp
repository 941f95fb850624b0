#pragma once

#include "isogrid/core/float16.hpp"
#include "isogrid/core/standard.hpp"

// What a step says of itself whatever its parameters are. The planner reads this and a Node, and nothing
// else.
namespace isogrid::detail {

/// Which input one value of a step depends on.
enum class Footprint {
  source,    ///< None: the step starts a chain.
  point,     ///< The value at the same position.
  join,      ///< That, and the values of other chains at the same position.
  address,   ///< One value elsewhere, as under a crop, a flip or a pad.
  window,    ///< The values around the same position.
  resample,  ///< Some rows and some columns, which move steadily with the position.
  gather,    ///< Values anywhere, as under a warp.
};

/// From the most regular to the least.
enum class ChannelUse {
  alike,     ///< The same function on each channel.
  apart,     ///< A function of its own on each channel.
  permuted,  ///< The same channels in another order.
  mixed,
};

/// What the images of a batch measure after a step.
enum class Sizing { as_before, uniform, ragged };

/// What a rewrite or a back end may make of a step.
enum class Role {
  none,
  tap,           ///< Changes no value.
  flip,          ///< Moves values, and keeps the size of their image.
  cast,          ///< Is `saturate_cast` and no more.
  gray,          ///< Is `gray`, for which the CPU has a stage.
  tabulated,     ///< May be called for bytes that never occur.
  per_item,      ///< Has other parameters for each item.
  square_root,   ///< Ends in a root, which `on_square()` leaves out.
  threshold,     ///< Asks whether a number is over a limit; `on_square()` asks that of its square.
  weighted_sum,  ///< Is a window with `weights`, row by row.
  sliding,       ///< Is an exact sum over a window, which `finish` turns into its value.
  rank,          ///< Picks one of a window's values, channel by channel.
  nearest,       ///< Picks one value for each of its own.
  area,          ///< Is the mean of what each of its values covers.
  pillow,        ///< Resamples bytes to bytes, and takes nothing else.
  bilinear,      ///< Ends in a blend of two rows, which the CPU leaves to the next loop.
};

/// How the threads of a kernel share out an image.
enum class Scheme {
  patches,  ///< Each thread has a few runs of adjacent values.
  /// The same, with several lanes of a warp each below the last. The warp then covers a squarish area, which
  /// lies on few cache lines at any angle.
  stacks,
  tiles,  ///< Each block has a tile, and the inputs of its windows in shared memory.

  // These are for a kernel with only point operations after some step.
  resampling,  ///< Each block has a tile, and the results of the pass down its columns in shared memory.
  halving,     ///< The same at a ratio of exactly 2, which a launch may find.
  cubic,       ///< Each thread goes down a run, and keeps the last four rows that it has resampled.
  turning,     ///< In stacks; each thread transposes a square in its registers.
  sampling,    ///< In stacks; each thread finds the positions of a run once.
};

struct StepTraits {
  const char* name;
  Footprint footprint = Footprint::point;
  /// Roughly the instructions for one channel of one value; under `Footprint::resample` with no `taps`, for
  /// each value that it reads.
  int cost = 1;
  ChannelUse channels = ChannelUse::alike;
  Role role = Role::none;
  Sizing sizing = Sizing::as_before;
  int rows = 1, cols = 1;  ///< Of a window.
  /// The input values that one value reads, apart from a window's. 0 if that depends on the sizes.
  int taps = 1;
  Scheme scheme = Scheme::patches;  ///< Its own, if it has one.
  bool in_memory = false;           ///< A source whose pixels lie packed in memory.
  bool decodes_yuv = false;
  bool transposes = false;       ///< Reads columns to make rows.
  bool mirrors = false;          ///< Fills margins with values of its input, which it asks for one at a time.
  bool broadcasts = false;       ///< A single image may serve all of its items.
  bool picks_items = false;      ///< An item may come from any image of the batch.
  bool works_in_floats = false;  ///< Starts by converting all that it reads to floats.
  bool uses_position = false;    ///< Its function takes a Position after the value or the window.
  bool needs_statistics = false;  ///< Of each whole image of its input: see planner/statistics.hpp.
  bool has_list = false;          ///< Among its parameters, as every step has that broadcasts.
  bool built_in = true;

  constexpr bool keeps_size() const {
    return footprint == Footprint::point || footprint == Footprint::window || role == Role::flip ||
           needs_statistics;
  }
};

/// The channels that every stage of the CPU takes as they are. A step that works in floats gets any others
/// converted first.
template <class T>
concept TunedChannel =
    std::same_as<T, std::uint8_t> || std::same_as<T, std::uint16_t> || std::same_as<T, float>;

enum class ChannelType { boolean, signed_integer, unsigned_integer, floating, bfloat, opaque };

/// The type of a chain's values. One that is no pixel counts as a single opaque channel.
struct PixelType {
  ChannelType kind = ChannelType::opaque;
  int channel_bytes = 0, channels = 1;
  bool masked = false;  ///< Has a flag beside it, after `where`.
  int bytes = 0;        ///< With that flag, and any padding.

  template <class T>
  constexpr bool has_channels_of() const;

  constexpr bool operator==(const PixelType&) const = default;
};

template <class T>
inline constexpr PixelType pixel_type_of = [] {
  using Channel = ChannelOf<T>;
  constexpr int bytes = sizeof(T);
  ChannelType kind = ChannelType::opaque;
  if (std::is_arithmetic_v<Channel>)
    kind = std::is_signed_v<Channel> ? ChannelType::signed_integer : ChannelType::unsigned_integer;
  if (std::floating_point<Channel> || std::same_as<Channel, Half>) kind = ChannelType::floating;
  if (std::same_as<Channel, BFloat16>) kind = ChannelType::bfloat;
  if (std::same_as<Channel, bool>) kind = ChannelType::boolean;
  return PixelType{kind, sizeof(Channel), channels_of<T>, false, bytes};
}();

template <class T>
constexpr bool PixelType::has_channels_of() const {
  return kind == pixel_type_of<T>.kind && channel_bytes == sizeof(T) && !masked;
}

struct Declaration {
  StepTraits traits{};
  PixelType gives;
};

/// What matters to a kernel of all the steps up to some point.
struct Lineage {
  bool in_memory = false;  ///< There are no steps yet, and the pixels lie packed.
  bool converts = true;    ///< The source works its pixels out, as YUV does, and does not just load them.
  bool resamples = false, gathers = false;
  /// The values that one value reads through all the windows so far.
  int window_area = 1;
  /// The rows that a thread computes at once in a tile. Their windows share loads and partial sums, but are
  /// unrolled, which large ones cannot afford.
  int patch_rows = 4;

  static constexpr Lineage of_memory() { return {.in_memory = true, .converts = false}; }

  constexpr Lineage after(Footprint footprint) const {
    Lineage next = *this;
    next.in_memory = false;
    if (footprint == Footprint::gather) next.gathers = true;
    if (footprint == Footprint::gather || footprint == Footprint::resample) {
      next.resamples = true;
      next.patch_rows = 1;
    }
    return next;
  }

  constexpr Lineage after_window(int rows, int cols, int input_bytes, bool built_in) const {
    Lineage next = after(Footprint::window);
    next.window_area = min(window_area * rows * cols, 1 << 16);
    next.patch_rows = rows * cols * input_bytes <= (built_in ? 72 : 64) ? 4 : 1;
    // A built-in window down a column takes its rows one by one. Along a row, only small pixels gain from
    // being paired with those of another.
    if (built_in && cols == 1) next.patch_rows = in_memory && input_bytes <= 2 ? 8 : 4;
    if (built_in && rows == 1) next.patch_rows = input_bytes <= 4 ? max(next.patch_rows, 2) : 1;
    return next;
  }

  /// Whether its windows can be unrolled for several adjacent values without much code.
  constexpr bool windows_are_small() const { return !resamples && window_area <= 31; }

  /// A window along a row or a column of memory loads what a tile would only copy.
  constexpr bool window_needs_tile(int rows, int cols, bool built_in) const {
    return !in_memory || (rows > 1 && (cols > 1 || !built_in)) || cols > 25;
  }
};

/// Of what one thread or one block computes.
struct PatchSize {
  int width, height;
};

/// A tile in shared memory is filled and read in runs of this many values.
inline constexpr int tile_run = 4;

/// What a run takes there. Those of a multiple of 32 bytes are padded, or lanes would meet on the same banks.
constexpr int tile_run_bytes(int value_bytes) {
  return tile_run * value_bytes + (value_bytes % 8 == 0 ? 16 : 0);
}

}  // namespace isogrid::detail
