#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "isogrid/ops/folds/extremes.hpp"
#include "isogrid/patterns/cpu/reduce/strips.hpp"

// Folds strips that lie one below another, column by column. Each part of a composite fold has arrays of its
// own, with one entry for each column, so that its loop vectorises.
namespace isogrid::detail {

/// Deals out the arrays. Every pass over the parts of a fold takes the same ones in the same order.
struct ColumnArrays {
  std::byte* next;
  int levels;

  template <class T>
  T* take(int arrays = 1) {
    return reinterpret_cast<T*>(std::exchange(next, next + arrays * strip_length * sizeof(T)));
  }
};

/// The strip that is being added.
struct ColumnStep {
  InstructionSet set;
  int count;
  std::uint32_t depth;  ///< How many came before it.
  Index first;          ///< The index of the first of those.
};

/// A Cascade for each column: level n holds a subtree of 2^n strips.
template <class Fold, class Values>
void add_to_columns(ColumnArrays& arrays, ColumnStep step, const Fold& fold, Values values) {
  auto* const levels = arrays.take<StateOf<Fold>>(Fold::any_order ? 1 : arrays.levels);
  const int carries = Fold::any_order ? 0 : std::countr_one(step.depth);
  vectorized(step.set, [=, &fold] {
    StateOf<Fold>* const top = levels + carries * strip_length;
    const auto state_at = [&](int i) { return fold_leaf<1>(fold, values, i, step.first + step.depth - i); };
    if (Fold::any_order && step.depth > 0) {
      ISOGRID_INDEPENDENT_ITERATIONS
      for (int i = 0; i < step.count; ++i) top[i] = fold.combine(top[i], state_at(i));
      return;
    }
    ISOGRID_INDEPENDENT_ITERATIONS
    for (int i = 0; i < step.count; ++i) top[i] = state_at(i);
    for (const StateOf<Fold>* earlier = levels; earlier < top; earlier += strip_length) {
      ISOGRID_INDEPENDENT_ITERATIONS
      for (int i = 0; i < step.count; ++i) top[i] = fold.combine(earlier[i], top[i]);
    }
  });
}

template <class Fold>
StateOf<Fold> column_total(ColumnArrays& arrays, std::uint32_t depth, Index, const Fold& fold, int col) {
  const StateOf<Fold>* const levels = arrays.take<StateOf<Fold>>(Fold::any_order ? 1 : arrays.levels);
  if constexpr (Fold::any_order) return levels[col];
  StateOf<Fold> later = levels[std::countr_zero(depth) * strip_length + col];
  for (depth &= depth - 1; depth != 0; depth &= depth - 1)
    later = fold.combine(levels[std::countr_zero(depth) * strip_length + col], later);
  return later;
}

/// Keys and places lie apart, and places are short.
template <class Order, class T, bool keeps_index, class Values>
void add_to_columns(ColumnArrays& arrays, ColumnStep step, const Extreme<Order, T, keeps_index>&,
                    Values values) {
  T* const keys = arrays.take<T>();
  int* const places = arrays.take<int>();
  vectorized(step.set, [=] {
    if (step.depth == 0) {
      for (int i = 0; i < step.count; ++i) keys[i] = worst<Order, T>;
      for (int i = 0; i < step.count; ++i) places[i] = -1;
    }
    ISOGRID_INDEPENDENT_ITERATIONS
    for (int i = 0; i < step.count; ++i) {
      const T value = values[i], key = keys[i];
      const int place = places[i];
      const bool wins = both(values.kept(i), either(place < 0, !holds<Order>(key, value)));
      keys[i] = select(wins, value, key);
      places[i] = select(wins, static_cast<int>(step.depth), place);
    }
  });
}

template <class Order, class T, bool keeps_index>
Located<T> column_total(ColumnArrays& arrays, std::uint32_t, Index first,
                        const Extreme<Order, T, keeps_index>&, int col) {
  const T key = arrays.take<T>()[col];
  const int place = arrays.take<int>()[col];
  return {key, place < 0 ? -1 : first + place};
}

template <class Fold, class Values>
class Columns {
  using State = StateOf<Fold>;

 public:
  static constexpr Index deepest = Index{1} << 30;

  /// For up to `depth` strips at a time.
  Columns(const Fold& fold, InstructionSet set, Index depth)
      : fold_{fold},
        step_{set, 0, 0, 0},
        levels_{Fold::any_order ? 1 : static_cast<int>(std::bit_width(static_cast<std::uint64_t>(depth)))},
        memory_{new State[levels_ * strip_length]} {}

  /// Starts again, with strips of `count` values, of which the first has that index.
  void start(int count, Index first) { step_ = {step_.set, count, 0, first}; }

  void add(const Values& values) {
    ColumnArrays arrays = all_arrays();
    gather(fold_, fold_.identity(), values,
           [&](const auto& leaf, const auto& unused, const auto& its_values) {
             add_to_columns(arrays, step_, leaf, its_values);
             return unused;
           });
    ++step_.depth;
  }

  State total(int col) const {
    if (step_.depth == 0) return fold_.identity();
    ColumnArrays arrays = all_arrays();
    const Values unused{arrays.next, nullptr};
    return gather(fold_, fold_.identity(), unused, [&](const auto& leaf, const auto&, const auto&) {
      return column_total(arrays, step_.depth, step_.first, leaf, col);
    });
  }

 private:
  ColumnArrays all_arrays() const { return {reinterpret_cast<std::byte*>(memory_.get()), levels_}; }

  const Fold& fold_;
  ColumnStep step_;
  int levels_;
  std::unique_ptr<State[]> memory_;
};

}  // namespace isogrid::detail
