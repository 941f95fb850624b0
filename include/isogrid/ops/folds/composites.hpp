#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/core/tuple.hpp"
#include "isogrid/ops/folds/fold.hpp"

namespace isogrid::detail {

template <class Places, class... Folds>
struct TogetherAt;

template <std::size_t... I, class... Folds>
struct TogetherAt<std::index_sequence<I...>, Folds...> : Composite {
  using State = Tuple<StateOf<Folds>...>;
  static constexpr bool any_order = (Folds::any_order && ...);

  Tuple<Folds...> folds;

  ISOGRID_HD ISOGRID_INLINE State identity() const { return {get<I>(folds).identity()...}; }

  ISOGRID_HD ISOGRID_INLINE State combine(const State& earlier, const State& later) const {
    return {get<I>(folds).combine(get<I>(earlier), get<I>(later))...};
  }

  ISOGRID_HD ISOGRID_INLINE Tuple<FinishedOf<Folds>...> finish(const State& state) const {
    return {get<I>(folds).finish(get<I>(state))...};
  }

  template <class Values, class Leaf>
  ISOGRID_HD ISOGRID_INLINE State gather(const State& earlier, const Values& values, const Leaf& leaf) const {
    return {detail::gather(get<I>(folds), get<I>(earlier), values, leaf)...};
  }
};

/// Several folds over the same values.
template <class... Folds>
using Together = TogetherAt<std::index_sequence_for<Folds...>, Folds...>;

/// A fold of numbers, for each of the N channels of a Vec.
template <class Fold, int N>
struct PerChannel : Composite {
  using State = Vec<StateOf<Fold>, N>;
  static constexpr bool any_order = Fold::any_order;

  Fold fold;

  ISOGRID_HD ISOGRID_INLINE State identity() const {
    return make_pixel<State>([&](int) { return fold.identity(); });
  }

  ISOGRID_HD ISOGRID_INLINE State combine(const State& earlier, const State& later) const {
    return make_pixel<State>([&](int c) { return fold.combine(earlier[c], later[c]); });
  }

  ISOGRID_HD ISOGRID_INLINE Vec<FinishedOf<Fold>, N> finish(const State& state) const {
    return make_pixel<Vec<FinishedOf<Fold>, N>>([&](int c) { return fold.finish(state[c]); });
  }

  template <class Values, class Leaf>
  ISOGRID_HD ISOGRID_INLINE State gather(const State& earlier, const Values& values, const Leaf& leaf) const {
    return make_pixel<State>(
        [&](int c) { return detail::gather(fold, earlier[c], values.channel(c), leaf); });
  }
};

/// A fold that sees no NaN.
template <class Fold>
struct WithoutNans : Composite {
  using State = StateOf<Fold>;
  static constexpr bool any_order = Fold::any_order;

  Fold fold;

  ISOGRID_HD ISOGRID_INLINE State identity() const { return fold.identity(); }

  ISOGRID_HD ISOGRID_INLINE State combine(const State& earlier, const State& later) const {
    return fold.combine(earlier, later);
  }

  ISOGRID_HD ISOGRID_INLINE FinishedOf<Fold> finish(const State& state) const { return fold.finish(state); }

  template <class Values, class Leaf>
  ISOGRID_HD ISOGRID_INLINE State gather(const State& earlier, const Values& values, const Leaf& leaf) const {
    return detail::gather(fold, earlier, values.without_nans(), leaf);
  }
};

}  // namespace isogrid::detail
