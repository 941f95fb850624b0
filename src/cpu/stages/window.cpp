#include "cpu/stages/window.hpp"

#include <numeric>

#include "isogrid/steps/stencils/stencil.hpp"

namespace isogrid::detail {

TapLayout TapLayout::of(const Site& site) {
  const auto around = [](int side) {
    std::vector<int> places(side);
    std::iota(places.begin(), places.end(), -side / 2);
    return places;
  };
  return {around(site.node().traits().rows), around(site.node().traits().cols)};
}

WindowStage::WindowStage(const Format& of_strips, StagePtr bordered, TapLayout layout,
                         std::optional<Border> mode)
    : Stage{of_strips},
      input{std::move(bordered)},
      layout_{std::move(layout)},
      mode_{mode},
      is_column_{layout_.cols.size() == 1 &&
                 layout_.rows.back() - layout_.rows[0] + 1 == std::ssize(layout_.rows)},
      taps_(layout_.rows.size() * layout_.cols.size()) {}

void WindowStage::start(Index item) {
  follow(*input, item);
  lines_.clear();
  count_ = 0;
}

bool WindowStage::cover(Index row, Index col, int count) {
  const bool follows = row == row_ + 1 && col == col_ && count == count_;
  row_ = row;
  col_ = col;
  count_ = count;
  first_ = row + layout_.rows[0];
  Index last = row + layout_.rows.back();
  // A row that the border repeats is kept already.
  folds_ = mode_ && (first_ < 0 || last >= rows);
  if (folds_) {
    first_ = max(first_, Index{0});
    last = min(last, rows - 1);
  }
  lines_.cover(first_, last, col + layout_.cols[0], count + layout_.cols.back() - layout_.cols[0]);
  return follows;
}

Taps WindowStage::taps(int plane) {
  const Planes lines = lines_.rows(plane);
  const Taps all{is_column_ && !folds_ ? lines : taps_.data(), static_cast<int>(taps_.size()),
                 input->format.channel_bytes()};
  if (all.first == lines) return all;
  std::byte** tap = taps_.data();
  const Index step = step_, left = layout_.cols[0];
  for (const int down : layout_.rows) {
    const Index row = folds_ ? fold(row_ + down, rows, mode_.value_or(Border::replicate)) : row_ + down;
    std::byte* const line = lines[row - first_];
    for (const int right : layout_.cols) *tap++ = line + (right - left) * step;
  }
  return all;
}

TapStage::TapStage(Format of_strips, StagePtr bordered, TapLayout layout, std::optional<Border> mode,
                   Filter filter)
    : WindowStage{of_strips, std::move(bordered), std::move(layout), mode}, filter_{std::move(filter)} {
  format.packed = input->format.packed;
}

void TapStage::read(Index row, Index col, int count, Room room) {
  cover(row, col, count);
  for (int plane = 0, planes = format.planes(); plane < planes; ++plane)
    filter_(taps(plane), count * format.channels_in_plane(), room[plane]);
}

namespace {

class WindowLoopStage : public WindowStage {
 public:
  WindowLoopStage(const Site& site, const void* function, Loop loop, const CpuBorder& border)
      : WindowStage{site.format(), std::make_unique<Bordered>(site.before(), Layout::planar, border),
                    TapLayout::of(site), border.mode},
        function_{function},
        loop_{loop},
        set_{site.set},
        window_cols_{site.node().traits().cols},
        planes_(static_cast<std::size_t>(site.node().traits().rows) * input->format.planes()) {}

  void read(Index row, Index col, int count, Room room) override {
    cover(row, col, count);
    for (int plane = 0, planes = input->format.planes(); plane < planes; ++plane) {
      const Taps all = taps(plane);
      for (int down = 0; down * window_cols_ < all.count; ++down)
        planes_[down * planes + plane] = all.first[down * window_cols_];
    }
    loop_(set_, {function_, 0, row, col, count, planes_.data(), room});
  }

 private:
  const void* function_;
  Loop loop_;
  InstructionSet set_;
  int window_cols_;
  std::vector<std::byte*> planes_;
};

}  // namespace

Recipe window_loop_stage(const void* function, Loop loop, CpuBorder border) {
  return recipe_for<WindowLoopStage>(function, loop, std::move(border));
}

}  // namespace isogrid::detail
