// Stencils. Each keeps the rows that its windows cover, border and all.
#include "cpu/simd/simd.hpp"
#include "cpu/stages/bordered.hpp"
#include "cpu/stages/line_buffer.hpp"
#include "isogrid/steps/stencils/convolve.hpp"
#include "isogrid/steps/stencils/rank_filters.hpp"
#include "isogrid/steps/stencils/sobel.hpp"

namespace isogrid::detail {

namespace {

class WindowStage : public Stage {
 protected:
  WindowStage(const Site& site, StagePtr bordered, const CpuBorder& border)
      : Stage{site.format()},
        window_rows{site.node().traits().rows},
        window_cols{site.node().traits().cols},
        input{std::move(bordered)},
        mode_{border.mode},
        covered_(window_rows) {}

  /// The planes of each row of the windows, from the left of the first.
  ISOGRID_INLINE const std::vector<Planes>& rows_around(Index row, Index col, int count) {
    // On a walk down, all but the last are those of the row above.
    const bool follows = row == next_.row && col == next_.col && count == next_.count;
    next_ = {row + 1, col, count};
    int down = 0;
    for (; follows && down + 1 < window_rows; ++down) covered_[down] = covered_[down + 1];
    for (; down < window_rows; ++down) {
      Index wanted = row + down - window_rows / 2;
      // A row that the border repeats is kept already.
      if (mode_ && (wanted < 0 || wanted >= rows)) wanted = fold(wanted, rows, *mode_);
      covered_[down] = lines_.row(wanted, col - window_cols / 2, count + window_cols - 1);
    }
    return covered_;
  }

  int window_rows, window_cols;
  StagePtr input;

 private:
  void start(Index item) override {
    follow(*input, item);
    lines_.start(window_rows);
    next_ = {};
  }

  struct {
    Index row = 0, col = 0;
    int count = 0;
  } next_;
  std::optional<Border> mode_;
  LineBuffer lines_{*input};
  std::vector<Planes> covered_;
};

class WindowLoopStage : public WindowStage {
 public:
  WindowLoopStage(const Site& site, const void* function, Loop loop, const CpuBorder& border)
      : WindowStage{site, std::make_unique<Bordered>(site.before(), Layout::planar, border), border},
        function_{function},
        loop_{loop},
        set_{site.set},
        planes_(static_cast<std::size_t>(window_rows) * input->format.planes()) {}

  void read(Index row, Index col, int count, Room room) override {
    auto next = planes_.begin();
    for (const Planes line : rows_around(row, col, count))
      next = std::copy_n(line, input->format.planes(), next);
    loop_(set_, {function_, 0, row, col, count, planes_.data(), room});
  }

 private:
  const void* function_;
  Loop loop_;
  InstructionSet set_;
  std::vector<std::byte*> planes_;
};

/// A built-in window treats all channels alike, so it takes packed pixels as one long plane.
class TapStage : public WindowStage {
 public:
  /// Gets the taps of the first value, row by row.
  using Filter = std::function<void(const Taps& taps, int count, std::byte* to)>;

  TapStage(const Site& site, StagePtr bordered, const CpuBorder& border, Filter filter)
      : WindowStage{site, std::move(bordered), border},
        filter_{std::move(filter)},
        taps_(static_cast<std::size_t>(window_rows) * window_cols) {
    format.packed = input->format.packed;
  }

  void read(Index row, Index col, int count, Room room) override {
    const std::vector<Planes>& lines = rows_around(row, col, count);
    for (int plane = 0; plane < planes_; ++plane) {
      std::byte** tap = taps_.data();
      for (const Planes line : lines) {
        std::byte* value = line[plane];
        for (int left = window_cols; left > 0; --left, value += step_) *tap++ = value;
      }
      filter_(all_taps_, count * channels_in_plane_, room[plane]);
    }
  }

 private:
  Filter filter_;
  std::vector<std::byte*> taps_;
  Taps all_taps_{taps_.data(), static_cast<int>(taps_.size()), input->format.channel_bytes()};
  int planes_ = input->format.planes(), channels_in_plane_ = input->format.channels_in_plane();
  Index step_ = input->format.step();
};

StagePtr bordered_input(const Site& site, const CpuBorder& border, bool fixed_point = false) {
  return std::make_unique<Bordered>(site.before(), site.either(), border, fixed_point);
}

/// `make(site, border)` gives the stage.
template <class Make>
Recipe window_recipe(CpuBorder border, Make make) {
  return std::make_shared<StageRecipe>(StageRecipe{
      [make, border = std::move(border)](const Site& site) -> StagePtr { return make(site, border); }});
}

/// A window function of 3 x 3 values, on channels of type `T`.
template <class T, class Function>
TapStage::Filter on_nine_taps(InstructionSet set, Function function) {
  return [=](const Taps& taps, int count, std::byte* to) {
    compute_plane(set, to, count,
                  [function, first = make_run<9>([&](int k) { return taps.first[k]; })](int i) {
                    return function(make_window<T, 3, 3>(
                        [&](int down, int right) { return value_at<T>(first[3 * down + right], i); }));
                  });
  };
}

/// On bytes nothing is rounded before the root, so integers give the same bits.
template <Gradient Which>
struct SobelOfBytes {
  ISOGRID_INLINE float operator()(const Window<std::uint8_t, 3, 3>& at) const {
    const int falling = at(1, 1) - at(-1, -1), rising = at(-1, 1) - at(1, -1);
    const auto x = static_cast<std::int16_t>(2 * (at(0, 1) - at(0, -1)) + falling + rising);
    const auto y = static_cast<std::int16_t>(2 * (at(1, 0) - at(-1, 0)) + falling - rising);
    if constexpr (Which == Gradient::x || Which == Gradient::y) return Which == Gradient::x ? x : y;
    const auto square = static_cast<float>(x * x + y * y);
    return Which == Gradient::magnitude ? isogrid::sqrt(square) : square;
  }
};

template <Gradient Which>
TapStage::Filter sobel_filter(const Format& input, InstructionSet set) {
  if (input.channel_bytes() == 1) return on_nine_taps<std::uint8_t>(set, SobelOfBytes<Which>{});
  if (input.channel_bytes() == 4) return on_nine_taps<float>(set, Sobel<Which>{});
  const FixedPoint words = input.fixed_point.value_or(FixedPoint{});
  return [sobel = words.lowest < 0 ? simd_for(set).sobel_of_signed : simd_for(set).sobel_of_unsigned,
          unit = words.unit](const Taps& taps, int count, std::byte* to) {
    sobel(Which, taps, unit, count, to);
  };
}

template <Gradient Which>
Recipe sobel_recipe(CpuBorder border) {
  return window_recipe(std::move(border), [](const Site& site, const CpuBorder& outside) {
    // A constant border need not be a number that fixed point has.
    StagePtr input = bordered_input(site, outside, /*fixed_point=*/outside.mode.has_value());
    TapStage::Filter filter = sobel_filter<Which>(input->format, site.set);
    return std::make_unique<TapStage>(site, std::move(input), outside, std::move(filter));
  });
}

Recipe rank_recipe(decltype(&Simd::least) routine, CpuBorder border) {
  return window_recipe(std::move(border), [routine](const Site& site, const CpuBorder& outside) {
    return std::make_unique<TapStage>(site,
                                      std::make_unique<Bordered>(site.before(), site.own_choice(), outside),
                                      outside, simd_for(site.set).*routine);
  });
}

}  // namespace

Recipe window_loop_stage(const void* function, Loop loop, CpuBorder border) {
  return recipe_for<WindowLoopStage>(function, loop, std::move(border));
}

Recipe weighted_sum_stage(std::span<const float> weights, CpuBorder border) {
  return window_recipe(std::move(border), [weights](const Site& site, const CpuBorder& outside) {
    const Simd& simd = simd_for(site.set);
    const std::optional<FixedPoint>& exact = site.node().fixed_point;
    if (!exact)
      return std::make_unique<TapStage>(site, as_floats(bordered_input(site, outside), site.set), outside,
                                        [&simd, weights](const Taps& taps, int count, std::byte* to) {
                                          simd.sum_floats(taps, weights.data(), nullptr, count, to);
                                        });
    std::vector<std::uint16_t> whole;
    for (const float weight : weights)
      whole.push_back(
          static_cast<std::uint16_t>(static_cast<int>(weight * static_cast<float>(exact->weight_scale))));
    auto stage =
        std::make_unique<TapStage>(site, bordered_input(site, outside, /*fixed_point=*/true), outside,
                                   [&simd, whole](const Taps& taps, int count, std::byte* to) {
                                     simd.sum_words(taps, whole.data(), count, to);
                                   });
    stage->format.fixed_point = exact;
    return stage;
  });
}

Recipe window_stage(PickFromWindow<Min>, CpuBorder border) {
  return rank_recipe(&Simd::least, std::move(border));
}

Recipe window_stage(PickFromWindow<Max>, CpuBorder border) {
  return rank_recipe(&Simd::largest, std::move(border));
}

Recipe window_stage(MedianOfNine, CpuBorder border) { return rank_recipe(&Simd::median, std::move(border)); }

Recipe sobel_stage(Gradient which, CpuBorder border) {
  switch (which) {
    case Gradient::x: return sobel_recipe<Gradient::x>(std::move(border));
    case Gradient::y: return sobel_recipe<Gradient::y>(std::move(border));
    case Gradient::magnitude: return sobel_recipe<Gradient::magnitude>(std::move(border));
    case Gradient::squared_magnitude: break;
  }
  return sobel_recipe<Gradient::squared_magnitude>(std::move(border));
}

}  // namespace isogrid::detail
