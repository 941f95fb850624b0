// The two passes of Pillow's resize, from bytes to bytes.
#include <map>

#include "cpu/simd/resample.hpp"
#include "cpu/stages/itemwise.hpp"
#include "cpu/stages/line_buffer.hpp"
#include "isogrid/steps/geometry/resize.hpp"

namespace isogrid::detail {

namespace {

/// Appends the weights of an output pixel, and gives their first position.
using Weigh = int (*)(InstructionSet, const PillowAxis&, int index, std::vector<int>& weights);

template <int Radius>
int weigh(InstructionSet set, const PillowAxis& axis, int index, std::vector<int>& weights) {
  int first = 0;
  vectorized(set, [&] {
    const PillowWindow<Radius> window{axis, index};
    weights.resize(weights.size() + window.length);
    window.weigh(&weights[weights.size() - window.length]);
    first = window.first;
  });
  return first;
}

class AcrossStage : public Stage {
 public:
  AcrossStage(StagePtr input, Weigh weigh, int width, InstructionSet set)
      : Stage{input->format}, weigh_{weigh}, set_{set}, input_{std::move(input)} {
    cols = width;
    overruns = true;
  }

  void read(Index row, Index col, int count, Room room) override {
    const Columns& columns = columns_at(static_cast<int>(col), count);
    strip_.room(Index{columns.span} + columns.windows.longest);
    const Planes bytes = strip_.fill(*input_, row, columns.first, columns.span);
    for (int plane = 0; plane < format.planes(); ++plane)
      resample_routines(set_).bytes.across(columns.windows, bytes[plane], room[plane]);
  }

 private:
  /// The windows of a strip, which are the same in all rows.
  struct Columns {
    int first = 0, span = 0;
    RowWindows<int> windows;
  };

  void start(Index item) override {
    input_->open(item);
    rows = input_->rows;
    if (input_->cols != axis_.length) kept_.clear();
    axis_ = {static_cast<int>(input_->cols), static_cast<int>(cols)};
  }

  /// A thread comes back to the same columns in each band of rows.
  const Columns& columns_at(int col, int count) {
    constexpr std::size_t most_kept = 64;
    if (const auto found = kept_.find({col, count}); found != kept_.end()) return found->second;
    if (kept_.size() == most_kept) kept_.clear();
    Columns& columns = kept_[{col, count}];
    RowWindows<int>& row = columns.windows;
    row.channels = format.channels_in_plane();
    std::vector<int> weights;
    for (int i = 0; i < count; ++i) {
      const std::size_t before = weights.size();
      const int first = weigh_(set_, axis_, col + i, weights);
      if (i == 0) columns.first = first;
      row.windows.push_back({first - columns.first, static_cast<int>(weights.size() - before)});
    }
    columns.span = row.windows.back().first + row.windows.back().length;
    row.set_weights(weights);
    resample_routines(set_).bytes.prepare(row);
    return columns;
  }

  Weigh weigh_;
  InstructionSet set_;
  StagePtr input_;
  PillowAxis axis_{0, 1};
  Strip strip_{format};
  std::map<std::pair<int, int>, Columns> kept_;
};

class DownStage : public Stage {
 public:
  DownStage(StagePtr input, Weigh weigh, int height, InstructionSet set)
      : Stage{input->format}, weigh_{weigh}, set_{set}, input_{std::move(input)} {
    rows = height;
  }

  void read(Index row, Index col, int count, Room room) override {
    weights_.clear();
    const int first = weigh_(set_, {static_cast<int>(input_->rows), static_cast<int>(rows)},
                             static_cast<int>(row), weights_);
    const auto length = static_cast<int>(weights_.size());
    lines_.cover(first, first + length - 1, col, count);
    for (int plane = 0; plane < format.planes(); ++plane)
      resample_routines(set_).sum_bytes({lines_.rows(plane), length, 1}, weights_.data(),
                                        count * format.channels_in_plane(), room[plane]);
  }

 private:
  void start(Index item) override {
    input_->open(item);
    cols = input_->cols;
    lines_.clear();
  }

  Weigh weigh_;
  InstructionSet set_;
  StagePtr input_;
  LineBuffer lines_{*input_};
  std::vector<int> weights_;
};

template <class First, class Second>
Recipe passes(Weigh weigh, int first_length, int second_length) {
  return recipe_from([=](const StageSite& site) {
    auto first =
        std::make_unique<First>(site.before().stage(site.packed_if_few()), weigh, first_length, site.set);
    return std::make_unique<Second>(std::move(first), weigh, second_length, site.set);
  });
}

}  // namespace

Recipe pillow_stage(Size size, int radius, bool may_start_down) {
  const Weigh weigher = std::array{weigh<1>, weigh<2>, weigh<3>}.at(radius - 1);
  Recipe across_first = passes<AcrossStage, DownStage>(weigher, size.width, size.height);
  if (!may_start_down) return across_first;
  return recipe_from([=, down_first = passes<DownStage, AcrossStage>(weigher, size.height, size.width)](
                         const StageSite& site) {
    return itemwise(site, across_first, [=](Index, Index rows, Index cols) {
      return pillow_starts_down(rows, cols, size) ? down_first : across_first;
    });
  });
}

}  // namespace isogrid::detail
