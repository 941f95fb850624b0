#pragma once

#include "isogrid/chain/join.hpp"
#include "isogrid/steps/sources/read.hpp"

namespace isogrid {

namespace detail {

template <class Steps, int Length>
const Chain<Steps, Length>& as_chain(const Chain<Steps, Length>& chain) {
  return chain;  // NOLINT(bugprone-return-const-ref-from-parameter): zip copies it in the same expression
}

template <class T, int Rank>
auto as_chain(const View<T, Rank>& view) {
  return isogrid::read(view);
}

template <class... Inputs>
concept AnyBroken = (std::same_as<Inputs, BrokenChain> || ...);

template <class Input>
using StepsOf = std::remove_cvref_t<decltype(as_chain(std::declval<const Input&>()).steps())>;

/// `common` is as in Join.
template <class... Inputs>
Join<StepsOf<Inputs>...> join_with(Shape (*common)(std::span<const Shape>), const Inputs&... inputs) {
  return {{}, {as_chain(inputs).steps()...}, common};
}

inline Shape shape_of_zip(std::span<const Shape> shapes) { return common_batch(shapes, "zip"); }

}  // namespace detail

/// Starts a chain from several views or chains of one shape; a single image is broadcast to a batch. Its
/// values are Tuples, and the operation that follows may take their elements as separate parameters.
template <class First, class... Others>
  requires(sizeof...(Others) >= 1)
auto zip([[maybe_unused]] const First& first, [[maybe_unused]] const Others&... others) {
  if constexpr (detail::AnyBroken<First, Others...>)
    return detail::BrokenChain{};
  else
    return detail::as_chain(first) | detail::join_with(detail::shape_of_zip, others...);
}

}  // namespace isogrid
