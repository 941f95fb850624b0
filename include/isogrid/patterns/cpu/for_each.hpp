#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>

#include "isogrid/executors/cpu.hpp"
#include "isogrid/executors/vectorize.hpp"
#include "isogrid/patterns/cpu/launch.hpp"
#include "isogrid/patterns/domain.hpp"

// The calls here repeat those of the grid's loop without ISOGRID_HD, so that under nvcc too `Cpu` takes
// functors and iterators that are host code.
namespace isogrid::detail {

template <int Rank, class F, int... Axis>
ISOGRID_INLINE void call_on_host(const Extents<Rank>&, const Coord<Rank>& at,
                                 std::integer_sequence<int, Axis...>, F& functor) {
  functor(at[Axis]...);
}

template <class T, int Rank, class Axes, class F>
ISOGRID_INLINE void call_on_host(const View<T, Rank>& view, const Coord<Rank>& at, Axes, F& functor) {
  functor(view(at));
}

template <class It, class Axes, class F>
ISOGRID_INLINE void call_on_host(const Range<It>& range, const Coord<1>& at, Axes, F& functor) {
  auto&& element = range.first[at[0]];
  if constexpr (std::is_invocable_v<F&, ReferenceOf<It>&>) {
    functor(element);
  } else {
    ValueOf<It> value = element;
    functor(value);
    element = value;
  }
}

/// The positions from `begin` to `end`, in row-major order.
///
/// Nothing promises the vectoriser independent iterations: it checks for overlap at run time, and so the one
/// loop also serves callers who rely on index order.
template <class Domain, class F>
struct Stretch {
  static constexpr int rank = rank_of_domain<Domain>;
  /// An index that is narrowed on its way to the functor would keep the loop from vectorising.
  using Col = std::conditional_t<(longest_axes_of<F, Domain>.back() < max_elements), int, Index>;

  const Domain* shared_domain;
  const F* functor;
  Index begin, end;

  void operator()() const {
    LocalCopy<Domain> domain = *shared_domain;
    std::conditional_t<takes<const F, Domain>, LocalCopy<F>, F> own = *functor;
    const Extents<rank> extents = extents_of(domain);
    Coord<rank> at;
    Index rest = begin;
    for (int axis = rank - 1; axis >= 0; rest /= extents[axis--]) at[axis] = rest % extents[axis];

    for (Index left = end - begin; left > 0;) {
      const auto first = static_cast<Col>(at[rank - 1]),
                 last = static_cast<Col>(std::min(first + left, extents[rank - 1]));
      for (Col col = first; col < last; ++col) {
        at[rank - 1] = col;
        call_on_host(domain, at, std::make_integer_sequence<int, rank>{}, own);
      }
      left -= last - first;
      at[rank - 1] = 0;
      for (int axis = rank - 2; axis >= 0 && ++at[axis] == extents[axis]; --axis) at[axis] = 0;
    }
  }
};

/// Neighbours in a std::vector<bool> share a word, which two threads must not write.
template <class Domain>
inline constexpr bool packs_bits = false;
template <class It>
inline constexpr bool packs_bits<Range<It>> =
    std::is_same_v<ValueOf<It>, bool> && std::is_class_v<ReferenceOf<It>>;

template <class Domain, class F>
void for_each_in_loops(const Cpu& exec, const Domain& domain, const F& functor, bool in_order) {
  // What a call costs is unknown, so even a few are spread. Many are split between cache lines and vectors.
  constexpr Index group = 64;
  const Index count = extents_of(domain).count();
  const Index unit = count >= group * group * exec.threads() ? group : 1, units = divide_up(count, unit);
  const InstructionSet set = exec.instruction_set();
  parallel_for(exec, units, in_order || packs_bits<Domain> ? units : 1, [&](Index begin, Index end) {
    vectorized(set, Stretch<Domain, F>{&domain, &functor, begin * unit, std::min(end * unit, count)});
  });
}

}  // namespace isogrid::detail
