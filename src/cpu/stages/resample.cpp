#include "cpu/stages/resample.hpp"

#include <map>

#include "cpu/simd/filter.hpp"
#include "cpu/simd/resample.hpp"
#include "cpu/stages/bordered.hpp"
#include "cpu/stages/line_buffer.hpp"
#include "isogrid/steps/geometry/filters_definition.hpp"

namespace isogrid::detail {

namespace {

class AcrossStage : public Stage {
 public:
  AcrossStage(const std::function<StagePtr()>& make, Resampler resampler, int width, InstructionSet set)
      : Stage{{}},
        resampler_{resampler},
        set_{set},
        simd_{resample_routines(set)},
        output_{width},
        input_{[=] { return as_floats(make(), set); }, {Border::replicate, {}}} {
    format = input_.format;
    cols = width;
    overruns = true;
  }

  void read(Index row, Index col, int count, Room room) override {
    const Columns& columns = columns_at(static_cast<int>(col), count);
    if (columns.span == 0) {
      for (int i = 0; i < count; ++i) resample_alone(row, static_cast<int>(col), i, room);
      return;
    }
    strip_.room(columns.span + columns.windows.longest);
    const Planes floats = strip_.fill(input_, row, columns.first, columns.span);
    for (int plane = 0; plane < format.planes(); ++plane)
      simd_.floats.across(columns.windows, floats[plane], room[plane]);
  }

 private:
  /// The windows of a strip, which are the same in all rows.
  struct Columns {
    int first = 0, span = 0;  ///< Of the input. The span is 0 if the windows are very long, or far apart.
    RowWindows<float> windows;
  };

  void start(Index item) override {
    input_.open(item);
    rows = input_.rows;
    if (input_.cols != x_.last() + 1) kept_.clear();
    x_ = {static_cast<int>(input_.cols), output_};
  }

  /// A thread comes back to the same columns in each band of rows.
  const Columns& columns_at(int col, int count) {
    constexpr std::size_t most_kept = 64;
    if (const auto found = kept_.find({col, count}); found != kept_.end()) return found->second;
    if (kept_.size() == most_kept) kept_.clear();
    return kept_[{col, count}] = find_columns(col, count);
  }

  Columns find_columns(int col, int count) const {
    Columns columns;
    RowWindows<float>& row = columns.windows;
    row.channels = format.channels_in_plane();
    row.blends = resampler_.blends;
    std::vector<float> weights;
    for (int i = 0; i < count; ++i) {
      resampler_.weigh(set_, x_, col + i, [&](int first, std::span<const float> part) {
        if (row.windows.empty()) columns.first = first;
        if (std::ssize(row.windows) > i + 1) return;
        row.windows.push_back({first - columns.first, static_cast<int>(part.size())});
        weights.insert(weights.end(), part.begin(), part.end());
      });
      if (std::ssize(row.windows) > i + 1) return {};
    }
    const Index span = Index{row.windows.back().first} + row.windows.back().length;
    if (span > max(Index{32} * count, 2 * std::ssize(weights))) return {};
    columns.span = static_cast<int>(span);
    row.set_weights(weights);
    simd_.floats.prepare(row);
    return columns;
  }

  /// `sum_over`, for the pixel at `place` of the strip. Only its own taps are computed.
  void resample_alone(Index row, int col, int place, Planes to) {
    const int together = format.channels_in_plane();
    totals_.assign(format.type.channels, -0.0);
    resampler_.weigh(set_, x_, col + place, [&](int first, std::span<const float> weights) {
      const Planes floats = strip_.read(input_, row, first, static_cast<int>(weights.size()));
      vectorized(set_, [&] {
        for (int c = 0; c < format.type.channels; ++c) {
          const auto tap = [&](int k) {
            return value_at<float>(floats[c / together], k * together + c % together);
          };
          float part = 0;
          for (int k = 0; k < std::ssize(weights); ++k) part = add_weighted(part, tap(k), weights[k]);
          totals_[c] += resampler_.blends ? lerp(tap(0), tap(1), weights[0]) : part;
        }
      });
    });
    for (int c = 0; c < format.type.channels; ++c)
      store(to[c / together] + (place * together + c % together) * Index{sizeof(float)},
            static_cast<float>(totals_[c]));
  }

  Resampler resampler_;
  InstructionSet set_;
  const ResampleRoutines& simd_;
  AxisScale::Output output_;
  AxisScale x_{0, output_};
  Bordered input_;
  Strip strip_{input_.format};
  std::map<std::pair<int, int>, Columns> kept_;
  std::vector<double> totals_;
};

class DownStage : public Stage {
 public:
  DownStage(StagePtr input, Resampler resampler, int height, int channel_bytes, InstructionSet set)
      : Stage{with_channel_bytes(input->format, channel_bytes)},
        resampler_{resampler},
        set_{set},
        output_{height},
        input_{std::move(input)} {
    rows = height;
  }

  void read(Index row, Index col, int count, Room room) override {
    const int values = count * format.channels_in_plane();
    totals_.clear();
    resampler_.weigh(set_, y_, static_cast<int>(row), [&](int first, std::span<const float> weights) {
      // A long window starts with a whole part.
      if (std::ssize(weights) < taps_in_float_sum && totals_.empty()) {
        sum_rows(first, weights, col, count, room, format.channel_bytes());
        return;
      }
      sum_rows(first, weights, col, count, part_.room(count), sizeof(float));
      totals_.resize(static_cast<std::size_t>(values) * format.planes(), -0.0);
      for (int plane = 0; plane < format.planes(); ++plane)
        for (int i = 0; i < values; ++i)
          totals_[plane * values + i] += value_at<float>(part_.planes()[plane], i);
    });
    for (int plane = 0; plane < format.planes() && !totals_.empty(); ++plane)
      with_channel(format.type, [&]<class T>(T) {
        compute_plane(set_, room[plane], values, [totals = &totals_[plane * values]](int i) {
          return saturate_cast<T>(static_cast<float>(totals[i]));
        });
      });
  }

 private:
  void start(Index item) override {
    input_->open(item);
    cols = input_->cols;
    y_ = {static_cast<int>(input_->rows), output_};
    lines_.clear();
  }

  void sum_rows(int first, std::span<const float> weights, Index col, int count, Planes to,
                int channel_bytes) {
    // A row of no weight in a blend is not read.
    const int length = resampler_.blends && weights[0] == 0 ? 1 : static_cast<int>(weights.size());
    const int top = y_.clamped(first), values = count * format.channels_in_plane();
    lines_.cover(top, y_.clamped(first + length - 1), col, count);
    for (int plane = 0; plane < format.planes(); ++plane) {
      for (int k = 0; k < length; ++k) taps_[k] = lines_.rows(plane)[y_.clamped(first + k) - top];
      if (resampler_.blends)
        resample_routines(set_).blend(taps_[0], taps_[length - 1], weights[0], values,
                                      {to[plane], channel_bytes});
      else
        filter_routines(set_).sum_floats({taps_, length, input_->format.channel_bytes()}, weights.data(),
                                         values, {to[plane], channel_bytes});
    }
  }

  Resampler resampler_;
  InstructionSet set_;
  AxisScale::Output output_;
  AxisScale y_{0, output_};
  StagePtr input_;
  LineBuffer lines_{*input_};
  std::byte* taps_[taps_in_float_sum]{};
  Strip part_{of_floats(format)};
  std::vector<double> totals_;
};

}  // namespace

StagePtr resampled_across(const std::function<StagePtr()>& make, Resampler resampler, int cols,
                          InstructionSet set) {
  return std::make_unique<AcrossStage>(make, resampler, cols, set);
}

StagePtr resampled_down(StagePtr input, Resampler resampler, int rows, int channel_bytes,
                        InstructionSet set) {
  return std::make_unique<DownStage>(std::move(input), resampler, rows, channel_bytes, set);
}

}  // namespace isogrid::detail
