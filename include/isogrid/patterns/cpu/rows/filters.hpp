#pragma once

#include <algorithm>

#include "isogrid/chain/geometry/filters.hpp"
#include "isogrid/patterns/cpu/rows/reader.hpp"

// The ways to resize besides bilinear.
namespace isogrid::detail {

/// Works out a strip's columns once, and keeps its last row, which enlarging repeats.
template <class Input, bool Centred>
  requires Pixel<typename Input::Value>
class Reader<Picked<Input, Centred>> {
  using Value = typename Input::Value;

 public:
  static constexpr bool keeps_rows = true;

  Reader(const Picked<Input, Centred>& image, InstructionSet set)
      : image_{image}, set_{set}, input_{image.input, set} {}

  PlanarPixels<Value> pixels(Index row, Index col, int count) {
    if (col != col_ || count != count_) move_to(col, count);
    if (const int input_row = image_.input_row(row); input_row != kept_row_) pick(input_row);
    return output_.pixels();
  }

 private:
  [[gnu::noinline]] void move_to(Index col, int count) {
    col_ = col;
    count_ = count;
    kept_row_ = -1;
    for (int i = 0; i < count; ++i) columns_[i] = image_.input_col(col + i);
  }

  /// In as many pieces as it takes for the input of each to fit a strip.
  [[gnu::noinline]] void pick(int input_row) {
    kept_row_ = input_row;
    for (int begin = 0, end = 0; begin < count_; begin = end) {
      const int first = columns_[begin];
      end = static_cast<int>(
          std::lower_bound(columns_ + begin, columns_ + count_, Index{first} + strip_length) - columns_);
      fill_planes(input_, set_, input_row, first, columns_[end - 1] + 1 - first, piece_.planes);
      const auto picked = [&] {
        return [piece = piece_.pixels(), columns = columns_ + begin, first](int i) {
          return piece(columns[i] - first);
        };
      };
      store_planes(set_, picked, end - begin, starts_in_strip<channels_of<Value>>(output_.planes + begin));
    }
  }

  const Picked<Input, Centred>& image_;
  InstructionSet set_;
  Reader<Input> input_;
  Index col_ = -1;
  int count_ = 0, kept_row_ = -1;
  int columns_[strip_length];
  Strip<Value> piece_, output_;
};

/// The weights of a strip's windows along a row, which are the same for all rows.
template <class Filter>
class KeptWeights {
 public:
  /// Room for a strip of cubics that shrink by 8. Windows past that work out their weights each time.
  static constexpr int capacity = 33 * strip_length;

  struct Entry {
    int first, length;  ///< A length of 0 if the weights are not kept, or the window reaches beyond the row.
    const float* weights;
    float total;
  };

  [[gnu::noinline]] void move_to(const AxisScale& scale, int col, int count) {
    if (col == col_ && count == count_) return;
    col_ = col;
    count_ = count;
    for (int i = 0, used = 0; i < count; ++i) {
      const FilterWindow window = Filter::window(scale, col + i);
      const bool kept = window.first >= 0 && window.last <= scale.last() &&
                        window.last - window.first < min(capacity - used, taps_in_float_sum);
      entries_[i] = {window.first, kept ? window.last + 1 - window.first : 0, weights_ + used, 0};
      for (int k = 0; k < entries_[i].length; ++k, ++used) {
        weights_[used] = Filter::weight(window.argument(window.first + k), scale.reach());
        entries_[i].total = unfused_sum(entries_[i].total, weights_[used]);
      }
    }
  }

  const Entry& operator[](int i) const { return entries_[i]; }

 private:
  int col_ = -1, count_ = 0;
  Entry entries_[strip_length];
  float weights_[capacity];
};

/// The pass down the columns, which touches every input pixel, is vectorised. The pass along its results is
/// not.
template <class Input, class Filter>
class Reader<Filtered<Input, Filter>> {
  using Value = typename Filtered<Input, Filter>::Value;
  using Total = WithChannel<Value, double>;
  static_assert(taps_in_float_sum <= strip_slack, "a kept window has to fit the overlap of two pieces");

 public:
  static constexpr bool keeps_rows = true;

  Reader(const Filtered<Input, Filter>& image, InstructionSet set)
      : image_{image}, set_{set}, input_{image.input, set} {}

  PlanarPixels<Value> pixels(Index row, Index col, int count) {
    filter_strip(static_cast<int>(row), static_cast<int>(col), count);
    return output_.pixels();
  }

 private:
  [[gnu::noinline]] void filter_strip(int row, int col, int count) {
    kept_.move_to(image_.x, col, count);
    const int last = min(Filter::window(image_.x, col + count - 1).last, image_.x.last());
    vectorized(set_, [=, this] {
      int first = 0, end = 0;
      // Windows overlap a little, so each new piece of the row starts some way back.
      const auto cover = [&](int from, int to) {
        if (from >= first && to <= end) return;
        first = max(from - strip_slack, max(Filter::window(image_.x, col).first, 0));
        end = first + min(last + 1 - first, strip_length);
        filter_columns(row, first, end - first);
      };
      const auto along = [&](int i) {
        const auto& kept = kept_[i];
        if (kept.length == 0)
          return filter_along<Filter>(image_.x, col + i, [&](int input_col) {
            cover(input_col, input_col + 1);
            return columns_.pixels()(input_col - first);
          });
        cover(kept.first, kept.first + kept.length);
        Value total{};
        for (int k = 0; k < kept.length; ++k)
          total = add_weighted(total, columns_.pixels()(kept.first - first + k), kept.weights[k]);
        return weighted_mean(total, kept.total);
      };
      for (int i = 0; i < count; ++i) {
        const Value pixel = along(i);
        unrolled<channels_of<Value>>(
            [&](int c) { output_.planes[c * plane_stride + i] = channel(pixel, c); });
      }
    });
  }

  /// `filter_along` for many columns at once.
  [[gnu::noinline]] void filter_columns(int row, int first, int count) {
    constexpr int channels = channels_of<Value>;
    const FilterWindow window = Filter::window(image_.y, row);
    const auto store_means = [&](auto sums, auto weights) {
      store_planes(
          set_, [&] { return [=](int i) { return weighted_mean(sums(i), weights); }; }, count,
          starts_in_strip<channels>(columns_.planes));
    };
    if (window.last - window.first < taps_in_float_sum)
      return store_means(columns_.pixels(), sum_rows(window, window.first, first, count));

    for (double& total : totals_.planes) total = 0;
    double weights = 0;
    for (Index top = window.first; top <= window.last; top += taps_in_float_sum) {
      weights += sum_rows(window, top, first, count);
      const auto added = [&] {
        return [totals = totals_.pixels(), part = columns_.pixels()](int i) { return totals(i) + part(i); };
      };
      store_planes(set_, added, count, starts_in_strip<channels>(totals_.planes));
    }
    store_means(totals_.pixels(), weights);
  }

  /// Leaves in `columns_` the float sum of the window's rows from `top` on, and returns that of their
  /// weights.
  float sum_rows(const FilterWindow& window, Index top, int first, int count) {
    for (float& total : columns_.planes) total = 0;
    float weights = 0;
    const auto last = static_cast<int>(min(top + taps_in_float_sum - 1, Index{window.last}));
    for (auto position = static_cast<int>(top); position <= last; ++position) {
      const float weight = Filter::weight(window.argument(position), image_.y.reach());
      const auto added = [&] {
        return [weight, sums = columns_.pixels(),
                pixels = input_.pixels(clamp(position, 0, image_.y.last()), first, count)](int i) {
          return add_weighted(sums(i), pixels(i), weight);
        };
      };
      store_planes(set_, added, count, starts_in_strip<channels_of<Value>>(columns_.planes));
      weights += weight;
    }
    return weights;
  }

  const Filtered<Input, Filter>& image_;
  InstructionSet set_;
  Reader<Input> input_;
  KeptWeights<Filter> kept_;
  Strip<Value> columns_, output_;
  Strip<Total> totals_;
};

}  // namespace isogrid::detail
