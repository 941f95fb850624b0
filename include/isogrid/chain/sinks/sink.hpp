#pragma once

#include <concepts>
#include <type_traits>

#include "isogrid/chain/binding.hpp"
#include "isogrid/chain/shape.hpp"
#include "isogrid/core/cast.hpp"
#include "isogrid/memory/wide_access.hpp"

// A sink has
//
//   using Takes;  takes<Value>;
//   bind<Value>(Binding&, const Shape&)      checks, and gives something with image(item), which has
//   using Channel;                           what it stores
//   void put(row, col, value) const;
//   void put_run(row, col, run) const;       the same for adjacent values
namespace isogrid::detail {

template <class S>
concept Sink = requires(const S& sink) {
  typename S::Takes;
  sink.image(0);
};

/// What is left of a sink after a mistake has been reported. `transform` takes it in silence.
struct BrokenSink {};

template <class S, class Value>
using BoundSink = decltype(std::declval<const S&>().template bind<Value>(std::declval<Binding&>(),
                                                                         std::declval<const Shape&>()));

/// Sinks convert the type of channels, but never their number.
template <class Value, class Element>
concept Storable = std::same_as<Value, Element> ||
                   (Pixel<Value> && Pixel<Element> && channels_of<Value> == channels_of<Element>);

template <class Element, class Value>
ISOGRID_HD ISOGRID_INLINE Element stored_as(const Value& value) {
  if constexpr (std::same_as<Value, Element>)
    return value;
  else
    return make_pixel<Element>([&](int c) { return saturate_cast<ChannelOf<Element>>(channel(value, c)); });
}

}  // namespace isogrid::detail
