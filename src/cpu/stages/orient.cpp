// Flips and quarter turns.
#include "isogrid/steps/geometry/orient.hpp"

#include "cpu/stages/shuffle.hpp"
#include "cpu/stages/stage.hpp"

namespace isogrid::detail {

namespace {

void copy_strided(const std::byte* from, Index stride, Index bytes, int count, std::byte* to) {
  with_size(bytes, [=](auto size) {
#pragma GCC unroll 4
    for (Index i = 0; i < count; ++i) std::memcpy(to + i * size, from + i * stride, size);
  });
}

/// The columns that a turn copies together, so that it fetches each cache line of its input less often.
constexpr Index columns_in_block = transposed_side;

/// Copies `width` columns of `count` values each into rows, which have room for two values more.
void transpose(InstructionSet set, MemoryRows from, Index bytes, int count, Index width, MemoryRows to) {
  const auto by_vectors = layout_routines(set).transpose;
  if (width < columns_in_block) {
    for (Index k = 0; k < width; ++k)
      copy_strided(from.first + k * bytes, from.pitch, bytes, count, to.first + k * to.pitch);
  } else if (by_vectors != nullptr && bytes <= 4 && count >= transposed_side) {
    by_vectors(static_cast<int>(bytes), from, count, to);
  } else {
    with_size(bytes, [=](auto size) {
      for (Index i = 0; i < count; ++i)
        unrolled<columns_in_block>([&](int k) {
          // A power of two is one move. The next value overwrites the bytes too many.
          const Index moved =
              (size == 6 || size == 12) && k + 1 < columns_in_block ? size / 3 * 4 : Index{size};
          std::memcpy(to.first + k * to.pitch + i * size, from.first + i * from.pitch + k * size, moved);
        });
    });
  }
}

class FlipStage : public Stage {
 public:
  FlipStage(const StageSite& site, Flipping flip)
      : Stage{site.format()},
        flip_{flip},
        input_{site.input_to_move(site.either())},
        reversal_{site.set, -input_->format.step(), input_->format.step()} {
    format = input_->format;
    overruns = !flip.left_right && input_->overruns;
  }

  void read(Index row, Index col, int count, Room room) override {
    if (flip_.up_down) row = rows - 1 - row;
    if (!flip_.left_right) {
      input_->read(row, col, count, room);
      return;
    }
    const Planes forwards = strip_.read(*input_, row, cols - col - count, count);
    for (int plane = 0; plane < format.planes(); ++plane) reverse(forwards[plane], count, room[plane]);
  }

 private:
  void start(Index item) override { follow(*input_, item); }

  void reverse(const std::byte* from, int count, std::byte* to) const {
    const Index step = format.step();
    const std::byte* const last = from + (count - 1) * step;
    if (reversal_.units_at_once() > 1)
      reversal_.copy(last, count, to);
    else
      copy_strided(last, -step, step, count, to);
  }

  Flipping flip_;
  StagePtr input_;
  Shuffler reversal_;
  Strip strip_{input_->format};
};

/// Each row is a column of the input. Unless that lies in memory, a band of its columns is computed into a
/// tile.
class TurnStage : public Stage {
 public:
  TurnStage(const StageSite& site, Flipping flip)
      : Stage{site.format()}, flip_{flip}, set_{site.set}, input_{site.input_to_move(Layout::packed)} {
    format = input_->format;
  }

  void read(Index row, Index col, int count, Room room) override {
    const Index column = flip_.left_right ? rows - 1 - row : row,
                top = flip_.up_down ? cols - col - count : col;
    const bool moves = top != top_ || count != height_;
    top_ = top;
    height_ = count;
    const Index first = column / columns_in_block * columns_in_block;
    if (!memory_ && (moves || column / band != first_ / band)) fill_tile(column / band * band);
    if (std::exchange(first_, first) != first || moves) fill_block();
    for (int plane = 0; plane < format.planes(); ++plane)
      std::memcpy(room[plane], block_.planes()[plane] + (column - first) * block_pitch() * format.step(),
                  count * format.step());
  }

 private:
  /// The pitch is no power of two, which would put a column on few sets of the cache.
  static constexpr Index band = 128, tile_pitch = band + 16;

  void start(Index item) override {
    follow(*input_, item);
    std::swap(rows, cols);
    memory_ = input_->in_memory();
    height_ = 0;
  }

  /// In values. It is odd, to spread the rows over the sets of the cache.
  Index block_pitch() const { return (height_ + 16) | 1; }

  void fill_block() {
    const Index step = format.step(), pitch = memory_ ? memory_->pitch : tile_pitch * step;
    const Planes block = block_.room(columns_in_block * block_pitch());
    for (int plane = 0; plane < format.planes(); ++plane) {
      std::byte* const corner = memory_ ? memory_->first + top_ * pitch + first_ * step
                                        : tile_.planes()[plane] + first_ % band * step;
      const MemoryRows from =
          flip_.up_down ? MemoryRows{corner + (height_ - 1) * pitch, -pitch} : MemoryRows{corner, pitch};
      transpose(set_, from, step, height_, min(columns_in_block, rows - first_),
                {block[plane], block_pitch() * step});
    }
  }

  void fill_tile(Index left) {
    const auto width = static_cast<int>(min(band, rows - left));
    const Planes tile = tile_.room(height_ * tile_pitch);
    for (Index row = 0; row < height_; ++row) {
      const Planes values = strip_.read(*input_, top_ + row, left, width);
      for (int plane = 0; plane < format.planes(); ++plane)
        std::memcpy(tile[plane] + row * tile_pitch * format.step(), values[plane], width * format.step());
    }
  }

  Flipping flip_;
  InstructionSet set_;
  StagePtr input_;
  std::optional<MemoryRows> memory_;
  Strip strip_{input_->format}, tile_{input_->format}, block_{input_->format};
  Index top_ = 0, first_ = 0;  ///< The input's row and column at which the block starts.
  int height_ = 0;
};

}  // namespace

Recipe orient_stage(const Turning& turn) {
  return turn.exchanged ? recipe_for<TurnStage>(turn.flip) : recipe_for<FlipStage>(turn.flip);
}

}  // namespace isogrid::detail
