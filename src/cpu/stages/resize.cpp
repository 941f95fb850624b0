// The ways to resize besides bilinear.
#include "isogrid/steps/geometry/resize.hpp"

#include "cpu/simd/simd.hpp"
#include "cpu/stages/bordered.hpp"
#include "cpu/stages/line_buffer.hpp"

namespace isogrid::detail {

namespace {

class ResizeStage : public Stage {
 protected:
  ResizeStage(const Site& site, Size size) : Stage{site.format()}, target_{size} {
    rows = size.height;
    cols = size.width;
  }

  void open_input(Stage& input, Index item) {
    input.open(item);
    x = {static_cast<int>(input.cols), target_.x};
    y = {static_cast<int>(input.rows), target_.y};
    count_ = 0;
  }

  /// Whether this strip lies in other columns than the last.
  bool moves_to(Index col, int count) {
    const bool moves = col != col_ || count != count_;
    col_ = col;
    count_ = count;
    return moves;
  }

  AxisScale x{0, AxisScale::Output{0}}, y = x;

 private:
  ResizeTarget target_;
  Index col_ = 0;
  int count_ = 0;
};

/// Works out a strip's columns once, and keeps its last row, which enlarging repeats.
class NearestStage : public ResizeStage {
 public:
  NearestStage(const Site& site, Size size, bool centered)
      : ResizeStage{site, size},
        nearest_{centered ? nearest_pixel<true> : nearest_pixel<false>},
        input_{site.before().stage(site.format().type.channels <= 4 ? Layout::packed : Layout::any)} {
    format = input_->format;
  }

  void read(Index row, Index col, int count, Room room) override {
    if (moves_to(col, count)) {
      first_ = nearest_(x, col, static_cast<int>(cols));
      columns_.resize(count);
      for (int i = 0; i < count; ++i) columns_[i] = nearest_(x, col + i, static_cast<int>(cols)) - first_;
      kept_row_ = -1;
    }
    const int input_row = nearest_(y, row, static_cast<int>(rows));
    if (rows <= input_->rows) {
      pick(input_row, room);
      return;
    }
    if (std::exchange(kept_row_, input_row) != input_row) pick(input_row, kept_.room(count));
    copy_planes(format, kept_.planes(), room, count);
  }

 private:
  void start(Index item) override { open_input(*input_, item); }

  void pick(Index row, Planes to) {
    const auto count = static_cast<int>(columns_.size());
    const Index step = format.step();
    // Pixels that lie far apart are fetched alone, so that those between them are never computed.
    const bool alone = columns_.back() > Index{count} * 32;
    for (int begin = 0; begin < count; begin += alone ? 1 : count) {
      const Planes from =
          strip_.read(*input_, row, first_ + columns_[begin], alone ? 1 : columns_.back() + 1);
      for (int plane = 0; plane < format.planes(); ++plane)
        pick_values(from[plane], columns_.data(), alone ? 1 : count, step, to[plane] + begin * step);
    }
  }

  int (*nearest_)(const AxisScale&, Index, int);
  StagePtr input_;
  Strip strip_{input_->format}, kept_{input_->format};
  std::vector<int> columns_;
  int first_ = 0, kept_row_ = -1;
};

/// Down the columns of a window first, which touches every input pixel, and then along the results.
class FilterStage : public ResizeStage {
 public:
  template <class Filter>
  FilterStage(const Site& site, Size size, Filter)
      : ResizeStage{site, size},
        window_{Filter::window},
        weight_{Filter::weight},
        radius_{Filter::radius},
        simd_{simd_for(site.set)},
        input_{site.before(),
               site.format().type.channels <= 4 ? Layout::packed : Layout::planar,
               {Border::replicate, {}}} {
    format.packed = input_.format.packed;
    overruns = true;
  }

  void read(Index row, Index col, int count, Room room) override {
    if (moves_to(col, count)) keep_windows(static_cast<int>(col), count);
    const FilterWindow down = window_(y, static_cast<int>(row));
    if (windows_.empty()) {
      filter_long_windows(down, static_cast<int>(col), count, room);
      return;
    }
    const Planes columns = filter_down(down, first_, span_);
    for (int plane = 0; plane < format.planes(); ++plane)
      simd_.filter_across(columns[plane], format.channels_in_plane(), windows_, weights_.data(), room[plane]);
  }

 private:
  static constexpr int longest_span = 1 << 14;

  void start(Index item) override {
    open_input(input_, item);
    const double ratio = static_cast<double>(input_.rows) / static_cast<double>(rows);
    lines_.start(static_cast<Index>(min(2 * radius_ * max(ratio, 1.0) + 2, double{taps_in_float_sum})));
  }

  /// Appends the weights of some taps of a window, and returns their sum.
  float add_weights(const FilterWindow& window, const AxisScale& scale, Index first, Index last,
                    std::vector<float>& weights) const {
    float total = 0;
    for (Index position = first; position <= last; ++position) {
      weights.push_back(weight_(window.argument(static_cast<int>(position)), scale.reach()));
      total += weights.back();
    }
    return total;
  }

  /// The windows along a row are the same for all rows. None is kept if they are very long.
  void keep_windows(int col, int count) {
    windows_.clear();
    weights_.clear();
    first_ = window_(x, col).first;
    const Index span = Index{window_(x, col + count - 1).last} + 1 - first_;
    if (span > max(longest_span, 4 * count)) return;
    span_ = static_cast<int>(span);
    for (int i = 0; i < count; ++i) {
      const FilterWindow window = window_(x, col + i);
      if (window.last - window.first >= taps_in_float_sum) {
        windows_.clear();
        return;
      }
      windows_.push_back({window.first - first_, window.last + 1 - window.first,
                          add_weights(window, x, window.first, window.last, weights_)});
    }
  }

  /// `filter_along` for many columns at once.
  Planes filter_down(const FilterWindow& window, Index col, int count) {
    const Planes means = columns_.room(count);
    const int values = count * format.channels_in_plane();
    // The pass along the row loads whole vectors.
    for (int plane = 0; plane < format.planes(); ++plane)
      std::memset(means[plane] + values * sizeof(float), 0, 4 * sizeof(float));
    if (window.last - window.first < taps_in_float_sum) {
      sum_rows(window, window.first, col, count, /*divide=*/true);
      return means;
    }
    totals_.assign(static_cast<std::size_t>(values) * format.planes(), 0);
    const auto each_value = [&](const auto& visit) {
      for (int plane = 0; plane < format.planes(); ++plane)
        for (int i = 0; i < values; ++i)
          visit(totals_[plane * values + i], reinterpret_cast<float*>(means[plane])[i]);
    };
    double weights = 0;
    for (Index top = window.first; top <= window.last; top += taps_in_float_sum) {
      weights += sum_rows(window, top, col, count, /*divide=*/false);
      each_value([](double& total, float part) { total += part; });
    }
    each_value([&](double total, float& mean) { mean = weighted_mean(total, weights); });
    return means;
  }

  /// Leaves in `columns_` the float sum of the window's rows from `top` on, and returns that of their
  /// weights.
  float sum_rows(const FilterWindow& window, Index top, Index col, int count, bool divide) {
    const Index last = min(top + taps_in_float_sum - 1, Index{window.last});
    down_.clear();
    const float total = add_weights(window, y, top, last, down_);
    Planes lines[taps_in_float_sum];
    std::byte* taps[taps_in_float_sum];
    for (Index row = top; row <= last; ++row)
      lines[row - top] = lines_.row(clamp(row, 0, y.last()), col, count);
    for (int plane = 0; plane < format.planes(); ++plane) {
      for (std::size_t k = 0; k < down_.size(); ++k) taps[k] = lines[k][plane];
      simd_.sum_floats({taps, static_cast<int>(down_.size()), input_.format.channel_bytes()}, down_.data(),
                       divide ? &total : nullptr, count * format.channels_in_plane(),
                       columns_.planes()[plane]);
    }
    return total;
  }

  void filter_long_windows(const FilterWindow& down, int col, int count, Planes to) {
    const int together = format.channels_in_plane();
    const Index last = window_(x, col + count - 1).last;
    Index first = 0, end = 0;  // The columns that have been filtered down.
    for (int i = 0; i < count; ++i) {
      const FilterWindow window = window_(x, col + i);
      std::vector<double> totals(format.type.channels);
      double weights = 0;
      for (Index left = window.first; left <= window.last; left += taps_in_float_sum) {
        const Index right = min(left + taps_in_float_sum - 1, Index{window.last});
        if (left < first || right >= end) {
          first = left;
          end = min(first + longest_span, last + 1);
          filter_down(down, first, static_cast<int>(end - first));
        }
        weights_.clear();
        weights += add_weights(window, x, left, right, weights_);
        for (int c = 0; c < format.type.channels; ++c) {
          float part = 0;
          for (Index k = left; k <= right; ++k)
            part = add_weighted(
                part, value_at<float>(columns_.planes()[c / together], (k - first) * together + c % together),
                weights_[k - left]);
          totals[c] += part;
        }
      }
      for (int c = 0; c < format.type.channels; ++c)
        store(to[c / together] + (i * together + c % together) * Index{sizeof(float)},
              weighted_mean(totals[c], weights));
    }
  }

  FilterWindow (*window_)(const AxisScale&, int);
  float (*weight_)(float, float);
  double radius_;
  const Simd& simd_;
  Bordered input_;
  LineBuffer lines_{input_};
  Strip columns_{of_floats(input_.format)};
  int first_ = 0, span_ = 0;
  std::vector<KeptWindow> windows_;
  std::vector<float> weights_, down_;
  std::vector<double> totals_;
};

}  // namespace

Recipe nearest_stage(Size size, bool centered) { return recipe_for<NearestStage>(size, centered); }

Recipe filter_stage(Size size, FilterKind filter) {
  switch (filter) {
    case FilterKind::cubic: return recipe_for<FilterStage>(size, Cubic{});
    case FilterKind::area: return recipe_for<FilterStage>(size, AreaFilter{});
    case FilterKind::linear_antialiased: return recipe_for<FilterStage>(size, Antialiased<1>{});
    case FilterKind::cubic_antialiased: break;
  }
  return recipe_for<FilterStage>(size, Antialiased<2>{});
}

}  // namespace isogrid::detail
