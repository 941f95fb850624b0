// Box filters of integers, whose cost hardly grows with their side.
#include "isogrid/steps/stencils/box.hpp"

#include "cpu/simd/filter.hpp"
#include "cpu/stages/window.hpp"

namespace isogrid::detail {

namespace {

/// Keeps the running totals of all the rows of its windows but the last.
class SumDownStage : public WindowStage {
 public:
  SumDownStage(const StageSite& site, const CpuBorder& border)
      : WindowStage{site.format(), std::make_unique<Bordered>(site.before(), site.own_choice(), border),
                    TapLayout::of(site), border.mode},
        simd_{filter_routines(site.set)} {
    format.packed = input->format.packed;
    totals_.emplace_back(format);
    totals_.emplace_back(format);
  }

  void read(Index row, Index col, int count, Room room) override {
    const bool has_totals = follows(row, col, count);
    cover(row, col, count);
    const int values = count * format.channels_in_plane();
    const Planes totals = totals_[row & 1].room(count), next = totals_[~row & 1].room(count);
    for (int plane = 0; plane < format.planes(); ++plane) {
      const Taps all = taps(plane);
      if (!has_totals)
        simd_.add({all.first, all.count - 1, all.channel_bytes}, format.channel_bytes(), values,
                  totals[plane]);
      simd_.slide(all, totals[plane], next[plane], values, room[plane]);
    }
  }

 private:
  const FilterRoutines& simd_;
  std::vector<Strip> totals_;  ///< For even rows and for odd ones.
};

/// A long window is the sum of a few groups of taps, and of the taps that are left over.
class MeanAcrossStage : public WindowStage {
 public:
  MeanAcrossStage(const StageSite& site, float scale, const CpuBorder& border)
      : WindowStage{site.format(), std::make_unique<Bordered>(site.before(), Layout::any, border),
                    TapLayout::of(site), border.mode},
        simd_{filter_routines(site.set)},
        scale_{scale},
        side_{site.window_cols()} {
    format = site.rounded_format(input->format.packed);
    // A group's sum is as narrow as its taps, each of which may be `side_` bytes of 255.
    const bool is_narrow = input->format.channel_bytes() == 2;
    const auto cost = [&](int group) {
      return (group + 1) / (is_narrow ? 2 : 1) + side_ / group + side_ % group + 1;
    };
    for (int group = 2, least = side_; group <= (is_narrow ? min(side_, 0xffff / (255 * side_)) : side_);
         ++group)
      if (cost(group) < least) least = cost(group_ = group);
  }

  void read(Index row, Index col, int count, Room room) override {
    cover(row, col, count);
    const int groups = group_ > 1 ? side_ / group_ : 0, together = format.channels_in_plane();
    std::byte* terms[max_window_side];
    for (int plane = 0; plane < format.planes(); ++plane) {
      const Taps all = taps(plane);
      std::byte** next = std::copy(all.first + groups * group_, all.first + side_, terms);
      if (groups > 0) {
        std::byte* const sums = group_sums_.room(count + side_)[0];
        simd_.add({all.first, group_, all.channel_bytes}, all.channel_bytes,
                  (count + (groups - 1) * group_) * together, sums);
        for (int k = 0; k < groups; ++k) *next++ = sums + k * group_ * input->format.step();
      }
      simd_.mean({terms, static_cast<int>(next - terms), all.channel_bytes}, scale_, count * together,
                 {room[plane], format.channel_bytes()});
    }
  }

 private:
  const FilterRoutines& simd_;
  float scale_;
  int side_, group_ = 1;
  Strip group_sums_{input->format};
};

}  // namespace

Recipe window_stage(SumDown, CpuBorder border) { return recipe_for<SumDownStage>(std::move(border)); }

Recipe window_stage(MeanAcross mean, CpuBorder border) {
  return recipe_for<MeanAcrossStage>(mean.scale, std::move(border));
}

}  // namespace isogrid::detail
