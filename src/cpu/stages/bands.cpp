// Lets a pattern read along rows from stages that are quick only down a column of strips.
#include "cpu/stages/stage.hpp"

namespace isogrid::detail {

namespace {

class BandStage : public Stage {
 public:
  BandStage(StagePtr input, const CpuTiles& tiles)
      : Stage{input->format}, input_{std::move(input)}, tiles_{tiles} {}

  void read(Index row, Index col, int count, Room room) override {
    // There is a single row, or no room for two.
    if (height_ < 2) {
      input_->read(row, col, count, room);
      return;
    }
    if (row / height_ * height_ != top_) fill(row / height_ * height_);
    for (int plane = 0; plane < format.planes(); ++plane) room[plane] = address(plane, row, col);
  }

 private:
  static constexpr Index most_bytes = Index{16} << 20;

  void start(Index item) override {
    follow(*input_, item);
    const Index row_bytes = max(cols, Index{1}) * format.type.bytes;
    height_ = min(min(tiles_.by_tiles ? tiles_.rows : 32, rows), most_bytes / row_bytes);
    top_ = -1;
  }

  std::byte* address(int plane, Index row, Index col) const {
    return band_.planes()[plane] + ((row - top_) * cols + col) * format.step(plane);
  }

  void fill(Index top) {
    top_ = top;
    band_.room(height_ * cols);
    for (Index col = 0; col < cols; col += tiles_.cols) {
      const auto count = static_cast<int>(min(tiles_.cols, cols - col));
      for (Index row = top; row < min(top + height_, rows); ++row) {
        const Planes values = strip_.read(*input_, row, col, count);
        for (int plane = 0; plane < format.planes(); ++plane)
          std::memcpy(address(plane, row, col), values[plane], count * format.step(plane));
      }
    }
  }

  StagePtr input_;
  CpuTiles tiles_;
  Strip strip_{format}, band_{format};
  Index top_ = -1, height_ = 0;
};

}  // namespace

StagePtr in_bands(StagePtr input, const CpuTiles& tiles) {
  return std::make_unique<BandStage>(std::move(input), tiles);
}

}  // namespace isogrid::detail
