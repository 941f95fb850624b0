#pragma once

#include <limits>

#include "cpu/stages/stage.hpp"

namespace isogrid::detail {

/// Keeps the latest few rows of a column of strips, so that each is computed once on a walk up or down it.
class LineBuffer {
 public:
  explicit LineBuffer(Stage& input) : input_{input} {}

  /// Turns to another item, of which so many adjacent rows are to be kept.
  void start(Index rows) {
    while (std::ssize(lines_) < rows) lines_.push_back({Strip{input_.format}});
    count_ = 0;
  }

  ISOGRID_INLINE Planes row(Index row, Index col, int count) {
    if (col != col_ || count != count_) {
      col_ = col;
      count_ = count;
      for (Line& line : lines_) line.row = none;
      latest_ = row;
      slot_ = 0;
    }
    // Rows take the slots in turn. Most lie near the last, which spares a division.
    const Index kept = std::ssize(lines_);
    slot_ += row - std::exchange(latest_, row);
    if (slot_ < -kept || slot_ >= 2 * kept) slot_ %= kept;
    if (slot_ >= kept) slot_ -= kept;
    if (slot_ < 0) slot_ += kept;
    Line& line = lines_[slot_];
    if (line.row != row) {
      line.strip.read(input_, row, col, count);
      line.row = row;
    }
    return line.strip.planes();
  }

 private:
  static constexpr Index none = std::numeric_limits<Index>::min();

  struct Line {
    Strip strip;
    Index row = none;
  };

  Stage& input_;
  std::vector<Line> lines_;
  Index col_ = 0, latest_ = 0, slot_ = 0;
  int count_ = 0;
};

}  // namespace isogrid::detail
