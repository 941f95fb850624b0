#pragma once

#include "cpu/stages/bordered.hpp"
#include "cpu/stages/sampler.hpp"

namespace isogrid::detail {

/// Packed pixels, of which the first is at `top` and `left` of the image.
struct Pixels {
  MemoryRows memory;
  Index top, left, rows, cols;
};

/// What the stages of warps and remaps share. An input that is not in memory is computed a tile at a time:
/// the box under a block of outputs.
class GatherStage : public Stage {
 public:
  void read(Index row, Index col, int count, Room room) final;

 protected:
  /// A sample reads `margin` pixels beyond each side of its cell.
  GatherStage(const StageSite& site, std::unique_ptr<Sampler> positions, const CpuBorder& outside,
              int margin);

  /// Writes the values from `place` on.
  virtual void sample(const Pixels& pixels, Index row, Index col, int count, Planes to, Index place) = 0;

  /// The cells whose loads lie within the pixels.
  Reach reach_of(const Pixels& pixels) const;

  /// Where any pixel of the image or of its border lies. A tile holds the border too.
  const std::byte* pixel_at(const Pixels& pixels, Index row, Index col) const {
    const bool folds = memory_ && border.mode && pixels.rows > 0 && pixels.cols > 0;
    const auto place = [&](Index position, Index origin, Index length) {
      const Index inside =
          folds ? fold(position, length, border.mode.value_or(Border::replicate)) : position - origin;
      return inside < length ? inside : -1;
    };
    const Index y = place(row, pixels.top, pixels.rows), x = place(col, pixels.left, pixels.cols);
    return y < 0 || x < 0 ? border.constant.data()
                          : pixels.memory.first + y * pixels.memory.pitch + x * input.format.step();
  }

  InstructionSet set;
  const CpuBorder& border;
  std::unique_ptr<Sampler> sampler;
  Bordered input;
  Scratch<Cells> strip_cells;
  /// The columns that a sample's loads cover, from its cell's first on.
  Index loaded_cols = 2;

 private:
  static constexpr Index block_rows = 128, largest_tile = 1 << 18;

  Index block_pitch() const { return kept_.right + 1 - kept_.left + strip_slack; }

  void start(Index item) final;
  Area bounds(const Area& outputs);
  void fill_block(const Area& outputs);

  int margin_;
  std::optional<MemoryRows> memory_;
  Area kept_{};
  Strip tile_{input.format};
  std::optional<Strip> block_;
};

StagePtr bilinear_samples(const StageSite& site, std::unique_ptr<Sampler> positions, const CpuBorder& border);
StagePtr nearest_samples(const StageSite& site, std::unique_ptr<Sampler> positions, const CpuBorder& border);
StagePtr cubic_samples(const StageSite& site, std::unique_ptr<Sampler> positions, const CpuBorder& border);

}  // namespace isogrid::detail
