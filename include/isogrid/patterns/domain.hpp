#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "isogrid/kernel/thread.hpp"
#include "isogrid/memory/executor.hpp"
#include "isogrid/memory/view.hpp"
#include "isogrid/patterns/schedule.hpp"

// A domain is what `for_each` runs over: `Extents`, whose indexes the functor gets, or a `View` or `Range`,
// whose elements it gets.
namespace isogrid::detail {

template <class It>
concept RandomAccess = requires(const It& it) {
  typename std::iter_value_t<It>;
  it[it - it];
};

template <class It>
struct Range {
  static constexpr int rank = 1;

  It first;
  Extents<1> length;
};

template <class Domain>
inline constexpr int rank_of_domain = Domain::rank;
template <int Rank>
inline constexpr int rank_of_domain<Extents<Rank>> = Rank;

template <int Rank>
ISOGRID_HD Extents<Rank> extents_of(const Extents<Rank>& extents) {
  return extents;
}
template <class T, int Rank>
ISOGRID_HD Extents<Rank> extents_of(const View<T, Rank>& view) {
  return view.extents();
}
template <class It>
ISOGRID_HD Extents<1> extents_of(const Range<It>& range) {
  return range.length;
}

template <int Rank>
Lengths<Index> lengths_of(const Extents<Rank>& extents) {
  Lengths<Index> lengths{extents[Rank - 1], 1, 1};
  if constexpr (Rank > 1) lengths.y = extents[Rank - 2];
  for (int axis = 0; axis < Rank - 2; ++axis) lengths.z *= extents[axis];
  return lengths;
}

// What a functor takes.

template <class It>
using ReferenceOf = decltype(std::declval<const It&>()[0]);
template <class It>
using ValueOf = std::iter_value_t<It>;

/// Whether `functor(lead..., what the domain gives)` is a call.
template <class F, class Domain, class... Lead>
inline constexpr bool takes = false;
template <class F, int Rank, class... Lead>
inline constexpr bool takes<F, Extents<Rank>, Lead...> =
    takes_indexes<F, Lead...>(std::make_integer_sequence<int, Rank>{});
template <class F, class T, int Rank, class... Lead>
inline constexpr bool takes<F, View<T, Rank>, Lead...> = std::is_invocable_v<F&, Lead&..., T&>;
template <class F, class It, class... Lead>
inline constexpr bool takes<F, Range<It>, Lead...> = std::disjunction_v<
    std::is_invocable<F&, Lead&..., ReferenceOf<It>&>,
    std::conjunction<std::is_class<ReferenceOf<It>>, std::is_invocable<F&, Lead&..., ValueOf<It>&>>>;

/// Converts to the integer types that count no further than `Widest`.
template <class Widest>
struct NarrowIndex {
  template <std::integral I>
    requires(std::numeric_limits<I>::digits <= std::numeric_limits<Widest>::digits)
  operator I() const;
};

/// The longest axis whose indexes all fit the functor's parameter for it.
template <int Probed, class F, class... Lead, int... Axis>
constexpr Index longest_axis(std::integer_sequence<int, Axis...>) {
  // Braces rule out `auto` parameters, for which a probe would be compiled into the functor's body.
  if constexpr (requires(F& f, Lead&... lead) { f(lead..., {Axis * 0}...); }) {
    const auto fits = []<class Widest>(Widest) {
      return std::is_invocable_v<F&, Lead&...,
                                 std::conditional_t<Axis == Probed, NarrowIndex<Widest>, Index>...>;
    };
    if (fits(std::int8_t{})) return 1 << 7;
    if (fits(std::uint8_t{})) return 1 << 8;
    if (fits(std::int16_t{})) return 1 << 15;
    if (fits(std::uint16_t{})) return 1 << 16;
    if (fits(std::uint32_t{})) return std::numeric_limits<int>::max();
  }
  return max_elements;
}

template <class F, class Domain, class... Lead, int... Axis>
constexpr std::array<Index, sizeof...(Axis)> longest_axes(
    [[maybe_unused]] std::integer_sequence<int, Axis...> axes) {
  if constexpr (std::same_as<Domain, Extents<sizeof...(Axis)>>)
    return {longest_axis<Axis, F, Lead...>(axes)...};
  else
    return {(static_cast<void>(Axis), max_elements)...};
}

template <class F, class Domain, class... Lead>
inline constexpr auto longest_axes_of =
    longest_axes<F, Domain, Lead...>(std::make_integer_sequence<int, rank_of_domain<Domain>>{});

/// Throws ShapeError if an axis is longer than that.
void require_indexes_fit(std::span<const Index> extents, std::span<const Index> longest);

// The domain of a call's arguments, checked against the executor.

/// Of work that `for_each` does not take.
struct NoDomain {};

template <class Work>
NoDomain domain_of(const Executor&, const Schedule&, const Work&) {
  return {};
}

template <Integer I>
Extents<1> domain_of(const Executor&, const Schedule&, const I& count) {
  return {checked<Index>(count, "the count of for_each", 0)};
}

template <int Rank>
Extents<Rank> domain_of(const Executor&, const Schedule&, Extents<Rank> extents) {
  return extents;
}

/// A dense view becomes one long row, unless the caller's shape has more axes than that.
template <class T, int Rank>
View<T, Rank> domain_of(const Executor& exec, const Schedule& schedule, View<T, Rank> view) {
  require_reachable(exec, region_of(view), "for_each", "view");
  const auto flat = [](Dim3 shape) { return shape.y == 1 && shape.z == 1; };
  if (!view.contiguous() || !flat(schedule.blocks) || !flat(schedule.threads)) return view;
  Extents<Rank> row;
  for (int axis = 0; axis < Rank; ++axis) row[axis] = axis == Rank - 1 ? view.size() : 1;
  return view.reshape(row);
}

template <class It>
auto domain_of(const Executor& exec, const Schedule& schedule, const It& first, const It& last) {
  // The difference of two iterators may be wider than any standard integer.
  const Extents<1> length{checked<Index>(static_cast<Index>(last - first), "last - first of for_each", 0)};
  if constexpr (std::contiguous_iterator<It>) {
    auto* const data = std::to_address(first);
    return domain_of(exec, schedule, View{data, length, space_of(exec, data)});
  } else {
    return Range<It>{first, length};
  }
}

}  // namespace isogrid::detail
