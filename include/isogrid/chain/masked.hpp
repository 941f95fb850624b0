#pragma once

#include "isogrid/planner/declaration.hpp"

namespace isogrid::detail {

/// A value after `where`. Only `reduce`, `compact` and another `where` take it.
template <class T>
struct Masked {
  T value;
  bool kept;
};

template <class T>
ISOGRID_HD ISOGRID_INLINE Masked<T> as_masked(const T& value) {
  return {value, true};
}

template <class T>
ISOGRID_HD ISOGRID_INLINE Masked<T> as_masked(const Masked<T>& masked) {
  return masked;
}

/// The type of a chain's values, whether or not it has a mask.
template <class Value>
using Unmasked = decltype(as_masked(std::declval<const Value&>()).value);

template <class Value>
ISOGRID_HD ISOGRID_INLINE Masked<Unmasked<Value>> kept_if(const Value& value, bool condition) {
  const auto masked = as_masked(value);
  return {masked.value, both(masked.kept, condition)};
}

template <class T>
inline constexpr bool is_masked = false;

template <class T>
inline constexpr bool is_masked<Masked<T>> = true;

template <class T>
inline constexpr PixelType pixel_type_of<Masked<T>>{pixel_type_of<T>.kind, sizeof(ChannelOf<T>),
                                                    channels_of<T>, true, sizeof(Masked<T>)};

}  // namespace isogrid::detail
