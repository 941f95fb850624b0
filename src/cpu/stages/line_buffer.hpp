#pragma once

#include "cpu/stages/stage.hpp"

namespace isogrid::detail {

/// Keeps a few adjacent rows of a column of strips, so that each is computed once on a walk up or down it.
class LineBuffer {
 public:
  explicit LineBuffer(Stage& input) : input_{input} {}

  /// For another item.
  void clear() { count_ = 0; }

  /// Computes those of rows `first` to `last` that it lacks, and drops all others.
  void cover(Index first, Index last, Index col, int count) {
    if (last - first >= capacity_) grow(last - first + 1);
    if (col != col_ || count != count_ || first > last_ || last < first_) {
      col_ = col;
      count_ = count;
      first_ = first;
      last_ = first - 1;
    }
    slot_ = wrapped(slot_ + first - first_);
    for (Index row = first; row < first_; ++row) compute(row, row - first);
    for (Index row = last_ + 1; row <= last; ++row) compute(row, row - first);
    first_ = first;
    last_ = last;
  }

  /// That plane of each row that is covered, from the first on.
  Planes rows(int plane) const { return &starts_[2 * capacity_ * plane + slot_]; }

 private:
  Index wrapped(Index slot) const {
    if (slot < 0) return slot + capacity_;
    return slot < capacity_ ? slot : slot - capacity_;
  }

  void compute(Index row, Index place) {
    const Index slot = wrapped(slot_ + place);
    const Planes planes = lines_[slot].read(input_, row, col_, count_);
    // Each plane's ring is there twice, so that any rows of it lie side by side.
    for (int plane = 0; plane < planes_; ++plane)
      starts_[2 * capacity_ * plane + slot] = starts_[2 * capacity_ * plane + capacity_ + slot] =
          planes[plane];
  }

  void grow(Index rows) {
    while (std::ssize(lines_) < rows) lines_.emplace_back(input_.format);
    starts_.resize(2 * rows * planes_);
    capacity_ = rows;
    slot_ = count_ = 0;
  }

  Stage& input_;
  int planes_ = input_.format.planes();
  std::vector<Strip> lines_;
  std::vector<std::byte*> starts_;
  Index capacity_ = 0, first_ = 0, last_ = 0, slot_ = 0, col_ = 0;
  int count_ = 0;
};

}  // namespace isogrid::detail
