#pragma once

#include "isogrid/core/qualifiers.hpp"
#include "isogrid/core/standard.hpp"

namespace isogrid {

namespace detail {

template <std::size_t I, class T>
struct TupleSlot {
  T element;

  bool operator==(const TupleSlot&) const = default;
};

template <class Indexes, class... Ts>
struct TupleSlots;

template <std::size_t... I, class... Ts>
// NOLINTNEXTLINE(misc-multiple-inheritance): bases are the one way to expand a pack into members
struct TupleSlots<std::index_sequence<I...>, Ts...> : TupleSlot<I, Ts>... {
  bool operator==(const TupleSlots&) const = default;
};

}  // namespace detail

/// Values of several types, for `get<I>` and structured bindings. Unlike std::tuple it is device code, and as
/// trivial as its elements: it can be shuffled, kept in shared memory and copied between memory spaces.
template <class... Ts>
struct Tuple : detail::TupleSlots<std::index_sequence_for<Ts...>, Ts...> {
  Tuple() = default;

  ISOGRID_HD ISOGRID_INLINE constexpr Tuple(const Ts&... elements)
    requires(sizeof...(Ts) > 0)
      : detail::TupleSlots<std::index_sequence_for<Ts...>, Ts...>{{elements}...} {}

  ISOGRID_HD static constexpr int size() { return sizeof...(Ts); }

  bool operator==(const Tuple&) const = default;
};

template <class... Ts>
Tuple(Ts...) -> Tuple<Ts...>;

template <std::size_t I, class T>
ISOGRID_HD ISOGRID_INLINE constexpr T& get(detail::TupleSlot<I, T>& tuple) {
  return tuple.element;
}

template <std::size_t I, class T>
ISOGRID_HD ISOGRID_INLINE constexpr const T& get(const detail::TupleSlot<I, T>& tuple) {
  return tuple.element;
}

template <std::size_t I, class T>
ISOGRID_HD ISOGRID_INLINE constexpr T&& get(detail::TupleSlot<I, T>&& tuple) {
  return static_cast<T&&>(tuple.element);
}

namespace detail {

template <class T>
inline constexpr bool is_tuple = false;

template <class... Ts>
inline constexpr bool is_tuple<Tuple<Ts...>> = true;

template <class F, std::size_t... I, class... Ts>
ISOGRID_HD ISOGRID_INLINE auto spread(const F& f, const TupleSlots<std::index_sequence<I...>, Ts...>& tuple) {
  return f(get<I>(tuple)...);
}

/// The same for a function that is host code.
template <std::size_t... I, class... Ts, class F>
ISOGRID_INLINE auto with_elements(const TupleSlots<std::index_sequence<I...>, Ts...>& tuple, const F& f) {
  return f(get<I>(tuple)...);
}

}  // namespace detail

}  // namespace isogrid

// NOLINTBEGIN(bugprone-std-namespace-modification): structured bindings look for these two
template <class... Ts>
struct std::tuple_size<isogrid::Tuple<Ts...>> : std::integral_constant<std::size_t, sizeof...(Ts)> {};

template <std::size_t I, class... Ts>
struct std::tuple_element<I, isogrid::Tuple<Ts...>> {
  using type = std::remove_reference_t<decltype(isogrid::get<I>(std::declval<isogrid::Tuple<Ts...>&>()))>;
};
// NOLINTEND(bugprone-std-namespace-modification)
