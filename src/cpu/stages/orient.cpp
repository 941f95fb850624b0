// Flips and quarter turns.
#include "isogrid/steps/geometry/orient.hpp"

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
constexpr Index columns_in_block = 8;

/// Copies `width` columns of `count` values each into rows, which have room for a value more.
void transpose(const std::byte* from, Index stride, Index bytes, int count, Index width, std::byte* to,
               Index pitch) {
  if (width < columns_in_block) {
    for (Index k = 0; k < width; ++k) copy_strided(from + k * bytes, stride, bytes, count, to + k * pitch);
    return;
  }
  with_size(bytes, [=](auto size) {
    for (Index i = 0; i < count; ++i)
      unrolled<columns_in_block>([&](int k) {
        // Four bytes are one move, and three are two. The next value overwrites the byte too many.
        const Index moved = size == 3 && k + 1 < columns_in_block ? 4 : Index{size};
        std::memcpy(to + k * pitch + i * size, from + i * stride + k * size, moved);
      });
  });
}

class FlipStage : public Stage {
 public:
  FlipStage(const Site& site, Flipping flip)
      : Stage{site.format()},
        flip_{flip},
        set_{site.set},
        input_{site.before().stage(flip.left_right ? Layout::planar : site.either())} {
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
    if (step > 4 || step == 3) {
      copy_strided(from + (count - 1) * step, -step, step, count, to);
      return;
    }
    with_channel(format.type, [&]<class T>(T) {
      compute_plane(set_, to, count, [=](int i) { return value_at<T>(from, count - 1 - i); });
    });
  }

  Flipping flip_;
  InstructionSet set_;
  StagePtr input_;
  Strip strip_{input_->format};
};

/// Each row is a column of the input. Unless that lies in memory, a band of its columns is computed into a
/// tile.
class TurnStage : public Stage {
 public:
  TurnStage(const Site& site, Flipping flip)
      : Stage{site.format()}, flip_{flip}, input_{site.before().stage(Layout::packed)} {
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
      const std::byte* const corner = memory_ ? memory_->first + top_ * pitch + first_ * step
                                              : tile_.planes()[plane] + first_ % band * step;
      transpose(flip_.up_down ? corner + (height_ - 1) * pitch : corner, flip_.up_down ? -pitch : pitch, step,
                height_, min(columns_in_block, rows - first_), block[plane], block_pitch() * step);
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
