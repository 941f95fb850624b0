#pragma once

#include "isogrid/ops/folds/sums.hpp"

// Sums, means and variances of bytes and 16-bit integers all follow from three exact sums, which a back end
// can add up on packed pixels, in any order, and once for all of those folds.
namespace isogrid::detail {

/// Of up to 2^32 values. It stands for the `values` of a fold.
template <class Value>
struct Moments {
  using Sums = WithChannel<Value, std::uint64_t>;

  Index count = 0;
  Sums sum{}, squares{};

  ISOGRID_HD ISOGRID_INLINE Moments<ChannelOf<Value>> channel(int c) const {
    return {count, sum[c], squares[c]};
  }
};

template <class Fold>
inline constexpr bool needs_only_moments = std::same_as<Fold, Counting>;

template <class T>
inline constexpr bool needs_only_moments<IntegerSum<T>> = true;

template <class T>
inline constexpr bool needs_only_moments<IntegerSpread<T>> = true;

template <class T, class Sum>
inline constexpr bool needs_only_moments<Averaging<T, Sum>> = needs_only_moments<Sum>;

template <class Fold, int N>
inline constexpr bool needs_only_moments<PerChannel<Fold, N>> = needs_only_moments<Fold>;

template <class Places, class... Folds>
inline constexpr bool needs_only_moments<TogetherAt<Places, Folds...>> = (needs_only_moments<Folds> && ...);

template <class Fold, class Value>
concept FoldsByMoments =
    needs_only_moments<Fold> && channels_of<Value> <= 4 &&
    (std::same_as<ChannelOf<Value>, std::uint8_t> || std::same_as<ChannelOf<Value>, std::uint16_t>);

template <class Fold, class Value>
ISOGRID_HD ISOGRID_INLINE StateOf<Fold> state_from(const Fold& fold, const Moments<Value>& moments) {
  return gather(fold, fold.identity(), moments,
                []<class Leaf>(const Leaf&, const auto&, const auto& own) -> StateOf<Leaf> {
                  if constexpr (std::same_as<Leaf, Counting>)
                    return own.count;
                  else if constexpr (std::same_as<Leaf, IntegerSum<ChannelOf<Value>>>)
                    return own.sum;
                  else
                    return {own.count, static_cast<std::int64_t>(own.sum), own.squares};
                });
}

}  // namespace isogrid::detail
