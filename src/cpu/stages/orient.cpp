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
    const Index step = format.step();
    if (!memory_ && (top != top_ || count != height_ || column / band != band_))
      fill_tile(top, count, column / band);
    const Index pitch = memory_ ? memory_->pitch : tile_pitch * step;
    for (int plane = 0; plane < format.planes(); ++plane) {
      const std::byte* const first = memory_ ? memory_->first + top * pitch + column * step
                                             : tile_.planes()[plane] + column % band * step;
      copy_strided(flip_.up_down ? first + (count - 1) * pitch : first, flip_.up_down ? -pitch : pitch, step,
                   count, room[plane]);
    }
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

  void fill_tile(Index top, int height, Index number) {
    top_ = top;
    height_ = height;
    band_ = number;
    const auto width = static_cast<int>(min(band, rows - number * band));
    const Planes tile = tile_.room(height * tile_pitch);
    for (Index row = 0; row < height; ++row) {
      const Planes values = strip_.read(*input_, top + row, number * band, width);
      for (int plane = 0; plane < format.planes(); ++plane)
        std::memcpy(tile[plane] + row * tile_pitch * format.step(), values[plane], width * format.step());
    }
  }

  Flipping flip_;
  StagePtr input_;
  std::optional<MemoryRows> memory_;
  Strip strip_{input_->format}, tile_{input_->format};
  Index top_ = 0, band_ = 0;
  int height_ = 0;
};

}  // namespace

Recipe orient_stage(const Turning& turn) {
  return turn.exchanged ? recipe_for<TurnStage>(turn.flip) : recipe_for<FlipStage>(turn.flip);
}

}  // namespace isogrid::detail
