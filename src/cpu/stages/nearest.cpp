#include "cpu/stages/shuffle.hpp"
#include "cpu/stages/stage.hpp"
#include "isogrid/steps/geometry/resize.hpp"

namespace isogrid::detail {

namespace {

/// Works out a strip's columns once, and keeps its last row, which enlarging repeats.
class NearestStage : public Stage {
 public:
  NearestStage(const StageSite& site, Size size, bool centered)
      : Stage{site.format()},
        target_{size},
        set_{site.set},
        nearest_{centered ? nearest_pixel<true> : nearest_pixel<false>},
        input_{site.input_to_move(site.packed_if_few())} {
    format = input_->format;
    rows = size.height;
    cols = size.width;
  }

  void read(Index row, Index col, int count, Room room) override {
    if (col != col_ || count != std::ssize(columns_)) move_to(col, count);
    const int input_row = nearest_(y_, row, static_cast<int>(rows));
    if (rows <= input_->rows) {
      pick(input_row, room);
      return;
    }
    if (std::exchange(kept_row_, input_row) != input_row) pick(input_row, kept_.room(count));
    copy_planes(format, kept_.planes(), room, count);
  }

 private:
  void start(Index item) override {
    input_->open(item);
    x_ = {static_cast<int>(input_->cols), target_.x};
    y_ = {static_cast<int>(input_->rows), target_.y};
    columns_.clear();
  }

  void move_to(Index col, int count) {
    col_ = col;
    kept_row_ = -1;
    first_ = nearest_(x_, col, static_cast<int>(cols));
    columns_.resize(count);
    const Index stride = input_->cols / cols;
    bool is_even = true;
    for (int i = 0; i < count; ++i) {
      columns_[i] = nearest_(x_, col + i, static_cast<int>(cols)) - first_;
      is_even = is_even && columns_[i] == i * stride;
    }
    evenly_ = is_even ? Shuffler{set_, stride * format.step(), format.step()} : Shuffler{};
  }

  void pick(Index row, Planes to) {
    const auto count = static_cast<int>(columns_.size());
    const Index step = format.step();
    // Pixels that lie far apart are fetched alone, so that those between them are never computed.
    const bool alone = columns_.back() > Index{count} * 32;
    for (int begin = 0; begin < count; begin += alone ? 1 : count) {
      const Planes from =
          strip_.read(*input_, row, first_ + columns_[begin], alone ? 1 : columns_.back() + 1);
      for (int plane = 0; plane < format.planes(); ++plane) {
        if (evenly_.units_at_once() > 1 && !alone)
          evenly_.copy(from[plane], count, to[plane]);
        else
          pick_values(from[plane], columns_.data(), alone ? 1 : count, step, to[plane] + begin * step);
      }
    }
  }

  ResizeTarget target_;
  InstructionSet set_;
  AxisScale x_{0, target_.x}, y_ = x_;
  int (*nearest_)(const AxisScale&, Index, int);
  StagePtr input_;
  Strip strip_{input_->format}, kept_{input_->format};
  Index col_ = 0;
  std::vector<int> columns_;
  Shuffler evenly_;
  int first_ = 0, kept_row_ = -1;
};

}  // namespace

Recipe nearest_stage(Size size, bool centered) { return recipe_for<NearestStage>(size, centered); }

}  // namespace isogrid::detail
