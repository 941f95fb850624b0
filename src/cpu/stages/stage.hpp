#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "cpu/simd/simd.hpp"
#include "isogrid/chain/cpu_stage.hpp"
#include "isogrid/chain/cpu_strip.hpp"
#include "isogrid/patterns/cpu/scratch.hpp"
#include "isogrid/steps/sources/yuv.hpp"

namespace isogrid::detail {

/// How the values of a strip lie in memory.
struct Format {
  PixelType type;
  bool packed = false;  ///< All channels share one plane. A single channel counts as either layout.
  std::optional<FixedPoint> fixed_point{};

  int channel_bytes() const { return fixed_point ? 2 : type.channel_bytes; }
  int channels_in_plane() const { return packed ? type.channels : 1; }
  int planes() const { return (packed ? 1 : type.channels) + (type.masked ? 1 : 0); }

  PixelFormat pixel() const { return {type.channels, channel_bytes()}; }

  /// From one value to the next in that plane.
  Index step(int plane = 0) const {
    return type.masked && plane == planes() - 1 ? 1 : channels_in_plane() * channel_bytes();
  }
};

/// The same pixels with the tuned channels of that size.
Format with_channel_bytes(Format format, int bytes);

inline Format of_floats(const Format& format) { return with_channel_bytes(format, sizeof(float)); }

/// The starts of some planes. A stage writes its values there, or else points them to where the values lie.
using Room = std::byte**;

/// The two rows that a bilinear resize would blend.
struct RowPair {
  Planes upper, lower;
  float weight;
};

/// A part of a YUV frame, from a row and a column on.
struct YuvWindow {
  YuvPlanes frame;
  Index top = 0, left = 0;
};

/// Computes the images of one step, a strip of a row at a time, on one thread.
class Stage {
 public:
  explicit Stage(const Format& of_strips) : format{of_strips} {}
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  /// Turns to an item, and sets `rows` and `cols`.
  void open(Index item) {
    if (broadcasts) item = 0;
    if (std::exchange(item_, item) != item) start(item);
  }

  /// For `count` values inside the image. Planes that it points elsewhere stay valid until it is asked for
  /// another item or a longer strip.
  virtual void read(Index row, Index col, int count, Room room) = 0;

  /// Writes the values past the caches, or returns false.
  virtual bool stream(Index /*row*/, Index /*col*/, int /*count*/, Planes /*to*/) { return false; }

  /// The open item, if all of it lies in memory as packed pixels.
  virtual std::optional<MemoryRows> in_memory() const { return std::nullopt; }
  virtual std::optional<YuvWindow> in_yuv() const { return std::nullopt; }

  Format format;
  Index rows = 0, cols = 0;
  bool broadcasts = false;  ///< Its one image stands for every item.
  bool overruns = false;    ///< It may write up to `strip_slack` values past the end of its room.

 protected:
  /// For a stage whose images have the size of another's.
  void follow(Stage& input, Index item) {
    input.open(item);
    rows = input.rows;
    cols = input.cols;
  }

 private:
  virtual void start(Index item) = 0;

  Index item_ = -1;
};

using StagePtr = std::unique_ptr<Stage>;

/// A bilinear resize, whose last blend the loop after it may take over.
class BlendingStage : public Stage {
 public:
  using Stage::Stage;
  virtual RowPair rows_to_blend(Index row, Index col, int count) = 0;
};

/// Room for the planes of a strip of any length, with slack after each.
class Strip {
 public:
  explicit Strip(const Format& format) : format_{format}, starts_(format.planes()), given_(format.planes()) {}

  Room room(Index count) {
    if (count > capacity_) grow(count);
    given_[0] = starts_[0];
    for (std::size_t plane = 1; plane < starts_.size(); ++plane) given_[plane] = starts_[plane];
    return given_.data();
  }

  /// Those of the last `read` or `fill`.
  Planes planes() const { return given_.data(); }

  Planes read(Stage& stage, Index row, Index col, int count) {
    stage.read(row, col, count, room(count));
    return planes();
  }

  /// The same, but the values always end up in this strip.
  Planes fill(Stage& stage, Index row, Index col, int count);

 private:
  void grow(Index count);

  Format format_;
  Index capacity_ = 0;
  std::unique_ptr<ScratchBlock> memory_;
  std::vector<std::byte*> starts_, given_;
};

/// Does nothing for planes that are the same.
inline void copy_planes(const Format& format, Planes from, Planes to, int count) {
  for (int plane = 0, planes = format.planes(); plane < planes; ++plane)
    if (from[plane] != to[plane]) std::memcpy(to[plane], from[plane], count * format.step(plane));
}

enum class Layout { any, planar, packed };

/// What a stage may give in place of its step's values, because the stage after it takes that too.
struct Leeway {
  bool fixed_point = false;
  /// Floats may be rounded and saturated to unsigned integers of this size.
  int channel_bytes = sizeof(float);
  /// The loop after it needs a BlendingStage.
  bool blends = false;
};

/// A step of a planned chain, from which to make stages.
struct StageSite {
  const Nodes* chain;
  std::size_t step;
  InstructionSet set;
  const Strip* fork = nullptr;  ///< What a branch of a fork starts from.
  Layout wanted = Layout::any;
  Leeway leeway{};
  /// Of a window that is narrower than its step declares.
  int longest_side = std::numeric_limits<int>::max();

  const Node& node() const { return (*chain)[step]; }
  Format format(bool packed = false) const { return {node().declared.gives, packed}; }
  int window_rows() const { return min(node().traits().rows, longest_side); }
  int window_cols() const { return min(node().traits().cols, longest_side); }
  StageSite before() const { return {chain, step - 1, set, fork}; }

  /// For a stage that works in floats, and can round them as it stores them.
  Format rounded_format(bool packed) const {
    return with_channel_bytes(format(packed), leeway.channel_bytes);
  }

  /// The step's values.
  StagePtr stage(Layout layout, Leeway allowed = {}) const;

  /// The same, in another layout if that suits the stage better.
  StagePtr stage_preferring(Layout layout, Leeway allowed) const;

  /// The same again, for the pass that stores them.
  StagePtr computed(Layout layout, Leeway allowed = {}) const;

  /// The input of a step that only moves values, and so may as well have them rounded first.
  StagePtr input_to_move(Layout layout) const {
    return before().stage(layout, {.channel_bytes = leeway.channel_bytes});
  }

  /// For the routines that take packed pixels of up to four channels.
  Layout packed_if_few() const {
    return node().declared.gives.channels <= 4 ? Layout::packed : Layout::planar;
  }

  /// What a stage that can work in either layout asks of its input. Pixels are cheapest to take apart and to
  /// put together where they are narrowest.
  Layout either() const { return wanted == Layout::planar ? wanted : own_choice(); }

  /// The same whatever is wanted, for a stage whose pixels may as well be taken apart after it.
  Layout own_choice() const {
    const PixelType& input = before().node().declared.gives;
    return input.channel_bytes == 1 && input.channels <= 4 ? Layout::packed : Layout::any;
  }
};

class StageRecipe {
 public:
  std::function<StagePtr(const StageSite&)> make;
};

/// `make(site)` gives the stage.
template <class Make>
Recipe recipe_from(Make make) {
  return std::make_shared<StageRecipe>(StageRecipe{std::move(make)});
}

/// For a stage that is made from its site and copies of these.
template <class Made, class... Parameters>
Recipe recipe_for(Parameters... parameters) {
  return recipe_from([... kept = std::move(parameters)](const StageSite& site) {
    return std::make_unique<Made>(site, kept...);
  });
}

StagePtr in_layout(StagePtr input, Layout layout, InstructionSet set);

/// From tuned channels, or values in fixed point, to the tuned channels of that size.
StagePtr converted(StagePtr input, int channel_bytes, InstructionSet set);

inline StagePtr as_floats(StagePtr input, InstructionSet set) {
  return converted(std::move(input), sizeof(float), set);
}

/// For planes that are read in another order than that of the tiles. See `CpuValues::band`.
StagePtr in_bands(StagePtr input, const CpuTiles& tiles);

/// Reads what a pass has stored of the site's step.
StagePtr stored_stage(const StageSite& site);

/// Calls `use(T{})` with the type of tuned channels.
template <class Use>
auto with_channel(const PixelType& type, const Use& use) {
  if (type.channel_bytes == 1) return use(std::uint8_t{});
  return type.channel_bytes == 2 ? use(std::uint16_t{}) : use(float{});
}

/// Calls `use(bytes)`, with a constant for the usual sizes of pixels, so that a memcpy of them is a move or
/// two.
template <class Use>
void with_size(Index bytes, const Use& use) {
  const auto is_one_of = [&]<int... Size>(std::integer_sequence<int, Size...>) {
    return ((bytes == Size && (use(std::integral_constant<Index, Size>{}), true)) || ...);
  };
  if (!is_one_of(std::integer_sequence<int, 1, 2, 3, 4, 6, 8, 12, 16>{})) use(bytes);
}

/// Copies the values of `bytes` each at `places[0]`, `places[1]` and so on.
template <class Place>
void pick_values(const std::byte* from, const Place* places, int count, Index bytes, std::byte* to) {
  with_size(bytes, [=](auto size) {
#pragma GCC unroll 4
    for (Index i = 0; i < count; ++i) std::memcpy(to + i * size, from + places[i] * size, size);
  });
}

/// Value `i` of a plane, which need not be aligned.
template <class T>
ISOGRID_INLINE T value_at(const std::byte* plane, Index i) {
  return load<T>(plane + i * Index{sizeof(T)});
}

/// Stores `value(i)` for each i below `count`, in a vectorized loop. The function holds what it reads by
/// value.
template <class Value>
void compute_plane(InstructionSet set, std::byte* plane, int count, const Value& value) {
  vectorized(set, [=] {
    ISOGRID_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count; ++i) store(plane + i * Index{sizeof value(i)}, value(i));
  });
}

}  // namespace isogrid::detail
