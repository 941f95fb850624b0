#pragma once

#include <vector>

#include "cpu/stages/bordered.hpp"
#include "cpu/stages/line_buffer.hpp"

namespace isogrid::detail {

/// Some places of a window, counted from the pixel that it gives.
struct TapLayout {
  std::vector<int> rows{0}, cols{0};  ///< Each in rising order.

  /// All of the window of that site's step.
  static TapLayout of(const StageSite& site);
};

/// Keeps the rows that its windows cover. It can be read wherever its input can.
class WindowStage : public Stage {
 protected:
  /// Under a `mode`, it is read only inside the image, and its windows are symmetric.
  WindowStage(const Format& of_strips, StagePtr bordered, TapLayout layout, std::optional<Border> mode);

  /// Whether a strip lies just under the last one that was covered.
  bool follows(Index row, Index col, int count) const {
    return row == row_ + 1 && col == col_ && count == count_;
  }

  /// Makes the taps of a strip ready, and perhaps those of the one under it.
  void cover(Index row, Index col, int count, bool two_rows = false);

  /// Those of the strip's first value, row by row.
  Taps taps(int plane);

  StagePtr input;
  Index open_item = 0;

 private:
  void start(Index item) final;
  /// Drops what a stage has kept of the last item.
  virtual void forget_rows() {}

  TapLayout layout_;
  std::optional<Border> mode_;
  LineBuffer lines_{*input};
  Strip line_{input->format};  ///< In place of that, for a window of one row.
  Index step_ = input->format.step();
  Index row_ = 0, col_ = 0, first_ = 0;
  int count_ = 0;
  bool is_row_, is_column_;  ///< A column with no gaps, whose taps are the rows of the line buffer.
  bool two_rows_ = false;
  bool folds_ = false;  ///< Some rows lie outside the image.
  std::vector<std::byte*> taps_;
  int tap_count_ = static_cast<int>(layout_.rows.size() * layout_.cols.size()),
      channel_bytes_ = input->format.channel_bytes();
};

/// A built-in window treats all channels alike, so it takes packed pixels as one long plane.
class TapStage : public WindowStage {
 public:
  using Filter = std::function<void(const Taps& taps, int count, std::byte* to)>;
  /// For a window of several rows with no gaps, whose work two of them can share.
  using TwoRowFilter = std::function<void(const Taps& taps, int count, std::byte* upper, std::byte* lower)>;

  TapStage(Format of_strips, StagePtr bordered, TapLayout layout, std::optional<Border> mode, Filter filter,
           TwoRowFilter two_rows = {});

  void read(Index row, Index col, int count, Room room) override;

 private:
  void forget_rows() override;

  Filter filter_;
  TwoRowFilter two_rows_;
  Strip lower_{format};
  Index next_row_ = -1;
  bool has_lower_ = false;  ///< Whether that holds the strip under the last one.
};

/// `make(site, border)` gives the stage.
template <class Make>
Recipe window_recipe(CpuBorder border, Make make) {
  return recipe_from(
      [make, border = std::move(border)](const StageSite& site) -> StagePtr { return make(site, border); });
}

}  // namespace isogrid::detail
