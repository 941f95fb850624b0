#pragma once

#include "isogrid/core/integers.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/core/vec.hpp"

// A fold is a reducer made ready for one type of value. Every fold has
//
//   State;  identity();  combine(earlier, later);  finish(state)
//   any_order                          whether every order and grouping gives the same bits
//
// and is one of three kinds, by what else it has:
//
//   scan(values, begin, end, first)    any_order: the state of those values; value i has index first + i
//   lift(value, index)                 not any_order: the state of one value
//   gather(earlier, values, leaf)      a Composite, made of other folds
//
// `values` are a few adjacent ones, with `values[i]`, `kept(i)`, `channel(c)` and `without_nans()`.
//
// There is one tree: neighbours combine, then neighbouring pairs, and so on; what is missing or not kept is
// the identity. Any aligned power of two of its leaves is a subtree, so each executor cuts the work as suits
// it, and all get the same bits.
namespace isogrid::detail {

template <class Fold>
using StateOf = typename Fold::State;

template <class Fold>
using FinishedOf = decltype(std::declval<const Fold&>().finish(std::declval<const StateOf<Fold>&>()));

struct Composite {};

/// The state made of `leaf(part, its earlier state, its values)` for the parts of the fold, in their order.
template <class Fold, class Values, class Leaf>
ISOGRID_HD ISOGRID_INLINE StateOf<Fold> gather(const Fold& fold, const StateOf<Fold>& earlier,
                                               const Values& values, const Leaf& leaf) {
  if constexpr (std::derived_from<Fold, Composite>)
    return fold.gather(earlier, values, leaf);
  else
    return leaf(fold, earlier, values);
}

/// The tree over `state_at(begin)` and the N - 1 after it. N is a power of two.
template <int N, class Fold, class StateAt>
ISOGRID_HD ISOGRID_INLINE StateOf<Fold> pairwise(const Fold& fold, const StateAt& state_at, int begin = 0) {
  if constexpr (N == 1) {
    return state_at(begin);
  } else {
    const StateOf<Fold> earlier = pairwise<N / 2>(fold, state_at, begin);
    return fold.combine(earlier, pairwise<N / 2>(fold, state_at, begin + N / 2));
  }
}

/// The state of N values from `begin` on, for a fold that is no Composite.
template <int N, class Fold, class Values>
ISOGRID_HD ISOGRID_INLINE StateOf<Fold> fold_leaf(const Fold& fold, const Values& values, int begin,
                                                  Index first) {
  if constexpr (Fold::any_order) {
    return fold.scan(values, begin, begin + N, first);
  } else {
    const auto lifted = [&](int i) {
      const auto value = values[i];
      return values.kept(i) ? fold.lift(value, first + i) : fold.identity();
    };
    return pairwise<N>(fold, lifted, begin);
  }
}

/// The memory of a Cascade, which is apart from it because a GPU keeps no part of an object in registers if
/// some of it is an array with a varying index.
template <class Fold>
struct Subtrees {
  StateOf<Fold> finished[Fold::any_order ? 1 : 32];
};

/// The tree over states that come one at a time, fewer than 2^32 of them. Like a binary counter, it holds
/// one finished subtree for each bit that is set in their number.
template <class Fold>
class Cascade {
  using State = StateOf<Fold>;

 public:
  ISOGRID_HD ISOGRID_INLINE Cascade(const Fold& fold, Subtrees<Fold>& memory)
      : fold_{fold}, earlier_{memory.finished}, latest_{fold.identity()} {}

  ISOGRID_HD ISOGRID_INLINE void push(const State& state) {
    if constexpr (Fold::any_order) {
      latest_ = fold_.combine(latest_, state);
    } else if (const std::uint32_t before = count_++; before % 2 == 0) {
      if (before > 0) earlier_[height_++] = latest_;
      latest_ = state;
    } else {
      latest_ = fold_.combine(latest_, state);
      ISOGRID_NO_UNROLL
      for (std::uint32_t carries = before / 2; carries % 2 == 1; carries /= 2)
        latest_ = fold_.combine(earlier_[--height_], latest_);
    }
  }

  /// The state of the first half of what came so far, or of more.
  const State& earliest() const { return height_ > 0 ? earlier_[0] : latest_; }

  ISOGRID_HD ISOGRID_INLINE State total() const {
    State later = latest_;
    ISOGRID_NO_UNROLL
    for (int level = height_ - 1; level >= 0; --level) later = fold_.combine(earlier_[level], later);
    return later;
  }

 private:
  const Fold& fold_;
  State* earlier_;
  State latest_;
  std::uint32_t count_ = 0;
  int height_ = 0;
};

/// The tree over `state_at(0)` to `state_at(count - 1)`. Small states go eight at a time, so that their loads
/// overlap.
template <class Fold, class StateAt>
ISOGRID_HD ISOGRID_INLINE StateOf<Fold> fold_states(const Fold& fold, int count, const StateAt& state_at) {
  constexpr int batch = sizeof(StateOf<Fold>) <= 32 ? 8 : 1;
  const auto padded = [&](int i) { return i < count ? state_at(i) : fold.identity(); };
  Subtrees<Fold> subtrees;
  Cascade cascade{fold, subtrees};
  ISOGRID_NO_UNROLL
  for (int begin = 0; begin < count; begin += batch) cascade.push(pairwise<batch>(fold, padded, begin));
  return cascade.total();
}

}  // namespace isogrid::detail
