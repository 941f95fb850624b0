#pragma once

#include "isogrid/chain/image.hpp"
#include "isogrid/core/tuple.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid::detail {

template <class First, class... Others>
struct Zipped {
  using Value = Tuple<typename First::Value, typename Others::Value...>;
  static constexpr Lineage lineage = First::lineage.after(Footprint::join);
  static constexpr Offers offers = Offers::runs;

  Tuple<First, Others...> images;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return get<0>(images).rows(); }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return get<0>(images).cols(); }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    return spread([&](const auto&... each) { return Value{each.at(row, col)...}; }, images);
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const {
    return spread([&](const auto&... each) { return (detail::has_runs(each, area) && ...); }, images);
  }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    const auto join = [](const auto&... runs) {
      return make_run<N>([&](int i) { return Value{runs[i]...}; });
    };
    return spread([&](const auto&... each) { return join(run_of<N>(each, row, col)...); }, images);
  }
};

/// One of the other chains of a join. If it has a single image, that is broadcast.
template <class Steps>
struct JoinedInput {
  Steps steps;
  bool broadcasts;

  ISOGRID_HD ISOGRID_INLINE auto image(Index item) const { return steps.image(broadcasts ? 0 : item); }
};

template <class... Inputs>
struct Joining {
  Tuple<JoinedInput<Inputs>...> inputs;
  bool broadcasts_first;

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    return spread(
        [&](const JoinedInput<Inputs>&... each) {
          return Zipped<decltype(before.image(item)), decltype(each.image(item))...>{
              {before.image(broadcasts_first ? 0 : item), each.image(item)...}};
        },
        inputs);
  }
};

template <class... Inputs>
inline constexpr bool trivially_copyable<Joining<Inputs...>> = (trivially_copyable<Inputs> && ...);

}  // namespace isogrid::detail
