#include "cpu/stages/window.hpp"

#include <numeric>

#include "isogrid/steps/stencils/stencil.hpp"

namespace isogrid::detail {

TapLayout TapLayout::of(const StageSite& site) {
  const auto around = [](int side) {
    std::vector<int> places(side);
    std::iota(places.begin(), places.end(), -side / 2);
    return places;
  };
  return {around(site.window_rows()), around(site.window_cols())};
}

WindowStage::WindowStage(const Format& of_strips, StagePtr bordered, TapLayout layout,
                         std::optional<Border> mode)
    : Stage{of_strips},
      input{std::move(bordered)},
      layout_{std::move(layout)},
      mode_{mode},
      is_row_{layout_.rows == std::vector{0}},
      is_column_{layout_.cols.size() == 1 &&
                 layout_.rows.back() - layout_.rows[0] + 1 == std::ssize(layout_.rows)},
      taps_((layout_.rows.size() + 1) * layout_.cols.size()) {}

void WindowStage::start(Index item) {
  open_item = item;
  forget_rows();
  follow(*input, item);
  lines_.clear();
  count_ = 0;
}

void WindowStage::cover(Index row, Index col, int count, bool two_rows) {
  two_rows_ = two_rows;
  row_ = row;
  col_ = col;
  count_ = count;
  if (is_row_) {
    line_.read(*input, row, col + layout_.cols[0], count + layout_.cols.back() - layout_.cols[0]);
    return;
  }
  first_ = row + layout_.rows[0];
  Index last = row + layout_.rows.back() + (two_rows ? 1 : 0);
  // A row that the border repeats is kept already.
  folds_ = mode_ && (first_ < 0 || last >= rows);
  if (folds_) {
    first_ = max(first_, Index{0});
    last = min(last, rows - 1);
  }
  lines_.cover(first_, last, col + layout_.cols[0], count + layout_.cols.back() - layout_.cols[0]);
}

Taps WindowStage::taps(int plane) {
  const Index step = step_, left = layout_.cols[0];
  std::byte** tap = taps_.data();
  const auto add_row = [&](std::byte* line) {
    for (const int right : layout_.cols) *tap++ = line + (right - left) * step;
  };
  if (is_row_) {
    // It mostly lies where the last one did.
    if (taps_[0] != line_.planes()[plane]) add_row(line_.planes()[plane]);
    return {taps_.data(), tap_count_, channel_bytes_};
  }
  const Planes lines = lines_.rows(plane);
  const int count = tap_count_ + (two_rows_ ? static_cast<int>(layout_.cols.size()) : 0);
  if (is_column_ && !folds_) return {lines, count, channel_bytes_};
  const auto line_of = [&](Index row) {
    return lines[(folds_ ? fold(row, rows, mode_.value_or(Border::replicate)) : row) - first_];
  };
  for (const int down : layout_.rows) add_row(line_of(row_ + down));
  if (two_rows_) add_row(line_of(row_ + layout_.rows.back() + 1));
  return {taps_.data(), count, channel_bytes_};
}

TapStage::TapStage(Format of_strips, StagePtr bordered, TapLayout layout, std::optional<Border> mode,
                   Filter filter, TwoRowFilter two_rows)
    : WindowStage{of_strips, std::move(bordered), std::move(layout), mode},
      filter_{std::move(filter)},
      two_rows_{std::move(two_rows)} {
  format.packed = input->format.packed;
  lower_ = Strip{format};
}

void TapStage::forget_rows() {
  has_lower_ = false;
  next_row_ = -1;
}

void TapStage::read(Index row, Index col, int count, Room room) {
  if (std::exchange(has_lower_, false) && follows(row, col, count)) {
    copy_planes(format, lower_.planes(), room, count);
    next_row_ = row + 1;
    return;
  }
  // Only a walk down every row has a use for the next.
  has_lower_ = two_rows_ && row + 1 < rows && std::exchange(next_row_, row + 1) == row;
  cover(row, col, count, has_lower_);
  const int values = count * format.channels_in_plane();
  if (has_lower_) lower_.room(count);
  for (int plane = 0, planes = format.planes(); plane < planes; ++plane) {
    if (has_lower_)
      two_rows_(taps(plane), values, room[plane], lower_.planes()[plane]);
    else
      filter_(taps(plane), values, room[plane]);
  }
}

namespace {

class WindowLoopStage : public WindowStage {
 public:
  WindowLoopStage(const StageSite& site, const void* function, Loop loop, const CpuBorder& border)
      : WindowStage{site.format(), std::make_unique<Bordered>(site.before(), Layout::planar, border),
                    TapLayout::of(site), border.mode},
        function_{function},
        loop_{loop},
        set_{site.set},
        window_cols_{site.window_cols()},
        planes_(static_cast<std::size_t>(site.window_rows()) * input->format.planes()) {}

  void read(Index row, Index col, int count, Room room) override {
    cover(row, col, count);
    for (int plane = 0, planes = input->format.planes(); plane < planes; ++plane) {
      const Taps all = taps(plane);
      for (int down = 0; down * window_cols_ < all.count; ++down)
        planes_[down * planes + plane] = all.first[down * window_cols_];
    }
    loop_(set_, {function_, open_item, row, col, count, planes_.data(), room});
  }

 private:
  const void* function_;
  Loop loop_;
  InstructionSet set_;
  int window_cols_;
  std::vector<std::byte*> planes_;
};

}  // namespace

Recipe narrowed_stage(Recipe of_that_side, int side) {
  return recipe_from([own = std::move(of_that_side), side](StageSite site) {
    site.longest_side = side;
    return own->make(site);
  });
}

Recipe window_loop_stage(const void* function, Loop loop, CpuBorder border) {
  return recipe_for<WindowLoopStage>(function, loop, std::move(border));
}

}  // namespace isogrid::detail
