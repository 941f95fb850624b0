#include "isogrid/steps/stencils/rank_filters.hpp"

#include <cmath>
#include <numeric>

#include "cpu/simd/rank.hpp"
#include "cpu/stages/window.hpp"

namespace isogrid::detail {

namespace {

StagePtr input_of(const StageSite& site, const CpuBorder& border) {
  return std::make_unique<Bordered>(site.before(), site.own_choice(), border);
}

StagePtr picking(const StageSite& site, StagePtr input, const TapLayout& layout, std::optional<Border> mode,
                 const RankRoutines::Pick& pick) {
  const auto rows = std::ssize(layout.rows);
  const bool shares_rows = rows > 2 && layout.rows.back() - layout.rows[0] + 1 == rows;
  return std::make_unique<TapStage>(site.format(), std::move(input), layout, mode, pick.one_row,
                                    shares_rows ? pick.two_rows : nullptr);
}

/// A long window is the extreme of a few short ones, of which the last may overlap the one before it. That
/// takes about twice the root of its length in taps.
StagePtr extreme_of(const StageSite& site, const CpuBorder& border, RankRoutines::Pick pick) {
  const TapLayout whole = TapLayout::of(site);
  const auto side = static_cast<int>(whole.rows.size() * whole.cols.size());
  if (side < 11) return picking(site, input_of(site, border), whole, border.mode, pick);

  const auto group = static_cast<int>(std::sqrt(side));
  std::vector<int> adjacent(group), starts;
  std::iota(adjacent.begin(), adjacent.end(), 0);
  for (int first = 0; first < side; first += group) starts.push_back(min(first, side - group) - side / 2);
  const auto over = [&](StagePtr input, const std::vector<int>& places) {
    return picking(site, std::move(input),
                   whole.cols.size() > 1 ? TapLayout{.cols = places} : TapLayout{.rows = places},
                   std::nullopt, pick);
  };
  return over(over(input_of(site, border), adjacent), starts);
}

template <class T>
void medians_of_25(InstructionSet set, const Taps& taps, int count, std::byte* to) {
  compute_plane(set, to, count, [planes = make_run<25>([&](int tap) { return taps.first[tap]; })](int i) {
    return MedianOf25{}(
        make_window<T, 5, 5>([&](int down, int right) { return value_at<T>(planes[5 * down + right], i); }));
  });
}

}  // namespace

Recipe window_stage(PickFromWindow<Min>, CpuBorder border) {
  return window_recipe(std::move(border), [](const StageSite& site, const CpuBorder& outside) {
    return extreme_of(site, outside, rank_routines(site.set).least);
  });
}

Recipe window_stage(PickFromWindow<Max>, CpuBorder border) {
  return window_recipe(std::move(border), [](const StageSite& site, const CpuBorder& outside) {
    return extreme_of(site, outside, rank_routines(site.set).largest);
  });
}

Recipe window_stage(MedianOfNine, CpuBorder border) {
  return window_recipe(std::move(border), [](const StageSite& site, const CpuBorder& outside) {
    return picking(site, input_of(site, outside), TapLayout::of(site), outside.mode,
                   rank_routines(site.set).median);
  });
}

Recipe window_stage(MedianOf25, CpuBorder border) {
  return window_recipe(std::move(border), [](const StageSite& site, const CpuBorder& outside) {
    const auto medians = with_channel(site.format().type, []<class T>(T) { return medians_of_25<T>; });
    return std::make_unique<TapStage>(site.format(), input_of(site, outside), TapLayout::of(site),
                                      outside.mode, std::bind_front(medians, site.set));
  });
}

}  // namespace isogrid::detail
