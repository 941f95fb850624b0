#pragma once

#include "cpu/stages/stage.hpp"
#include "isogrid/chain/border.hpp"

namespace isogrid::detail {

/// An image with its border around it, so that it can be read anywhere.
class Bordered : public Stage {
 public:
  /// Makes a stage of the image. Parts of the border that mirror pixels far from the strip get one of their
  /// own, which leaves the first with the rows that it keeps.
  using Maker = std::function<StagePtr()>;

  Bordered(const Maker& make, const CpuBorder& border) : Bordered{make(), make, border} {}

  /// Around the values of that step.
  Bordered(const StageSite& input, Layout layout, const CpuBorder& border, Leeway allowed = {})
      : Bordered{[=] { return input.stage(layout, allowed); }, border} {}

  void read(Index row, Index col, int count, Room room) override;

  /// As for a row of an image that is not there.
  void read_blank(int count, Room room);

  std::optional<MemoryRows> in_memory() const override { return image_->in_memory(); }
  std::optional<YuvWindow> in_yuv() const override { return image_->in_yuv(); }

 private:
  /// Values `begin` to `end - 1` of a strip that starts at column `col`.
  struct Part {
    Index col;
    int begin, end;
  };

  Bordered(StagePtr image, Maker make, const CpuBorder& border);

  void start(Index item) override;
  void fill_constant(Planes planes, int from, int to) const;
  bool find_twins(const Part& inside, int count);
  void fill_mirrored(Index row, const Part& outside, const Part& inside, Planes planes, StagePtr& spare);

  StagePtr image_, spares_[2];
  Maker make_;
  std::optional<Border> mode_;
  std::vector<std::byte> constant_;
  Index item_ = 0;
  std::vector<std::byte*> inside_, given_;
  Strip mirrored_{format}, blank_{format};
  int blank_count_ = 0;
  /// For the strip of `twins_count_` values at `twins_col_`: where in it each value outside the image
  /// repeats.
  std::vector<int> twins_;
  Index twins_col_ = 0;
  int twins_count_ = 0;
};

}  // namespace isogrid::detail
