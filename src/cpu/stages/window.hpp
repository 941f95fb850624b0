#pragma once

#include <vector>

#include "cpu/stages/bordered.hpp"
#include "cpu/stages/line_buffer.hpp"

namespace isogrid::detail {

/// Some places of a window, counted from the pixel that it gives.
struct TapLayout {
  std::vector<int> rows{0}, cols{0};  ///< Each in rising order.

  /// All of the window of that site's step.
  static TapLayout of(const Site& site);
};

/// Keeps the rows that its windows cover. It can be read wherever its input can.
class WindowStage : public Stage {
 protected:
  /// Under a `mode`, it is read only inside the image, and its windows are symmetric.
  WindowStage(const Format& of_strips, StagePtr bordered, TapLayout layout, std::optional<Border> mode);

  /// Makes the taps of a strip ready. Returns whether it lies just under the last one.
  bool cover(Index row, Index col, int count);

  /// Those of the strip's first value, row by row.
  Taps taps(int plane);

  StagePtr input;

 private:
  void start(Index item) override;

  TapLayout layout_;
  std::optional<Border> mode_;
  LineBuffer lines_{*input};
  Index step_ = input->format.step();
  Index row_ = 0, col_ = 0, first_ = 0;
  int count_ = 0;
  /// Whether the rows of the line buffer are the taps, or else whether some lie outside the image.
  bool is_column_, folds_ = false;
  std::vector<std::byte*> taps_;
};

/// A built-in window treats all channels alike, so it takes packed pixels as one long plane.
class TapStage : public WindowStage {
 public:
  using Filter = std::function<void(const Taps& taps, int count, std::byte* to)>;

  TapStage(Format of_strips, StagePtr bordered, TapLayout layout, std::optional<Border> mode, Filter filter);

  void read(Index row, Index col, int count, Room room) override;

 private:
  Filter filter_;
};

/// `make(site, border)` gives the stage.
template <class Make>
Recipe window_recipe(CpuBorder border, Make make) {
  return recipe_from(
      [make, border = std::move(border)](const Site& site) -> StagePtr { return make(site, border); });
}

}  // namespace isogrid::detail
